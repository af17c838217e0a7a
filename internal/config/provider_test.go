package config

import (
	"strings"
	"testing"

	"keel/internal/model/provider"
)

// setenv leaves only the given NAME=value pairs among the variables that count.
func setenv(t *testing.T, pairs string) {
	t.Helper()
	for _, name := range []string{"KEEL_MODEL", "KEEL_BASE_URL", "KEEL_API", "KEEL_API_KEY"} {
		t.Setenv(name, "")
	}
	for _, preset := range provider.Presets() {
		if preset.KeyEnv != "" {
			t.Setenv(preset.KeyEnv, "")
		}
	}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func TestDefaultModel(t *testing.T) {
	deepSeek, _ := provider.Settings{}.PresetFor("deepseek")
	for _, test := range []struct{ file, env, want string }{
		{"", "", ""},
		{`model = "ollama/a"`, "KEEL_MODEL=glm/b", "ollama/a"},
		{"", "KEEL_BASE_URL=http://h KEEL_MODEL=org/b OPENAI_API_KEY=k", "env/org/b"},
		{"", "KEEL_BASE_URL=http://h OPENAI_API_KEY=k", ""},
		{"", "KEEL_MODEL=glm/b OPENAI_API_KEY=k", "glm/b"},
		{"", "DEEPSEEK_API_KEY=k MISTRAL_API_KEY=k", "deepseek/" + deepSeek.DefaultModel},
	} {
		setenv(t, test.env)
		s, dir := openText(t, test.file)
		if got := s.DefaultModel(); got != test.want {
			t.Errorf("%q with %s: got %q, want %q", test.file, test.env, got, test.want)
		}
		must(t, s.Update(func(*Config) {}))
		if got := get(t, dir, "config.toml"); got != test.file {
			t.Errorf("%s was saved: %q", test.env, got)
		}
	}
}

func TestProviderResolvesItsKey(t *testing.T) {
	const usual = "OPENAI_API_KEY=usual"
	for _, test := range []struct{ name, table, env, key, failure string }{
		{name: "openai", env: usual, key: "usual"},
		{name: "ollama", env: usual},
		{name: "openai", table: `api_key = "a:b"`, env: usual, key: "a:b"},
		{name: "openai", table: `api_key = "env:MY_KEY"`, env: "MY_KEY=mine", key: "mine"},
		{name: "openai", table: `api_key = "secret:work"`, key: "kept"},
		{name: "work", table: `preset = "openai"`, env: usual, key: "usual"},
		{name: "work", table: `base_url = "https://api.openai.com/v1"`, env: usual, key: "usual"},
		{name: "openai", table: `base_url = "https://proxy.example/v1"`, env: usual},
		{name: "openai", table: `base_url = "http://api.openai.com/v1"`, env: usual},
		{name: "openai", table: `base_url = "https://api.openai.com:8443/v1"`, env: usual},
		{name: "env", env: usual + " KEEL_BASE_URL=http://h/v1"},
		{name: "env", env: "KEEL_BASE_URL=http://h/v1 KEEL_API_KEY=own", key: "own"},

		{name: "openai", table: `api_key = "env:KEEL_UNSET"`, env: usual, failure: "needs the environment variable KEEL_UNSET"},
		{name: "openai", table: `api_key = "secret:home"`, failure: `needs the secret "home"`},
		{name: "env", failure: "needs KEEL_BASE_URL"},
		{name: "env", env: "KEEL_BASE_URL=localhost:1", failure: "check KEEL_BASE_URL"},
		{name: "antropic", failure: `did you mean "anthropic"?`},
		{name: "somewhere", failure: "add [providers.somewhere]"},
	} {
		setenv(t, test.env)
		if test.table != "" {
			test.table = "[providers." + test.name + "]\n" + test.table
		}
		s, _ := openText(t, test.table)
		must(t, s.SetSecret("work", "kept"))
		got, err := s.Provider(test.name)
		if got.APIKey != test.key || (err == nil) != (test.failure == "") || err != nil && !strings.Contains(err.Error(), test.failure) {
			t.Errorf("%+v: got the key %q, %v", test, got.APIKey, err)
		}
	}
}

func TestResolvedHeadersStayOutOfTheConfig(t *testing.T) {
	setenv(t, "MY_TOKEN=mine")
	s, _ := openText(t, `providers.glm.headers.x-token = "env:MY_TOKEN"`)
	got, err := s.Provider("glm")
	must(t, err)
	if kept := s.Config().Providers["glm"].Headers["x-token"]; got.Headers["x-token"] != "mine" || kept != "env:MY_TOKEN" {
		t.Errorf("resolved to %v, and the config holds %q", got.Headers, kept)
	}
}
