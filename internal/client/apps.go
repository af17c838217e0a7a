package client

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"

	"keel/internal/miniapp"
	"keel/internal/store"
)

func appPath(id string) string { return "/api/apps/" + url.PathEscape(id) }

// Apps lists the apps and extensions, and starts none.
func (c *Client) Apps(ctx context.Context, cursor string, limit int) (store.Page[miniapp.App], error) {
	return list[miniapp.App](ctx, c, "/api/apps", page(cursor, limit))
}

// App returns one, also if only its data is left.
func (c *Client) App(ctx context.Context, id string) (miniapp.App, error) {
	return call[miniapp.App](ctx, c, get(appPath(id)))
}

// ReviewApp builds and tries a package, and says what it may do.
func (c *Client) ReviewApp(ctx context.Context, source miniapp.Source) (miniapp.Review, error) {
	return call[miniapp.Review](ctx, c, post("/api/app-reviews", source))
}

// InstallApp installs a package, if it is still what was reviewed.
func (c *Client) InstallApp(ctx context.Context, order miniapp.Order) (miniapp.App, error) {
	return call[miniapp.App](ctx, c, post("/api/apps", order).onlyOnce())
}

// EnableApp switches an app on or off.
func (c *Client) EnableApp(ctx context.Context, id string, enabled bool) (miniapp.App, error) {
	return call[miniapp.App](ctx, c, patch(appPath(id), miniapp.Adjustment{Enabled: &enabled}))
}

// RollBackApp goes to the version before, and with data to that version's own database.
func (c *Client) RollBackApp(ctx context.Context, id string, data bool) (miniapp.App, error) {
	return call[miniapp.App](ctx, c, post(appPath(id)+"/rollback?data="+strconv.FormatBool(data), nil).onlyOnce())
}

// RemoveApp removes an app, and with data its databases.
func (c *Client) RemoveApp(ctx context.Context, id string, data bool) error {
	return c.act(ctx, remove(appPath(id)+"?data="+strconv.FormatBool(data)))
}

// CallApp calls one of an app's tools, and returns its value.
func (c *Client) CallApp(ctx context.Context, id, tool string, arguments []byte) (json.RawMessage, error) {
	returned, err := call[struct{ Value json.RawMessage }](ctx, c, post(appPath(id)+"/tools/"+url.PathEscape(tool), arguments).onlyOnce())
	return returned.Value, err
}

// AppLog returns the latest of what an app has printed, and of its errors.
func (c *Client) AppLog(ctx context.Context, id string) (miniapp.Log, error) {
	return call[miniapp.Log](ctx, c, get(appPath(id)+"/log"))
}
