//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// furnish gives a household what is kept in files and settings, and so is quick to make anew on each visit.
func (h *household) furnish(ctx context.Context, s size) (err error) {
	next := prose(6)
	for i := 0; i < s.skills && err == nil; i++ {
		dir := filepath.Join(h.home, ".keel/skills", fmt.Sprint("skill", i))
		text := fmt.Appendf(nil, "---\nname: skill%d\ndescription: Does %s\n---\n%s\n", i, next(20), next(600))
		err = errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "SKILL.md"), text, 0o600))
	}
	agents := object{"writer": object{"name": "Writer"}, "critic": object{"name": "Critic"}}
	for i := len(agents); i < s.agents; i++ {
		agents[fmt.Sprint("helper", i)] = object{"name": next(2)}
	}
	servers, url := object{}, serveTools(ctx, s.tools)
	for i := range s.servers {
		servers[fmt.Sprint("server", i)] = object{"url": url, "description": next(6)}
	}
	return errors.Join(err, callKeel(ctx, h.agent, http.MethodPatch, "/api/config", object{"agents": agents, "mcp": servers}, new(struct{})))
}

// serveTools returns the address of an MCP server.
func serveTools(ctx context.Context, tools int) string {
	type arguments struct{ Query, Since string }
	server, next := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil), prose(7)
	for i := range tools {
		mcp.AddTool(server, &mcp.Tool{Name: fmt.Sprint("tool", i), Description: next(30)}, func(context.Context, *mcp.CallToolRequest, arguments) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{}, nil, nil
		})
	}
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	context.AfterFunc(ctx, site.Close)
	return site.URL
}
