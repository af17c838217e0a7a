//go:build linux

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestTheREADMEsCommandAndAnInstalledBinaryDoRealWork(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{Script: func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() == 3 {
			return say("The command printed: " + r.Results()[0].Text)
		}
		return steps(
			call("read", object{"path": "greeting.txt"}),
			call("edit", object{"path": "greeting.txt", "old": "Helo", "new": "Hello"}),
			bash("tr a-z A-Z < greeting.txt"),
		)(r)
	}})
	k.Env = append(k.Env, "KEEL_BASE_URL="+k.Model.URL, "KEEL_MODEL=m", "KEEL_API_KEY="+harness.Key, "GOBIN="+filepath.Join(k.User, "bin"))
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		k.Env = append(k.Env, name+"="+strings.TrimSpace(output(t, exec.Command("go", "env", name))))
	}
	shell := func(dir, script string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, k.Env, strings.NewReader("Fix the greeting.\n")
		return output(t, cmd)
	}
	clone, err := filepath.Abs("../.bin/clone") // Go's cache serves only a build at the same path.
	if err := errors.Join(err, os.RemoveAll(clone)); err != nil {
		t.Fatal(err)
	}
	copySource(t, clone)
	command := regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindStringSubmatch(k.Read(clone + "/README.md"))[1]

	k.Write(clone+"/greeting.txt", "Helo, world\n")
	k.WriteConfig(`listen = "127.0.0.1:0"`)
	serve := exec.Command("sh", "-c", command)
	serve.Dir, serve.Env, serve.SysProcAttr = clone, k.Env, &syscall.SysProcAttr{Setpgid: true}
	s := k.ServeWith(serve)
	t.Cleanup(func() { _ = syscall.Kill(-serve.Process.Pid, syscall.SIGKILL) }) // go run passes on no signal.
	contains(t, command, doWith(t, s, "GET /", nil, anonymous).Body, "<title>Keel</title>")
	contains(t, "the chat", shell(clone, "go run ./cmd/keel chat"), "The command printed: HELLO, WORLD")
	equal(t, "the file", k.Read(clone+"/greeting.txt"), "Hello, world\n")

	shell(clone, "go install ./cmd/keel")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	k.Write("greeting.txt", "Helo again\n")
	contains(t, "the installed binary", shell(k.Dir, `"$GOBIN/keel" ask`), "The command printed: HELLO AGAIN")
	equal(t, "the file", k.Read("greeting.txt"), "Hello again\n")
}

// copySource copies what a clone would hold, uncommitted work included.
func copySource(t *testing.T, to string) {
	t.Helper()
	for _, dir := range []string{"cmd", "internal", "web/dist"} {
		if err := os.CopyFS(filepath.Join(to, dir), os.DirFS(filepath.Join("..", dir))); err != nil {
			t.Fatal(err)
		}
	}
	output(t, exec.Command("cp", "../go.mod", "../go.sum", "../README.md", to))
	output(t, exec.Command("cp", "../web/web.go", filepath.Join(to, "web")))
}

func TestTheFakeAndTheSDKsAreNotLinked(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	packages := strings.Fields(output(t, exec.Command("go", "list", "-deps", "keel/cmd/keel")))
	equal(t, "the engine is linked", slices.Contains(packages, "keel/internal/engine"), true)
	for _, name := range packages {
		if regexp.MustCompile(`fakemodel|openai-go|anthropic-sdk|/genai`).MatchString(name) {
			t.Errorf("keel links %s", name)
		}
	}
	const importers = `{{range .Imports}}{{if eq . "testing"}}{{$.ImportPath}}{{end}}{{end}}`
	for name := range strings.FieldsSeq(output(t, exec.Command("go", "list", "-deps", "-f", importers, "keel/cmd/keel"))) {
		if name != "github.com/jezek/xgb" { // It keeps its own test helpers in an ordinary file.
			t.Errorf("keel links testing through %s", name)
		}
	}
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	exit := harness.Start(t, cmd)()
	if exit.Code != 0 {
		t.Fatalf("%s: %+v", cmd, exit)
	}
	return exit.Stdout
}
