package reference

import (
	"context"
	"strings"
	"testing"

	"keel/internal/journal"
	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

func resolve(ws workspace.Workspace, session journal.Created, input journal.Input) journal.Input {
	r := Resolver{Addresses: func(_ journal.Created, text string) bool { return strings.HasPrefix(text, "@critic ") }}
	return r.Resolve(context.Background(), session, input, func() (workspace.Workspace, error) { return ws, nil })
}

func TestWhereANameEnds(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"a": "", "a.go": "", "说明.md": "", "b c": "", "critic": "", "app/(shop)/[id].tsx": ""})
	for text, want := range map[string]string{
		"@a.go":                              "a.go",
		"(@a.go), @a... and **@说明.md**?":     "a.go a 说明.md",
		"请看@说明.md和@a.go，谢谢":                  "说明.md a.go",
		`@"b c":1 and @“b c”`:                "b c",
		"@app/(shop)/[id].tsx's":             "app/(shop)/[id].tsx",
		"@a.go:1-99999999999999999999 @a:0":  "a.go a",
		"@a.golang @a-b @a_b @a(1) @aé @ @.": "",
		`x@a.go @#1 @critic says @"a`:        "",
		"> @a\n\n`@a` https://x.test/?u=@a":  "",
	} {
		var got []string
		for _, seen := range resolve(ws, journal.Created{}, journal.Input{Text: text}).Seen {
			if len(got) == 0 || got[len(got)-1] != seen.Path {
				got = append(got, seen.Path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q refers to %q, want %q", text, got, want)
		}
	}
}

func TestOnlyTheOwnersWordsRefer(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"a": "text"})
	for name, got := range map[string]journal.Input{
		"a guest":       resolve(ws, journal.Created{Guest: true}, journal.Input{Text: "@a"}),
		"an automation": resolve(ws, journal.Created{Purpose: journal.Automation}, journal.Input{Text: "@a"}),
		"an agent":      resolve(ws, journal.Created{}, journal.Input{Text: "@a", ByAgent: true}),
	} {
		if got.ForModel != "" {
			t.Errorf("%s got %q", name, got.ForModel)
		}
	}
}

func TestAMessageIsBounded(t *testing.T) {
	page := strings.Repeat("``` and more\n", 5000)
	got := resolve(workspacetest.New(t, map[string]string{"a": page, "b": page, "c": page}), journal.Created{}, journal.Input{Text: "@a @a @b @c"})
	if len(got.ForModel) > maxShown || len(got.Seen) != 2 || !strings.Contains(got.Notice, "@c did not fit") || !strings.Contains(got.ForModel, "\n``````\n") {
		t.Errorf("got %d bytes of %v, and the notice %q", len(got.ForModel), got.Seen, got.Notice)
	}
}

func TestLinesMayBeNamedAsInALink(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"a": "one\ntwo\nthree\nfour\n"})
	for text, want := range map[string]string{"@a#L2": "Lines 2-2", "@a#L2-3": "Lines 2-3", "@a#L2-L3.": "Lines 2-3"} {
		if got := resolve(ws, journal.Created{}, journal.Input{Text: text}).ForModel; !strings.Contains(got, want) || strings.Contains(got, "four") {
			t.Errorf("%s gave %q", text, got)
		}
	}
}
