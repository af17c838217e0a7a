//go:build unix

package terminal_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// unconfigured returns an installation with no model. Setup looks for Ollama, so
// that is pointed at a handler, away from any real one.
func unconfigured(t *testing.T, ollama http.Handler, more string) *harness.Keel {
	t.Helper()
	server := httptest.NewServer(ollama)
	t.Cleanup(server.Close)
	k := harness.Bare(t)
	k.WriteConfig(fmt.Sprintf("[providers.ollama]\nbase_url = %q\n%s", server.URL+"/v1", more))
	return k
}

// answer waits for the nth time that a question is asked, and answers it.
func (s *screen) answer(n int, question, answer string) {
	s.t.Helper()
	s.showsTimes(n, question)
	s.press(answer, enter)
}

func TestAskSetsUpALocalOllama(t *testing.T) {
	t.Parallel()
	ollama, err := fakemodel.New(fakemodel.Config{Script: obliging, Models: []string{"nomic-embed-text", "large", "small"}})
	if err != nil {
		t.Fatal(err)
	}
	s := onScreen(t, unconfigured(t, ollama, ""), "ask", "describe")
	s.shows("Ollama is running")
	s.answer(1, "[ollama]:", "")
	s.answer(1, "Model [large]:", "3")
	s.shows("✓ ollama/small works", "model small, messages 1")
	s.exits(0)
}

func TestChatSetsUpAnotherServerAtTheSecondTry(t *testing.T) {
	t.Parallel()
	server := fakemodel.Start(fakemodel.Config{Key: harness.Key, Profile: "anthropic", Script: first(fakemodel.Reply{Fail: fakemodel.Quota})})
	t.Cleanup(server.Close)
	k := unconfigured(t, http.NotFoundHandler(), "")
	s := onScreen(t, k, "chat")
	s.answer(1, "base URL):", server.URL)
	s.answer(1, "Protocol [openai]:", "3")
	s.answer(1, "[custom]:", "office")
	s.answer(1, "needs none):", "wrong")
	s.shows("refused the API key")
	s.answer(1, "as it is):", harness.Key)
	s.answer(1, "Model [m]:", "")
	s.shows("✗ ", "Try again")
	if config := k.Read(filepath.Join(k.Home, "config.toml")); strings.Contains(config, "office") {
		t.Errorf("what failed was saved:\n%s", config)
	}
	for _, question := range []string{"[other]:", "Base URL [", "Protocol [anthropic]:", "[office]:", "you typed):"} {
		s.answer(1, question, "")
	}
	s.answer(2, "Model [m]:", "")
	s.shows("✓ office/m works", idle)
	s.press("hi", enter)
	s.shows("heard: hi")
	if s.sent(harness.Key) {
		t.Error("the key was shown")
	}
}

func TestSetupOffersAPresetsModelAndAsksAgainForAWrongKey(t *testing.T) {
	t.Parallel()
	server := fakemodel.Start(fakemodel.Config{Key: harness.Key, Models: []string{"mistral-large-latest"}})
	t.Cleanup(server.Close)
	k := unconfigured(t, http.NotFoundHandler(), fmt.Sprintf("[providers.mistral]\nbase_url = %q\n", server.URL))
	s := onScreen(t, k, "setup")
	s.answer(1, "base URL):", "mistrel")
	s.shows(`✗ "mistrel" is not in the list.`)
	s.answer(2, "base URL):", "mistral")
	s.answer(1, "Enter uses the saved one):", "wrong")
	s.answer(1, "[mistral-large-latest]:", "")
	s.answer(1, "as it is):", "")
	s.answer(1, "[mistral]:", "")
	s.answer(1, "you typed):", "")
	s.answer(2, "[mistral-large-latest]:", "")
	s.answer(2, "as it is):", harness.Key)
	s.exits(0)
	if exit := k.Run("ask", "hi"); exit.Code != 0 {
		t.Errorf("%+v", exit)
	}
}

func TestSetupCanBeLeftAtAnyQuestion(t *testing.T) {
	t.Parallel()
	k := unconfigured(t, http.NotFoundHandler(), "")
	for question, keys := range map[string]string{"base URL):": "", "OPENAI_API_KEY):": "openai" + enter} {
		s := onScreen(t, k, "setup")
		s.shows("base URL):")
		s.press(keys)
		s.shows(question)
		s.press("half", ctrlC)
		s.exits(1)
		s.shows("Setup was left unfinished")
	}
}
