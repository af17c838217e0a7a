package browser

import (
	"context"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"keel/internal/endpoint"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/tool"
)

// A BrowserTrial is how a start of the browser went.
type BrowserTrial struct { //nolint:revive // The API's schemas share one set of names.
	Milliseconds int64  `json:"milliseconds"`
	Product      string `json:"product,omitempty" example:"Chrome/140.0.7339.80"`
	Error        string `json:"error,omitempty" doc:"Why it does not work, if it does not."`
}

// Routes adds the browser's settings to the API.
func (p *Pool) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/browser/test", "Start the browser with a blank profile, and close it", func(ctx context.Context, _ *struct{}) (BrowserTrial, error) {
		began := time.Now()
		product, err := p.try(ctx)
		trial := BrowserTrial{Milliseconds: time.Since(began).Milliseconds(), Product: product}
		if err != nil {
			trial.Error = err.Error()
		}
		return trial, nil
	})
	endpoint.Action(api, "DELETE /api/browser/profile", "Delete the browser's sign-ins and history", func(context.Context, *struct{}) error {
		p.Cleared()
		return p.Clear()
	})
}

func (p *Pool) try(ctx context.Context) (product string, _ error) {
	closed := func(string, int, bool) error { return permission.ErrNotAllowed }
	w := newWindow(tool.Env{Visit: closed}, filepath.Join(p.scratch(), store.NewID()))
	defer w.close()
	if err := p.launch(ctx, w); err != nil {
		return "", err
	}
	version, err := send(ctx, w, browser.GetVersion, cdp.Empty{})
	return version.Product, err
}
