package client

import (
	"context"
	"net/http"
	"net/url"

	"keel/internal/agent"
	"keel/internal/config/configapi"
	"keel/internal/store"
)

func agentPath(id string) string { return "/api/agents/" + url.PathEscape(id) }

// Agents lists the agents.
func (c *Client) Agents(ctx context.Context, cursor string, limit int) (store.Page[agent.Profile], error) {
	return call[store.Page[agent.Profile]](ctx, c, get("/api/agents?"+page(cursor, limit).Encode()))
}

// AgentTemplates lists the agents to start from.
func (c *Client) AgentTemplates(ctx context.Context) (store.Page[agent.Template], error) {
	return call[store.Page[agent.Template]](ctx, c, get("/api/agent-templates"))
}

// Agent returns an agent's settings.
func (c *Client) Agent(ctx context.Context, id string) (agent.Profile, error) {
	return call[agent.Profile](ctx, c, get(agentPath(id)))
}

// AddAgent makes an agent.
func (c *Client) AddAgent(ctx context.Context, wanted agent.NewAgent) error {
	_, err := call[any](ctx, c, post("/api/agents", wanted).onlyOnce())
	return err
}

// ChangeAgent applies what encodes as a merge patch to an agent's settings.
func (c *Client) ChangeAgent(ctx context.Context, id string, patch any) error {
	_, err := call[any](ctx, c, request{method: http.MethodPatch, path: agentPath(id), body: patch})
	return err
}

// RemoveAgent removes an agent.
func (c *Client) RemoveAgent(ctx context.Context, id string) error {
	_, err := call[any](ctx, c, request{method: http.MethodDelete, path: agentPath(id)})
	return err
}

// AgentFile returns one of an agent's instruction files.
func (c *Client) AgentFile(ctx context.Context, id, name string) (string, error) {
	file, err := call[agent.Instructions](ctx, c, get(agentPath(id)+"/files/"+name))
	return file.Text, err
}

// SetAgentFile replaces one of an agent's instruction files.
func (c *Client) SetAgentFile(ctx context.Context, id, name, text string) error {
	_, err := call[any](ctx, c, request{method: http.MethodPut, path: agentPath(id) + "/files/" + name, body: agent.Instructions{Text: text}})
	return err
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
func (c *Client) ChangeConfig(ctx context.Context, patch configapi.Patch) error {
	_, err := call[any](ctx, c, request{method: http.MethodPatch, path: "/api/config", body: patch})
	return err
}
