//go:build linux

package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// mirror is a server whose tool returns its arguments as structured content.
func mirror() *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	addTool(s, "mirror", func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: r.Params.Arguments}
	})
	return s
}

func TestLargeIntegersTravelExactly(t *testing.T) {
	t.Parallel()
	config, get := local("stdio", "mirror"), func(*http.Request) *sdk.Server { return mirror() }
	for name, handler := range map[string]http.Handler{
		"events": sdk.NewStreamableHTTPHandler(get, nil),
		"json":   sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{JSONResponse: true}),
		"sse":    sdk.NewSSEHandler(get, nil),
	} {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		config += fmt.Sprintf("[mcp.%s]\nurl = %q\nsse = %t\n", name, server.URL, name == "sse")
	}
	r := start(t, config)
	for _, name := range []string{"stdio", "events", "json", "sse"} {
		equal(t, name, r.call("mcp__"+name+"__mirror", object{"id": int64(1234567890123456789)}), `{"id":1234567890123456789}`)
	}
}
