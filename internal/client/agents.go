package client

import (
	"context"
	"net/url"

	"keel/internal/agent"
	"keel/internal/config/configapi"
	"keel/internal/store"
)

func agentPath(id string) string { return "/api/agents/" + url.PathEscape(id) }

// Agents lists the agents.
func (c *Client) Agents(ctx context.Context, cursor string, limit int) (store.Page[agent.Profile], error) {
	return list[agent.Profile](ctx, c, "/api/agents", page(cursor, limit))
}

// AgentTemplates lists the agents to start from.
func (c *Client) AgentTemplates(ctx context.Context, cursor string, limit int) (store.Page[agent.Template], error) {
	return list[agent.Template](ctx, c, "/api/agent-templates", page(cursor, limit))
}

// Agent returns an agent's settings.
func (c *Client) Agent(ctx context.Context, id string) (agent.Profile, error) {
	return call[agent.Profile](ctx, c, get(agentPath(id)))
}

// AddAgent makes an agent.
func (c *Client) AddAgent(ctx context.Context, wanted agent.NewAgent) error {
	return c.act(ctx, post("/api/agents", wanted).onlyOnce())
}

// ChangeAgent applies what encodes as a merge patch to an agent's settings.
func (c *Client) ChangeAgent(ctx context.Context, id string, changes any) error {
	return c.act(ctx, patch(agentPath(id), changes))
}

// RemoveAgent removes an agent.
func (c *Client) RemoveAgent(ctx context.Context, id string) error {
	return c.act(ctx, remove(agentPath(id)))
}

// AgentFile returns one of an agent's instruction files.
func (c *Client) AgentFile(ctx context.Context, id, name string) (string, error) {
	file, err := call[agent.Instructions](ctx, c, get(agentPath(id)+"/files/"+name))
	return file.Text, err
}

// SetAgentFile replaces one of an agent's instruction files.
func (c *Client) SetAgentFile(ctx context.Context, id, name, text string) error {
	return c.act(ctx, put(agentPath(id)+"/files/"+name, agent.Instructions{Text: text}))
}

// Prompt returns what a new session with an agent in a directory would be told.
func (c *Client) Prompt(ctx context.Context, id, dir string) (agent.Preview, error) {
	return call[agent.Preview](ctx, c, get(agentPath(id)+"/prompt?"+url.Values{"dir": {dir}}.Encode()))
}

// Config returns the settings in force.
func (c *Client) Config(ctx context.Context) (configapi.Settings, error) {
	return call[configapi.Settings](ctx, c, get("/api/config"))
}

// ChangeConfig applies a merge patch to the settings.
func (c *Client) ChangeConfig(ctx context.Context, changes configapi.Patch) error {
	return c.act(ctx, patch("/api/config", changes))
}
