//go:build linux

package mcp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
)

// guarantee: capability-not-guessed
func TestToolsNeverDependOnTheWordsOfAMessage(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain")+"[agents.reader]\ntools = [\"read\"]\n")
	offered := func() []string { return r.lastRequest().Tools }
	r.api.Ask(r.session, "hello")
	first := offered()
	for _, text := range []string{"Use my notes server, and draft a skill", "Do not use any tools", "用笔记工具帮我查一下"} {
		r.session = r.api.Session()
		r.api.Ask(r.session, text)
		equal(t, "the tools for "+text, offered(), first)
	}

	loaded := strings.Split(strings.TrimPrefix(r.call("load_tools", object{"group": "notes"}), "You can now call: "), ", ")
	all := slices.Sorted(slices.Values(slices.Concat(first, loaded)))
	equal(t, "the tools with a group", offered(), all)
	contains(t, "an unknown group", r.call("load_tools", object{"group": "diary"}), "there is no group named")
	r.api.Ask(r.session, "Forget about my notes")
	equal(t, "the tools a turn later", offered(), all)

	r.session = harness.Call[struct{ ID string }](r.api, "POST /api/sessions", object{"agent": "reader"}).ID
	for _, name := range []string{"bash", "load_tools", "mcp__notes__echo"} {
		contains(t, "a call of "+name, r.call(name, nil), fmt.Sprintf("there is no tool named %q", name))
		equal(t, "the narrow agent's tools", offered(), []string{"read"})
	}
}

func TestAServerNamedLikeKeelsOwnToolsStaysApart(t *testing.T) {
	t.Parallel()
	r := start(t, local("skills", "plain")+local("grep", "plain")+"[agents.searcher]\ntools = [\"grep\"]\n")
	contains(t, "Keel's group", r.call("load_tools", object{"group": "skills"}), "draft_skill")
	contains(t, "the server's group", r.call("load_tools", object{"group": "mcp:skills"}), "mcp__skills__echo")

	r.session = harness.Call[struct{ ID string }](r.api, "POST /api/sessions", object{"agent": "searcher"}).ID
	contains(t, "a call by an agent that has only grep", r.call("mcp__grep__echo", nil), "there is no tool named")
}

func TestAnEmptyListOfToolsIsNone(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain"))
	r.run(0, "config", "set", "mcp.notes.tools", "[]")
	contains(t, "config.toml", r.saved("config.toml"), "tools = []")
	contains(t, "a call", r.call("mcp__notes__echo", nil), "there is no tool named")
}
