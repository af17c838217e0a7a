package mcp

import (
	"context"
	"slices"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/store"
)

// An ImportFile is another program's list of servers.
type ImportFile struct {
	Text    string `json:"text" doc:"The JSON, as it was saved."`
	Replace bool   `json:"replace,omitempty" doc:"Overwrite servers of the same names."`
}

// An ImportReport says what became of each entry.
type ImportReport struct {
	Servers []ImportedServer `json:"servers"`
}

// A Redirect is where a sign-in sent the browser.
type Redirect struct {
	URL string `json:"url,omitempty" doc:"Leave it out to wait for a browser on Keel's own machine."`
}

type byName struct {
	Name string `path:"name"`
}

type newServer struct {
	Name string `path:"name"`
	Body config.MCPServer
}

type loginEnd struct {
	Name string `path:"name"`
	Body Redirect
}

// Routes adds the servers to the API.
func (h *Hub) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/mcp/servers", "List the MCP servers and how they stand", func(_ context.Context, in *endpoint.Paging) (store.Page[ServerStatus], error) {
		rest := slices.DeleteFunc(h.List(), func(s ServerStatus) bool { return s.Name <= in.Cursor })
		return store.Paged(rest, in.Limit, func(last ServerStatus) string { return last.Name }), nil
	})
	endpoint.JSON(api, "PUT /api/mcp/servers/{name}", "Add or replace an MCP server", func(_ context.Context, in *newServer) (ServerStatus, error) {
		return h.Save(in.Name, in.Body)
	})
	endpoint.Action(api, "DELETE /api/mcp/servers/{name}", "Remove an MCP server", func(_ context.Context, in *byName) error {
		return h.Remove(in.Name)
	})
	endpoint.JSON(api, "POST /api/mcp/servers/{name}/inventory", "Ask an MCP server for its tools, resources and prompts", func(ctx context.Context, in *byName) (Inventory, error) {
		return h.Inventory(ctx, in.Name)
	})
	endpoint.JSON(api, "POST /api/mcp/servers/{name}/reconnect", "Start an MCP server afresh", func(ctx context.Context, in *byName) (ServerStatus, error) {
		return h.Reconnect(ctx, in.Name)
	})
	endpoint.JSON(api, "POST /api/mcp/servers/{name}/login", "Begin to sign in to an MCP server", func(ctx context.Context, in *byName) (LoginPage, error) {
		return h.BeginLogin(ctx, in.Name)
	})
	endpoint.JSON(api, "POST /api/mcp/servers/{name}/login/finish", "Wait for the sign-in to end", func(ctx context.Context, in *loginEnd) (ServerStatus, error) {
		return h.FinishLogin(ctx, in.Name, in.Body.URL)
	})
	endpoint.Action(api, "DELETE /api/mcp/servers/{name}/login", "Sign out of an MCP server", func(_ context.Context, in *byName) error {
		return h.Logout(in.Name)
	})
	endpoint.JSON(api, "POST /api/mcp/import", "Add the servers in an mcpServers file", func(_ context.Context, in *struct{ Body ImportFile }) (ImportReport, error) {
		servers, err := h.Import(in.Body.Text, in.Body.Replace)
		return ImportReport{servers}, err
	})
}
