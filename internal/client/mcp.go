package client

import (
	"context"
	"net/url"

	"keel/internal/config"
	"keel/internal/mcp"
	"keel/internal/store"
)

func mcpPath(name string) string { return "/api/mcp/servers/" + url.PathEscape(name) }

// MCPServers lists the MCP servers, and starts none.
func (c *Client) MCPServers(ctx context.Context, cursor string, limit int) (store.Page[mcp.ServerStatus], error) {
	return list[mcp.ServerStatus](ctx, c, "/api/mcp/servers", page(cursor, limit))
}

// SaveMCP adds or replaces a server.
func (c *Client) SaveMCP(ctx context.Context, name string, settings config.MCPServer) (mcp.ServerStatus, error) {
	return call[mcp.ServerStatus](ctx, c, put(mcpPath(name), settings))
}

// RemoveMCP removes a server.
func (c *Client) RemoveMCP(ctx context.Context, name string) error {
	return c.act(ctx, remove(mcpPath(name)))
}

// MCPInventory asks a server what it offers.
func (c *Client) MCPInventory(ctx context.Context, name string) (mcp.Inventory, error) {
	return call[mcp.Inventory](ctx, c, post(mcpPath(name)+"/inventory", nil))
}

// ReconnectMCP starts a server afresh.
func (c *Client) ReconnectMCP(ctx context.Context, name string) (mcp.ServerStatus, error) {
	return call[mcp.ServerStatus](ctx, c, post(mcpPath(name)+"/reconnect", nil))
}

// BeginMCPLogin starts a sign-in to a server.
func (c *Client) BeginMCPLogin(ctx context.Context, name string) (mcp.LoginPage, error) {
	return call[mcp.LoginPage](ctx, c, post(mcpPath(name)+"/login", nil))
}

// FinishMCPLogin waits for a sign-in to end, which a pasted redirect makes it do.
func (c *Client) FinishMCPLogin(ctx context.Context, name, redirect string) (mcp.ServerStatus, error) {
	return call[mcp.ServerStatus](ctx, c, post(mcpPath(name)+"/login/finish", mcp.Redirect{URL: redirect}))
}

// LogoutMCP forgets a server's tokens.
func (c *Client) LogoutMCP(ctx context.Context, name string) error {
	return c.act(ctx, remove(mcpPath(name)+"/login"))
}

// ImportMCP adds the servers in another program's file.
func (c *Client) ImportMCP(ctx context.Context, file mcp.ImportFile) (mcp.ImportReport, error) {
	return call[mcp.ImportReport](ctx, c, post("/api/mcp/import", file))
}
