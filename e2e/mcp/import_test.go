//go:build linux

package mcp

import (
	"testing"

	"keel/internal/config"
)

func TestImportTakesFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	r := start(t, local("taken", "plain"), "MINE=from-the-environment")
	r.keel.Write("mcp.json", "\uFEFF"+`{ // From the editor.`+"\r\n"+`
		"mcpServers": {
			"keys": {"command": "npx", "args": ["-y", "pkg", "--api-key", "flag-secret-1", "--token=joined-secret-2", "--port", 8080,],
				"env": {"GITHUB_TOKEN": "ghp_secret_3", "DEBUG": true, "REF": "${MINE}", "LEVEL": "${UNSET:-info}"}, "timeout": 60000},
			"gateway": {"type": "streamable-http", "url": "http://127.0.0.1/mcp", "headers": {"Authorization": "Bearer ${env:MINE}", "X-Key": "${input:api-key}"}},
			"old": {"type": "sse", "serverUrl": "http://127.0.0.1/sse?token=url-secret-4", "disabled": true},
			"line": {"command": "uvx \"my server\" --fast"},
			"taken": {"command": "other"},
			"empty": {}, "wrong": {"command": "x", "args": "y"}, "socket": {"type": "ws", "url": "ws://127.0.0.1"},
			"here": {"command": "x", "cwd": "${workspaceFolder}"}, /* The last. */
		},
	}`)
	report := r.run(1, "mcp", "import", "mcp.json")
	contains(t, "the report", report, "either a command or a url", "its args has the wrong type", `not "ws"`, "${workspaceFolder}", "--replace", "keel secret set api_key")
	for name, want := range map[string]config.MCPServer{
		"keys": {
			Command: []string{"npx", "-y", "pkg", "--api-key", "secret:MCP_KEYS_API_KEY", "--token=${secret:MCP_KEYS_TOKEN}", "--port", "8080"}, Timeout: 60,
			Env: map[string]string{"GITHUB_TOKEN": "secret:MCP_KEYS_GITHUB_TOKEN", "DEBUG": "true", "REF": "env:MINE", "LEVEL": "info"},
		},
		"gateway": {URL: "http://127.0.0.1/mcp", Headers: map[string]string{"Authorization": "Bearer ${env:MINE}", "X-Key": "secret:api_key"}},
		"old":     {URL: "secret:MCP_OLD_URL", SSE: true, Disabled: true},
		"line":    {Command: []string{"uvx", "my server", "--fast"}},
		"taken":   {Command: []string{self(), "serve", "plain"}, Dir: r.dir},
	} {
		equal(t, name, r.status(name).Settings, want)
	}
	secrets := []string{"flag-secret-1", "joined-secret-2", "ghp_secret_3", "url-secret-4"}
	contains(t, "secrets.toml", r.saved("secrets.toml"), secrets...)
	lacks(t, "config.toml and the report", r.saved("config.toml")+report, secrets...)
	equal(t, "a second import", r.run(1, "mcp", "import", "mcp.json"), report)

	for _, text := range []string{`{"servers": {"taken": {"command": "x"}}}`, `{"mcp": {"servers": {"a": {"command": "x"}}}}`, `"b": {"command": ["x", "y"]},`} {
		r.keel.Write("mcp.json", text)
		contains(t, text, r.run(0, "mcp", "import", "--replace", "mcp.json"), "saved")
	}
	for text, want := range map[string]string{`{"a": sk-oops}`: "not valid JSON (line 1", `{"theme": "dark"}`: "No servers", `[]`: "No servers", ``: "not valid JSON"} {
		r.keel.Write("mcp.json", text)
		contains(t, text, r.run(2, "mcp", "import", "mcp.json"), want)
	}
}

func TestImportKeepsWhatEachProgramMeans(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	r.keel.Write("mcp.json", `{"mcp": {"allowed": ["slow"]}, "mcpServers": {
		"slow": {"command": "x", "timeout": 1800, "tools": ["search"]},
		"vars": {"command": "x", "env": {"A_TOKEN": "$MINE", "B_TOKEN": "{env:MINE}", "PRICE": "5 $US"}},
		"remote": {"url": "http://127.0.0.1/mcp", "headers": {"Authorization": "Bearer $MINE"}, "oauth": {"scopes": ["read"]}}}}`)
	r.run(0, "mcp", "import", "mcp.json")
	for name, want := range map[string]config.MCPServer{
		"slow": {Command: []string{"x"}, Timeout: 1800, Tools: []string{"search"}},
		"vars": {Command: []string{"x"}, Env: map[string]string{"A_TOKEN": "env:MINE", "B_TOKEN": "env:MINE", "PRICE": "5 $US"}},
		"remote": {
			URL: "http://127.0.0.1/mcp", Headers: map[string]string{"Authorization": "Bearer ${env:MINE}"}, OAuth: config.MCPClient{Scopes: []string{"read"}},
		},
	} {
		equal(t, name, r.status(name).Settings, want)
	}
}
