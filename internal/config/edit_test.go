package config

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"keel/internal/model/provider"
)

var changes = map[string]func(*Config){
	"set model":    func(c *Config) { c.Model = "ollama/new" },
	"clear model":  func(c *Config) { c.Model = "" },
	"set fallback": func(c *Config) { c.Fallback = []string{"glm/a", "kimi/b"} },
	"set steps":    func(c *Config) { c.Budget.Steps = 9 },
	"clear steps":  func(c *Config) { c.Budget.Steps = 0 },
	"set key":      func(c *Config) { c.Providers["glm"] = provider.Settings{API: c.Providers["glm"].API, APIKey: "k"} },
	"set header":   func(c *Config) { c.Providers["glm"] = provider.Settings{Headers: map[string]string{"a": "b"}} },
	"empty table":  func(c *Config) { c.Providers["glm"] = provider.Settings{} },
	"drop table":   func(c *Config) { delete(c.Providers, "glm") },
}

var edits = []struct{ change, before, after string }{
	{"set model", "", "model = \"ollama/new\"\n"},
	{"set model", "# Top.\nmodel   =  'glm/old'  # Why.\n", "# Top.\nmodel   =  \"ollama/new\"  # Why.\n"},
	{"set model", "language = \"en\" # Mine.", "language = \"en\" # Mine.\nmodel = \"ollama/new\"\n"},
	{"set model", "# Top.\n\n# Limits.\n[budget]\n", "# Top.\n\nmodel = \"ollama/new\"\n\n# Limits.\n[budget]\n"},
	{"clear model", "model = \"glm/old\"\nlanguage = \"en\"\n", "language = \"en\"\n"},
	{"clear model", "model = \"glm/old\" # Why.\n", "# Why.\n"},
	{"set fallback", "fallback = [\n  \"glm/a\",\n] # Why.\n", "fallback = [\"glm/a\", \"kimi/b\"] # Why.\n"},
	{"set steps", "language = \"en\"\n", "language = \"en\"\n\n[budget]\nsteps = 9\n"},
	{"set steps", "[ budget ] # Limits.\n[providers.glm]\n", "[ budget ] # Limits.\nsteps = 9\n[providers.glm]\n"},
	{"set steps", "[budget]\n  minutes = 1_000\n\n# End.\n", "[budget]\n  minutes = 1_000\n  steps = 9\n\n# End.\n"},
	{"set steps", "[budget]\nsteps = 0\n", "[budget]\nsteps = 9\n"},
	{"set steps", "budget.minutes = 1\n", "budget.minutes = 1\nbudget.steps = 9\n"},
	{"set steps", "budget = { minutes = 1 }\n", "budget = { minutes = 1, steps = 9 }\n"},
	{"set steps", "budget = {}\n", "budget = {steps = 9}\n"},
	{"clear steps", "budget = { steps = 2, minutes = 1 }\n", "budget = { minutes = 1 }\n"},
	{"clear steps", "budget = { minutes = 1, steps = 2 }\n", "budget = { minutes = 1 }\n"},
	{"clear steps", "budget = {\n  minutes = 1, # Short.\n  steps = 2\n}\n", "budget = {\n  minutes = 1, # Short.\n}\n"},
	{"set key", "[providers.\"glm\"]\napi = \"openai\"\n", "[providers.\"glm\"]\napi = \"openai\"\napi_key = \"k\"\n"},
	{"set key", "[providers]\nglm.api = \"openai\"\n", "[providers]\nglm.api = \"openai\"\nglm.api_key = \"k\"\n"},
	{"set key", "providers.kimi.api = \"openai\"\n", "providers.kimi.api = \"openai\"\n\n[providers.glm]\napi_key = \"k\"\n"},
	{"set key", "providers = { kimi = {} }\n", "providers = { kimi = {}, glm.api_key = \"k\" }\n"},
	{"set header", "[providers.glm.headers]\nx = \"y\"\n", "[providers.glm.headers]\na = \"b\"\n"},
	{"empty table", "providers.glm.api = \"openai\"\n", "[providers.glm]\n"},
	{"drop table", "[providers.glm]\napi = \"openai\"\n[providers.kimi]\n# Note.\n[providers.glm.headers]\na = \"b\"\n", "[providers.kimi]\n# Note.\n"},
}

func TestUpdateChangesOnlyWhatChanged(t *testing.T) {
	for _, test := range edits {
		s, dir := openText(t, test.before)
		err := s.Update(changes[test.change])
		if got := get(t, dir, "config.toml"); err != nil || got != test.after {
			t.Errorf("%s in %q:\n got %q, %v\nwant %q", test.change, test.before, got, err, test.after)
		}
	}
}

// An edit is refused unless it reads back exactly, so no error means a right one.
func TestAnyTwoChangesFitAnyLayout(t *testing.T) {
	names := slices.Sorted(maps.Keys(changes))
	for _, test := range edits {
		for _, first := range names {
			for _, second := range names {
				config, err := decode[Config](test.before)
				must(t, err)
				before := treeOf(config)
				config.Providers = maps.Collect(maps.All(config.Providers))
				changes[first](&config)
				changes[second](&config)
				if got, _, ok := rewrite(test.before, before, config); !ok || strings.Count(got, "#") != strings.Count(test.before, "#") {
					t.Errorf("%s and %s in %q gave %q", first, second, test.before, got)
				}
			}
		}
	}
}

func TestNotepadsFilesLoadAndStayNotepads(t *testing.T) {
	for _, saved := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		before, err := saved.NewEncoder().String("language = \"zh\" # 中文\r\n")
		must(t, err)
		want, err := saved.NewEncoder().String("language = \"zh\" # 中文\r\n\r\n[budget]\r\nsteps = 9\r\n")
		must(t, err)
		s, dir := openText(t, before)
		must(t, s.Update(changes["set steps"]))
		if got := get(t, dir, "config.toml"); got != want || s.Config().Language != "zh" {
			t.Errorf("%v: got %q, want %q", saved, got, want)
		}
	}
}

func TestValueThatTOMLCannotHoldIsRefused(t *testing.T) {
	s, dir := openText(t, "")
	err := s.Update(func(c *Config) { c.Model = "ollama/\xff" })
	if got := get(t, dir, "config.toml"); err == nil || got != "" {
		t.Errorf("got %v, and the file holds %q", err, got)
	}
}
