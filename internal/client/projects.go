package client

import (
	"context"
	"net/http"
	"net/url"

	"keel/internal/permission"
	"keel/internal/project"
	"keel/internal/shortcut"
	"keel/internal/store"
)

func projectPath(id string) string { return "/api/projects/" + url.PathEscape(id) }

// AddProject registers a directory.
func (c *Client) AddProject(ctx context.Context, wanted project.NewProject) (project.Project, error) {
	return call[project.Project](ctx, c, post("/api/projects", wanted))
}

// Projects lists the projects.
func (c *Client) Projects(ctx context.Context, cursor string, limit int) (store.Page[project.Project], error) {
	return call[store.Page[project.Project]](ctx, c, get("/api/projects?"+page(cursor, limit).Encode()))
}

// Project returns a project.
func (c *Client) Project(ctx context.Context, id string) (project.Project, error) {
	return call[project.Project](ctx, c, get(projectPath(id)))
}

// ProjectAround returns the project that a directory belongs to.
func (c *Client) ProjectAround(ctx context.Context, dir string) (project.Project, error) {
	return call[project.Project](ctx, c, get("/api/projects/around?dir="+url.QueryEscape(dir)))
}

// ChangeProject changes a project's settings.
func (c *Client) ChangeProject(ctx context.Context, id string, change project.ProjectChange) error {
	r := post(projectPath(id), change)
	r.method = http.MethodPatch
	_, err := call[any](ctx, c, r)
	return err
}

// RemoveProject forgets a project.
func (c *Client) RemoveProject(ctx context.Context, id string) error {
	_, err := call[any](ctx, c, request{method: http.MethodDelete, path: projectPath(id)})
	return err
}

// ProjectRules lists a project's own rules.
func (c *Client) ProjectRules(ctx context.Context, id, cursor string, limit int) (store.Page[permission.Rule], error) {
	return call[store.Page[permission.Rule]](ctx, c, get(projectPath(id)+"/rules?"+page(cursor, limit).Encode()))
}

// Shortcuts lists a project's slash shortcuts.
func (c *Client) Shortcuts(ctx context.Context, id, cursor string, limit int) (store.Page[shortcut.Shortcut], error) {
	return call[store.Page[shortcut.Shortcut]](ctx, c, get(projectPath(id)+"/shortcuts?"+page(cursor, limit).Encode()))
}

// PutShortcut makes a slash shortcut, or changes it.
func (c *Client) PutShortcut(ctx context.Context, id, name string, w shortcut.Wording) (shortcut.Shortcut, error) {
	r := post(projectPath(id)+"/shortcuts/"+url.PathEscape(name), w)
	r.method = http.MethodPut
	return call[shortcut.Shortcut](ctx, c, r)
}

// RemoveShortcut deletes a slash shortcut.
func (c *Client) RemoveShortcut(ctx context.Context, id, name string) error {
	_, err := call[any](ctx, c, request{method: http.MethodDelete, path: projectPath(id) + "/shortcuts/" + url.PathEscape(name)})
	return err
}
