package provider

import (
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"keel/internal/model"
)

func TestValidateNamesTheKey(t *testing.T) {
	for _, test := range []struct {
		name     string
		settings Settings
		want     []string
	}{
		{"home", Settings{}, []string{"providers.home needs a base_url", "ollama"}},
		{"home", Settings{Preset: "olama"}, []string{"providers.home.preset", `"olama"`, "ollama"}},
		{"openai", Settings{API: "chat"}, []string{"providers.openai.api", "openai-responses"}},
		{"home", Settings{BaseURL: "localhost:8080"}, []string{"providers.home.base_url"}},
		{"openai", Settings{IdleTimeout: -1}, []string{"providers.openai.idle_timeout"}},
		{"openai", Settings{Rules: Rules{MaxImages: -1}}, []string{"providers.openai.rules.max_images"}},
		{"openai", Settings{APIKey: "secret\nmore"}, []string{"providers.openai.api_key", "!secret"}},
		{"openai", Settings{Headers: map[string]string{"X Y": "secret"}}, []string{"providers.openai.headers", "!secret"}},
		{"openai", Settings{Rules: Rules{SessionHeader: "a:b"}}, []string{"providers.openai.rules.session_header"}},
		{"openai", Settings{Rules: Rules{OutputField: "max"}}, []string{"providers.openai.rules.output_field", "max_completion_tokens"}},
	} {
		err := test.settings.Validate(test.name)
		if err == nil {
			t.Fatalf("%+v passed", test.settings)
		}
		wantContains(t, err.Error(), test.want...)
	}
}

func TestPresetFor(t *testing.T) {
	for _, test := range []struct {
		name     string
		settings Settings
		want     string
	}{
		{"kimi", Settings{BaseURL: "https://gateway.test"}, "kimi"},
		{"kimi", Settings{Preset: "glm"}, "glm"},
		{"work", Settings{BaseURL: "https://api.deepseek.com/v1"}, "deepseek"},
		{"work", Settings{BaseURL: "https://opencode.ai/zen/go/v1/"}, "opencode-go"},
		{"work", Settings{BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai"}, "gemini-chat"},
		{"work", Settings{BaseURL: "http://127.0.0.1:11434/v1"}, "ollama"},
		{"work", Settings{BaseURL: "http://localhost:9999/v1"}, ""},
		{"gemini", Settings{API: "openai"}, "gemini-chat"},
		{"minimax-cn", Settings{API: "anthropic"}, "minimax-messages-cn"},
		{"ollama", Settings{API: "anthropic"}, "ollama"},
	} {
		if got, found := test.settings.PresetFor(test.name); got.Name != test.want || found != (test.want != "") {
			t.Errorf("%s with %+v has the preset %q, want %q", test.name, test.settings, got.Name, test.want)
		}
	}
}

func TestTheModelDecidesProtocolAndVision(t *testing.T) {
	for _, test := range []struct {
		preset, model, api string
		vision             bool
	}{
		{"opencode-zen", "qwen3.6-plus", apiAnthropic, true},
		{"opencode-zen", "grok-4.5", apiResponses, true},
		{"opencode-zen", "muse-spark-1.2", apiResponses, true},
		{"opencode-zen", "minimax-m3", apiChat, true},
		{"opencode-go", "qwen3.7-max", apiAnthropic, false},
		{"opencode-go", "grok-4.5", apiResponses, true},
		{"opencode-go", "minimax-m2.7", apiAnthropic, false},
		{"opencode-go", "deepseek-v4-flash", apiChat, false},
		{"opencode-go", "deepseek-v4-flash-vision-exp", apiChat, true},
		{"opencode-go", "deepseek-v4.1-flash", apiChat, true},
		{"deepseek", "deepseek-flash", apiChat, true},
		{"deepseek", "deepseek-v4-pro", apiChat, false},
		{"ollama", "unheard-of", apiChat, true},
		{"glm", "glm-5.3", apiChat, false},
		{"glm", "glm-5.3-flash", apiChat, true},
	} {
		if got := open(t, test.preset, test.model, Settings{}).Target; got.API != test.api || got.Vision != test.vision {
			t.Errorf("%+v: got %s, vision %t", test, got.API, got.Vision)
		}
	}
}

func TestAProxyIsNotToldToUseTheUsualVariable(t *testing.T) {
	wantContains(t, open(t, "openai", "m", Settings{}).badKey().Message, "OPENAI_API_KEY")
	proxy := open(t, "openai", "m", Settings{BaseURL: "https://proxy.test/v1"})
	wantContains(t, proxy.badKey().Message, "!OPENAI_API_KEY", "providers.openai.api_key")
}

func TestATokenInAHeaderIsNotQuoted(t *testing.T) {
	address := canned(t, 403, `{"error":{"message":"token t0ps3cret is suspended"}}`)
	client := open(t, "office", "m", Settings{BaseURL: address, Headers: map[string]string{"Authorization": "Bearer t0ps3cret"}})
	_, _, err := exchange(t, client, ask("hi"))
	wantContains(t, wantClass(t, err, model.ClassAuth).Message, "is suspended", "!t0ps3cret")
}

func TestTablesAreWellFormed(t *testing.T) {
	all := slices.Concat(families, []family{{models: textModels}})
	for _, preset := range presets {
		all = append(all, preset.families...)
	}
	for _, f := range all {
		if err := (Settings{API: f.use, Rules: f.rules}).Validate("openai"); err != nil {
			t.Error(err)
		}
		for pattern := range strings.FieldsSeq(f.models) {
			if _, err := path.Match(pattern, ""); err != nil {
				t.Errorf("%s: %v", pattern, err)
			}
		}
	}
}

func TestDocsListEveryPresetAndRule(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range presetNames() {
		wantContains(t, string(docs), "`"+name+"`")
	}
	for field := range reflect.TypeFor[Rules]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		for _, word := range append(strings.Fields(field.Tag.Get("oneof")), key) {
			wantContains(t, string(docs), "`"+word+"`")
		}
	}
}
