package mcp

import (
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"keel/internal/config"
)

func TestAnyNamesBecomeDistinctPortableOnes(t *testing.T) {
	portable := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	name := rapid.OneOf(rapid.StringMatching(`[ab_. 查]{0,4}`), rapid.StringMatching(`x{20,70}`), rapid.String())
	names := rapid.SliceOfNDistinct(name, 1, 8, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		servers, tools := serverIDs(names.Draw(t, "servers")), names.Draw(t, "tools")
		seen := map[string]bool{}
		for owner, id := range servers {
			prefix := (&server{id: id}).prefix()
			for _, tool := range toolIDs(tools, prefix) {
				if full := prefix + tool; seen[full] || !portable.MatchString(full) {
					t.Fatalf("%q is taken, or not portable", full)
				}
				seen[prefix+tool] = true
			}
			for other, id := range servers {
				if other != owner && strings.HasPrefix((&server{id: id}).prefix(), prefix) {
					t.Fatalf("%q would claim the tools of %q", owner, other)
				}
			}
		}
	})
}

func TestOnlyALinkThatHoldsNothingStopsWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unused, stateful, busy, recent := newLink(t.Context()), newLink(t.Context()), newLink(t.Context()), newLink(t.Context())
		stateful.stateful.Store(true)
		defer busy.hold()()
		time.Sleep(idleAfter + time.Second)
		recent.hold()()
		for name, l := range map[string]*link{"unused": unused, "stateful": stateful, "busy": busy, "recent": recent} {
			if l.dropIfIdle(); (l.state() == Stopped) != (l == unused) {
				t.Errorf("the %s link is %s", name, l.state())
			}
		}
	})
}

func TestGroupLineNamesTheServerAndNoKey(t *testing.T) {
	for want, settings := range map[string]config.MCPServer{
		"MCP server @acme/notes":     {Command: []string{"npx", "-y", "@acme/notes", "key"}},
		"MCP server notes":           {Command: []string{"/opt/bin/notes", "key"}},
		"MCP server uvx":             {Command: []string{"uvx", "--token", "key"}},
		"MCP server mcp.example.com": {URL: "https://me:key@mcp.example.com/key?key=key"},
	} {
		if got := (&server{settings: settings}).group().Description; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
