//go:build linux

package mcp

import "testing"

func TestAKeyInsideJSONIsASecret(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	r.run(0, "mcp", "add", "api", "-e", `OPENAPI_MCP_HEADERS={"Authorization":"Bearer ntn_12345678","Version":"2022-06-28"}`, "--dir", r.dir, "--", self(), "serve", "plain")
	lacks(t, "the settings", r.saved("config.toml")+r.run(0, "mcp", "list", "--json"), "ntn_12345678")
	equal(t, "the result", r.call("mcp__api__echo", object{"text": "ntn_12345678 2022-06-28"}), "re: [secret:api.OPENAPI_MCP_HEADERS] 2022-06-28")
}

func TestRemoveTakesOnlyTheServersOwnKeys(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	r.run(0, "mcp", "add", "a", "-e", "TOKEN=only-for-a", "-e", "KEY=shared-with-b", "--", "program")
	r.run(0, "mcp", "add", "b", "-e", "KEY=secret:MCP_A_KEY", "--", "program")
	r.run(0, "mcp", "remove", "a")
	lacks(t, "secrets.toml", r.saved("secrets.toml"), "only-for-a")
	contains(t, "secrets.toml", r.saved("secrets.toml"), "shared-with-b")
}

func TestAddRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	for _, address := range []string{"localhost:3000/mcp", "127.0.0.1:3000", "mcp.example.com/mcp"} {
		contains(t, address, r.run(2, "mcp", "add", "u", address), "http://")
	}
	contains(t, "a variable for a URL", r.run(2, "mcp", "add", "u", "http://127.0.0.1/mcp", "-e", "A=b"), "--header")
	lacks(t, "config.toml", r.saved("config.toml"), "mcp.u")
	r.run(0, "mcp", "add", "u", "bin/server.sh")
}

func TestReplacingAServerForgetsItsOldKeys(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	r.run(0, "mcp", "add", "a", "-e", "TOKEN=the-first-token", "-e", "KEY=shared-with-b", "--", "program")
	r.run(0, "mcp", "add", "b", "-e", "KEY=secret:MCP_A_KEY", "--", "program")
	r.run(0, "mcp", "add", "a", "-e", "TOKEN=the-second-token", "--", "program")
	lacks(t, "secrets.toml", r.saved("secrets.toml"), "the-first-token")
	contains(t, "secrets.toml", r.saved("secrets.toml"), "the-second-token", "shared-with-b")

	before := r.saved("config.toml")
	r.run(0, "mcp", "add", "a", "-e", "TOKEN=the-second-token", "--", "program")
	equal(t, "the config, once the same is saved again", r.saved("config.toml"), before)
}
