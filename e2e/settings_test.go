//go:build linux

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"keel/e2e/harness"
	"keel/internal/config/configapi"
	"keel/internal/fakemodel"
	"keel/internal/setup"
)

func TestConfigComesWithItsShapeAndDefaults(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	k.Env = append(k.Env, "KEEL_MODEL=ollama/small")
	s := k.Serve()
	settings := harness.Call[configapi.Settings](s, "PATCH /api/config", object{"budget": object{"steps": 3}})
	equal(t, "the config", fmt.Sprint(settings.Config), "map[budget:map[steps:3]]")
	contains(t, "the defaults", fmt.Sprint(settings.Defaults), "model:ollama/small", "steps:200", "workers:64", "expire_after:720h ", "listen:127.0.0.1:7420")
	contains(t, "the description", s.Do("GET /api/openapi.json", nil).Body, `"#/components/schemas/Config"`, `"daily_dollars":{`, `"enum":["leading","unopened"]`)
}

func TestAProviderIsTestedAndAddedBesideTheDefault(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, echo)
	office := fakemodel.Start(fakemodel.Config{Key: harness.Key})
	t.Cleanup(office.Close)
	before := k.Read(filepath.Join(k.Home, "config.toml"))
	try := func(choice object) string { return harness.Call[setup.Trial](s, "POST /api/setup/test", choice).Error }

	equal(t, "a saved model's failure", try(object{"provider": "fake", "model": "m"}), "")
	choice := object{"provider": "office", "base_url": office.URL, "api_key": "not-the-key", "model": "m"}
	contains(t, "a wrong key's failure", try(choice), "key")
	choice["api_key"] = harness.Key
	equal(t, "the right key's failure", try(choice), "")
	equal(t, "the config after tests", k.Read(filepath.Join(k.Home, "config.toml")), before)

	choice["keep_default"] = true
	equal(t, "the default", harness.Call[setup.Options](s, "POST /api/setup", choice).Model, "fake/m")
	equal(t, "the added provider's failure", try(object{"provider": "office", "model": "m"}), "")
}

func TestTestsOfAModelCountTowardsTheCapAndAreNotRefused(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	harness.Call[object](s, "PATCH /api/config", object{"budget": object{"daily_tokens": 1}})
	for range 2 {
		harness.Call[setup.Options](s, "POST /api/setup", object{"provider": "fake", "model": "m"})
	}
	contains(t, "the doctor", k.Run("doctor").Stdout, "fake/m answers")
	contains(t, "the usage", k.Run("usage", "--by", "model").Stdout, "fake/m  3×")
	contains(t, "a run", s.Ask(session, "hi").Error, "Today's limit")
}

func TestOllamaIsFoundWithAModelThatChats(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	ollama := fakemodel.Start(fakemodel.Config{Models: []string{"nomic-embed-text", "small"}})
	k.WriteConfig(fmt.Sprintf("[providers.ollama]\nbase_url = %q\n", ollama.URL))
	t.Cleanup(ollama.Close)
	equal(t, "the model to propose", harness.Call[setup.Offered](k.Serve(), "GET /api/setup/ollama", nil).Usual, "small")
}

func TestTheServerFollowsAChangeOfLanguage(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, echo)
	for _, route := range []string{"GET /api/commands", "GET /api/agent-templates"} {
		said := map[string][]object{}
		for _, language := range []string{"en", "zh"} {
			harness.Call[object](s, "PATCH /api/config", object{"language": language})
			said[language] = harness.Call[struct{ Items []object }](s, route, nil).Items
		}
		for i, english := range said["en"] {
			if fmt.Sprint(said["zh"][i]) == fmt.Sprint(english) {
				t.Errorf("%s stays in English: %v", route, english)
			}
		}
	}
}
