package client

import (
	"context"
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
	return list[project.Project](ctx, c, "/api/projects", page(cursor, limit))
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
	return c.act(ctx, patch(projectPath(id), change))
}

// RemoveProject forgets a project.
func (c *Client) RemoveProject(ctx context.Context, id string) error {
	return c.act(ctx, remove(projectPath(id)))
}

// ProjectRules lists a project's own rules.
func (c *Client) ProjectRules(ctx context.Context, id, cursor string, limit int) (store.Page[permission.Rule], error) {
	return list[permission.Rule](ctx, c, projectPath(id)+"/rules", page(cursor, limit))
}

// Shortcuts lists a project's slash shortcuts.
func (c *Client) Shortcuts(ctx context.Context, id, cursor string, limit int) (store.Page[shortcut.Shortcut], error) {
	return list[shortcut.Shortcut](ctx, c, projectPath(id)+"/shortcuts", page(cursor, limit))
}

// PutShortcut makes a slash shortcut, or changes it.
func (c *Client) PutShortcut(ctx context.Context, id, name string, w shortcut.Wording) (shortcut.Shortcut, error) {
	return call[shortcut.Shortcut](ctx, c, put(projectPath(id)+"/shortcuts/"+url.PathEscape(name), w))
}

// RemoveShortcut deletes a slash shortcut.
func (c *Client) RemoveShortcut(ctx context.Context, id, name string) error {
	return c.act(ctx, remove(projectPath(id)+"/shortcuts/"+url.PathEscape(name)))
}
