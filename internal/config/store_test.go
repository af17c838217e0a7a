package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/internal/fault"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

func get(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	must(t, err)
	return s
}

// openText returns a store whose config.toml holds text, and its directory.
func openText(t testing.TB, text string) (*Store, string) {
	t.Helper()
	dir := t.TempDir()
	put(t, dir, "config.toml", text)
	return open(t, dir), dir
}

// fill gives every field a value, so that a new field is covered unasked. The
// two rounds give different values.
func fill(t *testing.T, v reflect.Value, field reflect.StructField, round int) {
	valid := map[string]string{
		"public_url": "http://a:1 https://b/", "trusted_proxies": "::1 10.0.0.0/8",
		"model": "openai/a env/b", "fallback": "ollama/c kimi/d", "thinking": "low high", "language": "en zh",
		"listen": ":1 [::1]:2", "preset": "glm qwen", "api": "gemini openai", "base_url": "http://a/v1 https://b",
		"session_header": "x-a x-b", "vision": "openai/v env/w", "helper": "openai/h env/i", "mode": "ask read-only", "allow_hosts": "a.com [::1]:2", "allow": "read:/a net:b",
		"deny": "run:rm tool:bash", "expire_after": "1h 90m",
		"image": "openai/i env/j", "transcription": "openai/t env/u", "speech": "openai/s env/r",
		"avatar": "🦉 me.png", "extensions": ".a .b", "embeddings": "openai/e env/f", "extra_url": "http://a https://b",
		"search": "exa brave", "attach": "http://a ws://b", "url": "postgres://a env:B",
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			fill(t, value, field, round)
		}
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(t, item, field, round)
		v.Set(reflect.MakeMap(v.Type()))
		name := "a.name"
		if KeyOf(field) == "engines" {
			name = "brave"
		}
		v.SetMapIndex(reflect.ValueOf(name), item)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), field, round)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), field, round)
	case reflect.String:
		choices := strings.Fields(field.Tag.Get("oneof") + " " + valid[KeyOf(field)] + ` "密\钥'#<1> C:\new`)
		v.SetString(choices[round])
	case reflect.Int:
		v.SetInt(int64(round + 1))
	case reflect.Float64:
		v.SetFloat([]float64{0.25, 3}[round])
	case reflect.Bool:
		v.SetBool(round == 0)
	default:
		t.Fatalf("teach fill and checkShape about %s, a %s", field.Name, v.Kind())
	}
}

// guarantee: settings-round-trip
func TestEveryFieldSurvivesSavesAndRestarts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "home")
	for round := range 2 {
		var want Config
		fill(t, reflect.ValueOf(&want).Elem(), reflect.StructField{}, round)
		check := func(when string, s *Store) {
			t.Helper()
			if diff := cmp.Diff(want, s.Config()); diff != "" {
				t.Fatalf("round %d, %s: %s", round, when, diff)
			}
		}
		first := open(t, dir)
		must(t, first.Update(func(c *Config) { *c = want }))
		check("after saving", first)
		second := open(t, dir)
		check("after a restart", second)
		must(t, second.Update(func(c *Config) { c.Budget.Steps++ }))
		want.Budget.Steps++
		check("after a second save", open(t, dir))
	}
	must(t, open(t, dir).Update(func(c *Config) { *c = Config{} }))
	if text := strings.TrimSpace(get(t, dir, "config.toml")); text != "" {
		t.Errorf("clearing every field left %q", text)
	}
}

func TestNothingIsCreatedUntilThereIsSomethingToSave(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "home")
	s := open(t, dir)
	must(t, s.Update(func(*Config) {}))
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) || !reflect.DeepEqual(s.Config(), Config{}) {
		t.Errorf("the directory: %v; the config: %+v", err, s.Config())
	}
}

func TestBadConfigNamesTheLineAndTheRemedy(t *testing.T) {
	const local = "[providers.local]\nbase_url = \"http://h/v1\"\n"
	for text, want := range map[string]string{
		"# Mine.\n\nmdoel = \"a/b\"":                  `:3: unknown key "mdoel"; did you mean "model"?`,
		"\xef\xbb\xbf\r\nModel = \"a/b\"\r\n":         `:2: unknown key "Model"; did you mean "model"?`,
		"\n[provider.local]":                          `:2: unknown key "provider"; did you mean "providers"?`,
		local + "key = \"sk-secret\"":                 `:3: unknown key "key"; did you mean "api_key"?`,
		local + "model = \"local/m\"":                 `:3: "model" does not belong in [providers.local]; move it above`,
		"budget = {\n  steps = 1,\n  stpes = 2,\n}":   `:3: unknown key "stpes"; did you mean "steps"?`,
		"[budget]\neuros = 1":                         `:2: unknown key "euros"; the keys here are daily_dollars, daily_tokens,`,
		"[budget]\nsteps = \"9\"":                     `:2: budget.steps takes a whole number`,
		"budget.steps = 1\nbudget.minutes = -1":       `:2: budget.minutes cannot be negative`,
		"budget.minutes = 9999999999":                 `:1: budget.minutes cannot be over 99999999`,
		"budget.subagent_minutes = 9999999999":        `:1: budget.subagent_minutes cannot be over`,
		"memory.idle_minutes = 9999999999":            `:1: memory.idle_minutes cannot be over`,
		"channels.telegram.timeout = 9999999999":      `:1: channels.telegram.timeout cannot be over`,
		"mcp.notes.timeout = 9999999999":              `:1: mcp.notes.timeout cannot be over`,
		local + "idle_timeout = 9999999999":           `:3: providers.local.idle_timeout cannot be over`,
		local + "models.m.input = inf":                `:1: providers.local.models.m takes an ordinary number`,
		"budget = 5":                                  `:1: budget must be a table`,
		"[[providers]]":                               `:1: providers must be a table`,
		"fallback = \"openai/m\"":                     `:1: fallback must be a list`,
		"fallback = [1]":                              `:1: fallback takes text in quotes`,
		"fallback = [\"\"]":                           `:1: fallback takes provider/model`,
		local + "vision = \"yes\"":                    `:3: providers.local.vision takes true or false`,
		local + "api_key = [\"sk-secret\"]":           `:3: providers.local.api_key takes text in quotes`,
		local + "api_key = sk-secret":                 `:3: this is not valid TOML`,
		local + "api = \"claude\"":                    `:3: providers.local.api cannot be "claude"`,
		"\n[providers.mine]\napi = \"openai\"":        `:2: providers.mine needs a base_url`,
		"[providers.env]":                             `:1: a provider cannot be named "env"`,
		"model = \"gpt-5\"":                           `:1: model takes provider/model`,
		"model = \"deepsek/chat\"":                    `:1: unknown provider "deepsek"; did you mean "deepseek"?`,
		"thinking = \"max\"":                          `:1: thinking must be one of ["off" "low" "medium" "high"], not "max"`,
		"language = \"fr\"":                           `:1: language must be one of`,
		"listen = \"7420\"":                           `:1: listen takes host:port`,
		"model = “ollama/m”":                          `:1: U+201C '“' is not a sign of TOML's`,
		"# 设置\nmodel\u00a0= \"a/b\"":                  `:2: U+00A0 is not a sign`,
		"fallback = [\"a/模型\"，\"c/d\"]":               `:1: U+FF0C '，' is not a sign`,
		"# Mine.\rlanguage = \"en\"\r":                `:1: a line ends with a lone CR`,
		"language = \"en\r\n":                         `:1: this is not valid TOML`,
		`permissions.deny = ["read:C:\Users"]`:        `:1: a backslash in double quotes`,
		`permissions.deny = ["read:D:\notes\tax"]`:    `:1: "read:D:\notes\tax" has a control character`,
		"\xef\xbb\xbfagents.a.name = \"\xc4\xe3\"":    `:1: this is not UTF-8 text`,
		"language = \"en\"\nlanguage = \"zh\"":        `:2: this is not valid TOML`,
		"language = \"en\"\n# \xc4\xe3\xba\xc3 (GBK)": `:2: this is not UTF-8 text`,
	} {
		dir := t.TempDir()
		put(t, dir, "config.toml", text)
		_, err := Open(dir)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), "config.toml"+want) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%q:\n got %v\nwant config.toml%s", text, err, want)
		}
	}
}

func TestSpoiltFileIsNamedAndNeverOverwritten(t *testing.T) {
	write := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	for how, spoil := range map[string]func(path string) error{
		"corrupt":     write("a = \"sk-secret\x00\x00"),
		"pasted":      write("sk-secret\n"),
		"oversized":   write(strings.Repeat("#", maxFileSize+1)),
		"a directory": func(path string) error { return os.Mkdir(path, 0o700) },
		"a dead link": func(path string) error { return os.Symlink("gone", path) },
	} {
		for name, save := range map[string]func(*Store) error{
			"config.toml":  func(s *Store) error { return s.Update(func(c *Config) { c.Language = "zh" }) },
			"secrets.toml": func(s *Store) error { return s.SetSecret("a", "b") },
		} {
			t.Run(name+" "+how, func(t *testing.T) {
				dir := t.TempDir()
				s, path := open(t, dir), filepath.Join(dir, name)
				must(t, spoil(path))
				before, err := os.Lstat(path)
				must(t, err)
				_, opening := Open(dir)
				for _, err := range []error{opening, save(s)} {
					if bad, ok := errors.AsType[*Error](err); !ok || bad.Path != path || strings.Contains(err.Error(), "sk-secret") {
						t.Errorf("got %v", err)
					}
				}
				if after, err := os.Lstat(path); err != nil || !os.SameFile(before, after) || before.Size() != after.Size() {
					t.Errorf("the file was replaced (%v)", err)
				}
			})
		}
	}
}

func TestInvalidChangeIsNeitherSavedNorApplied(t *testing.T) {
	const text = "language = \"en\"\n"
	s, dir := openText(t, text)
	err := s.Update(func(c *Config) { c.Language, c.Model = "zh", "nowhere/m" })
	if fault.KindOf(err) != fault.Invalid || s.Config().Language != "en" || get(t, dir, "config.toml") != text {
		t.Errorf("got %v, and the config is %+v", err, s.Config())
	}
}

func TestUpdateKeepsEditsMadeSinceOpen(t *testing.T) {
	s, dir := openText(t, "")
	put(t, dir, "config.toml", "language = \"zh\"\n")
	var updates sync.WaitGroup
	for range 8 {
		updates.Go(func() {
			if err := s.Update(func(c *Config) { c.Budget.Steps++ }); err != nil || s.Config().Language != "zh" {
				t.Errorf("got %v, and the config is %+v", err, s.Config())
			}
		})
	}
	updates.Wait()
	if got := open(t, dir).Config(); got.Language != "zh" || got.Budget.Steps != 8 {
		t.Errorf("got %+v", got)
	}
}

func TestLinkedConfigStaysLinked(t *testing.T) {
	_, dotfiles := openText(t, "")
	dir := t.TempDir()
	must(t, os.Symlink(filepath.Join(dotfiles, "config.toml"), filepath.Join(dir, "config.toml")))
	must(t, open(t, dir).Update(func(c *Config) { c.Language = "zh" }))
	if got := get(t, dotfiles, "config.toml"); got != "language = \"zh\"\n" {
		t.Errorf("the link's target holds %q", got)
	}
}

func TestSecretsAreKeptPrivately(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "secrets.toml", "# Mine.\nold = \"1\"\n")
	s := open(t, dir)
	must(t, s.SetSecret("my key", " sk-2\n"))
	must(t, s.SetSecret("old", ""))
	if got, want := get(t, dir, "secrets.toml"), "# Mine.\n\"my key\" = \"sk-2\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	info, err := os.Stat(filepath.Join(dir, "secrets.toml"))
	must(t, err)
	if mode := fmt.Sprint(info.Mode()); mode != "-rw-------" && runtime.GOOS != "windows" {
		t.Errorf("the mode is %s", mode)
	}
}
