package client

import (
	"context"
	"net/url"

	"keel/internal/store"
	"keel/internal/team"
)

// Teams lists the projects with their leaders and workers.
func (c *Client) Teams(ctx context.Context, cursor string, limit int) (store.Page[team.ProjectBranch], error) {
	return list[team.ProjectBranch](ctx, c, "/api/teams", page(cursor, limit))
}

// Team returns a project's.
func (c *Client) Team(ctx context.Context, project string) (team.Team, error) {
	return call[team.Team](ctx, c, get(projectPath(project)+"/team"))
}

// ReplaceLeader gives a project a new one.
func (c *Client) ReplaceLeader(ctx context.Context, project string, wanted team.Succession) (team.Team, error) {
	return call[team.Team](ctx, c, post(projectPath(project)+"/leader", wanted).onlyOnce())
}

// StopWorker ends all of a worker's runs.
func (c *Client) StopWorker(ctx context.Context, project, worker string) error {
	return c.act(ctx, post(projectPath(project)+"/workers/"+url.PathEscape(worker)+"/stop", nil))
}

// DismissWorker takes one off its team.
func (c *Client) DismissWorker(ctx context.Context, project, worker string) error {
	return c.act(ctx, remove(projectPath(project)+"/workers/"+url.PathEscape(worker)))
}
