package client

import (
	"context"
	"net/url"
	"strconv"

	"keel/internal/automation"
	"keel/internal/store"
)

func automationPath(id string) string { return "/api/automations/" + url.PathEscape(id) }

func executionPath(id string) string { return "/api/executions/" + url.PathEscape(id) }

// Automations lists the automations, newest first.
func (c *Client) Automations(ctx context.Context, f automation.Filter, cursor string, limit int) (store.Page[automation.Automation], error) {
	query := page(cursor, limit)
	query.Set("only", f.Only)
	query.Set("q", f.Words)
	query.Set("project_id", f.ProjectID)
	return list[automation.Automation](ctx, c, "/api/automations", query)
}

// Automation returns one.
func (c *Client) Automation(ctx context.Context, id string) (automation.Automation, error) {
	return call[automation.Automation](ctx, c, get(automationPath(id)))
}

// AddAutomation makes one.
func (c *Client) AddAutomation(ctx context.Context, r automation.Recipe) (automation.Automation, error) {
	return call[automation.Automation](ctx, c, post("/api/automations", r).onlyOnce())
}

// ReplaceAutomation gives one another recipe.
func (c *Client) ReplaceAutomation(ctx context.Context, id string, r automation.Recipe) (automation.Automation, error) {
	return call[automation.Automation](ctx, c, put(automationPath(id), r))
}

// PauseAutomation keeps one from firing.
func (c *Client) PauseAutomation(ctx context.Context, id string) (automation.Automation, error) {
	return call[automation.Automation](ctx, c, post(automationPath(id)+"/pause", nil))
}

// ResumeAutomation lets it fire again.
func (c *Client) ResumeAutomation(ctx context.Context, id string) (automation.Automation, error) {
	return call[automation.Automation](ctx, c, post(automationPath(id)+"/resume", nil))
}

// RemoveAutomation deletes one, with its executions.
func (c *Client) RemoveAutomation(ctx context.Context, id string) error {
	return c.act(ctx, remove(automationPath(id)))
}

// Hook returns the address and the secret of one's webhook, with rotate a new secret.
func (c *Client) Hook(ctx context.Context, id string, rotate bool) (automation.Hook, error) {
	return call[automation.Hook](ctx, c, post(automationPath(id)+"/secret?rotate="+strconv.FormatBool(rotate), nil))
}

// RunAutomation fires one now.
func (c *Client) RunAutomation(ctx context.Context, id string) (automation.Execution, error) {
	return call[automation.Execution](ctx, c, post(automationPath(id)+"/run", nil).onlyOnce())
}

// Executions lists those of an automation, latest first.
func (c *Client) Executions(ctx context.Context, id, cursor string, limit int) (store.Page[automation.Execution], error) {
	return list[automation.Execution](ctx, c, automationPath(id)+"/executions", page(cursor, limit))
}

// Execution returns one, whole.
func (c *Client) Execution(ctx context.Context, id string) (automation.Execution, error) {
	return call[automation.Execution](ctx, c, get(executionPath(id)))
}

// StopExecution has one ended.
func (c *Client) StopExecution(ctx context.Context, id string) error {
	return c.act(ctx, post(executionPath(id)+"/stop", nil))
}
