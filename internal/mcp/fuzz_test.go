package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"keel/internal/fuzztest"
	"keel/internal/store"
)

func FuzzNoEntryCostsItsNeighbourOrGainsWords(f *testing.F) {
	f.Add("files", `{"command": "npx -y \"a b\"", "env": {"PORT": 80, "KEY": "${input:a-key}", "NONE": null}}`)
	f.Add("远程", `{"type": "http", "url": "https://a.b/{env:C}", "headers": {"Authorization": "Bearer $KEY"}, "timeout": 9e4}`)
	f.Add("list", `{"command": ["uvx", "x"], "args": [1.5, true], "tools": ["a", {}]}`)
	f.Add("mcp", `{"command": "x", "timeout": "5"}`)
	f.Add("servers", `{"a": {}}`)
	f.Add("command", `{"command": "x", "args": [null]}`)
	f.Add("nested", `{"command": "x", "env": {"A": {"b": 1}}}`)
	f.Fuzz(func(t *testing.T, name, text string) {
		fuzztest.OnlyText(t, name, text)
		_, _ = entriesIn(text) // Whatever it is, that returns.
		if !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) || name == "other" {
			t.Skip()
		}
		for _, wrapping := range []string{`{"mcpServers": {%s}}`, `"servers": {%s,}, // JSONC`, `{"mcp": {"servers": {%s}}}`, `{"context_servers": {%s}}`} {
			entries, err := entriesIn(fmt.Sprintf(wrapping, store.JSON(name)+": "+text+`, "other": {"command": "x"}`))
			if err != nil || len(entries) != 2 || string(entries[name]) != strings.TrimSpace(text) || entries["other"] == nil {
				t.Errorf("%s holds %q: %v", wrapping, entries, err)
			}
		}
		settings, err := settingsOf([]byte(text))
		if err != nil || strings.ContainsAny(text, `$\`) { // Those stand for other letters.
			return
		}
		for _, word := range slices.Concat(settings.Command, slices.Collect(maps.Values(settings.Env)), slices.Collect(maps.Values(settings.Headers))) {
			if !fuzztest.Within(text, fuzztest.Letters(word)) {
				t.Errorf("it has gained %q", word)
			}
		}
	})
}
