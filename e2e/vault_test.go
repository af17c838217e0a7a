//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"keel/e2e/harness"
)

func setSecret(t *testing.T, k *harness.Keel, name, value string) harness.Exit {
	t.Helper()
	cmd := k.Command("secret", "set", name)
	cmd.Stdin = strings.NewReader(value)
	return harness.Start(t, cmd)()
}

func TestSecretsAreSetListedAndRemoved(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	config := "model = \"fake/m\"\ntitles = false\n" + strings.Replace(harness.Provider("fake", k.Model), harness.Key, "secret:my-model", 1)
	k.WriteConfig(config)
	equal(t, "with no server", setSecret(t, k, "PEM", "one\ntwo\n"), harness.Exit{})
	s := k.Serve()
	contains(t, "a missing key", k.Run("ask", "hi").Stderr, "keel secret set my-model")
	equal(t, "with a server", setSecret(t, k, "my-model", harness.Key+"\n"), harness.Exit{})
	equal(t, "the answer", s.Ask(s.Session(), "hi").Answer, "re: hi")
	equal(t, "the list", k.Run("secret", "list").Stdout, "PEM\nmy-model\n")
	equal(t, "a page", s.Do("GET /api/secrets?limit=1", nil).Body, `{"items":[{"name":"PEM"}],"next":"PEM"}`+"\n")

	revealed := s.Do("POST /api/secrets/PEM/reveal", nil)
	equal(t, "revealed", []string{revealed.Body, revealed.Header.Get("Cache-Control")}, []string{`{"value":"one\ntwo"}` + "\n", "no-store"})
	for _, route := range []string{"GET /api/secrets/PEM/reveal", "GET /api/secrets/PEM", "POST /api/secrets/KEEL_TOKEN/reveal"} {
		refused(t, s.Do(route, nil), http.StatusNotFound)
	}

	for cause, exit := range map[string]harness.Exit{
		"history":              k.Run("secret", "set", "A", "hunter22"),
		"environment variable": setSecret(t, k, "A=hunter22", "x"),
		"no digit first":       setSecret(t, k, "1A", "x"),
		"API's token":          setSecret(t, k, "KEEL_TOKEN", "x"),
		"not empty":            setSecret(t, k, "PEM", "\n"),
		"64 KB":                setSecret(t, k, "A", strings.Repeat("x", 1<<20)),
	} {
		contains(t, "the refusal", exit.Stderr, cause)
		equal(t, cause, []any{exit.Code, strings.Contains(exit.Stderr, "hunter22")}, []any{2, false})
	}
	equal(t, "removing", k.Run("secret", "remove", "PEM"), harness.Exit{})
	contains(t, "removing again", k.Run("secret", "remove", "PEM").Stderr, "no secret")

	// One save is of a key that was resolved, and the other of one that was typed.
	harness.Call[object](s, "POST /api/setup", object{"provider": "fake", "api": "openai", "model": "m"})
	harness.Call[object](s, "POST /api/setup", object{"provider": "second", "base_url": k.Model.URL, "api_key": harness.Key, "model": "m"})
	saved := k.Read(filepath.Join(k.Home, "config.toml"))
	contains(t, "config.toml", saved, "secret:my-model", "secret:second")
	equal(t, "a key in config.toml", strings.Contains(saved, harness.Key), false)
}

func TestATypedSecretIsNotShown(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	cmd := k.Command("secret", "set", "PIN")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	prompt, _ := screen.ReadString(':')
	contains(t, "the prompt", prompt, "PIN")
	fmt.Fprint(terminal, "hunter22\r")
	rest, _ := io.ReadAll(screen) // A terminal ends with an error.
	equal(t, "the outcome", []any{cmd.Wait(), strings.Contains(string(rest), "hunter22")}, []any{nil, false})
	contains(t, "secrets.toml", k.Read(filepath.Join(k.Home, "secrets.toml")), "hunter22")
}

func TestSecretsAreRedactedFromLogProblemsAndDoctor(t *testing.T) {
	t.Parallel()
	const stored, replaced, typed, variable = "st0red-value", "repl4ced-value", "typ3d-key-value", "v4riable-value"
	indiscreet := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error": {"message": "%s %s %s %s %s"}}`, r.Header.Get("Authorization"), stored, replaced, variable, harness.Token)
	}))
	defer indiscreet.Close()
	k := harness.Bare(t)
	k.Env = append(k.Env, "DEPLOY_TOKEN="+variable)
	k.WriteConfig(fmt.Sprintf("model = \"p/m\"\ntitles = false\n[providers.p]\nbase_url = %q\napi_key = %q\n", indiscreet.URL, harness.Key))
	setSecret(t, k, "NOTE", replaced)
	s := k.Serve()
	setSecret(t, k, "NOTE", stored)

	s.Ask(s.Session(), "hi")
	outputs := map[string]string{
		"the doctor":   k.Run("doctor").Stdout,
		"the setup":    s.Do("POST /api/setup", object{"provider": "q", "base_url": indiscreet.URL, "api_key": typed, "model": "m"}).Body,
		"a problem":    s.Do("GET /api/sessions/"+stored, nil).Body,
		"a validation": s.Do("POST /api/sessions", object{stored: 1}).Body,
		"no route":     s.Do("GET /api/"+replaced, nil).Body,
		"a failed /v1": s.Do("POST /v1/chat/completions", object{"model": "keel", "messages": []object{{"role": "user", "content": "hi"}}}).Body,
	}
	s.Stop()
	outputs["the terminal"], outputs["the log"] = s.Printed(), k.Read(filepath.Join(k.Home, "logs/keel.log"))
	for where, text := range outputs {
		contains(t, where, text, "[secret:NOTE]")
		for _, value := range []string{stored, replaced, typed, variable, harness.Key, harness.Token} {
			equal(t, value+" in "+where, strings.Contains(text, value), false)
		}
	}
}

func TestFilesWithKeysAreKeptFromOthers(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	path := func(name string) string { return filepath.Join(k.Home, name) }
	k.Write(path("secrets.toml"), fmt.Sprintf("K = %q\n", harness.Key))
	k.Write(path("token"), "a-saved-token\n")
	modes := map[string]os.FileMode{"secrets.toml": 0o600, "token": 0o600, "config.toml": 0o644}
	for name := range modes {
		if err := os.Chmod(path(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	k.Serve()
	for name, want := range modes {
		if info, err := os.Stat(path(name)); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v; want mode %v", name, info, err, want)
		}
	}
	contains(t, "the doctor", k.Run("doctor").Stdout, "! secrets  "+path("config.toml"), "chmod 600")
	k.WriteConfig(strings.Replace(k.Read(path("config.toml")), harness.Key, "secret:K", 1))
	equal(t, "a warning with no key", strings.Contains(k.Run("doctor").Stdout, "Warning"), false)
}
