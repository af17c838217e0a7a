// Package harness runs the built keel binary for tests, against a strict fake
// model, in directories of its own and with nothing of the developer's
// environment but PATH.
package harness

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"keel/internal/fakemodel"
	"keel/internal/store/pgtest"
)

// Patience bounds every wait. No test depends on anything being quicker.
const Patience = time.Minute

// The secrets that every Keel of a test is given.
const (
	Token = "test-token"
	Key   = "test-model-key"
	// SecretKey is for those that are nodes of a cluster.
	SecretKey = "0123456789abcdef0123456789abcdef"
)

var binary = flag.String("keel", "", "test this binary, and do not build one")

// Main builds the binary and runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	if flag.Parse(); *binary == "" {
		dir, err := os.MkdirTemp("", "keel-bin")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		*binary = filepath.Join(dir, "keel")
		if out, err := exec.Command("go", "build", "-o", *binary, "keel/cmd/keel").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, out))
		}
	}
	m.Run()
}

// Binary returns the path of the binary under test.
func Binary() string {
	visitSource()
	return *binary
}

// visitSource tells go test's cache, which watches what a test opens, that the
// result depends on Keel's source.
var visitSource = sync.OnceFunc(func() {
	_, here, _, _ := runtime.Caller(0)
	for _, dir := range []string{"cmd", "internal", "web/dist"} {
		_ = filepath.WalkDir(filepath.Join(here, "../../..", dir), func(string, fs.DirEntry, error) error { return nil })
	}
})

// A Keel is one installation.
type Keel struct {
	t testing.TB
	// Home is KEEL_HOME, User is HOME, and Dir is where commands run.
	Home, User, Dir string
	// Model is the default model, which is named "fake/m".
	Model *fakemodel.Server
	// Env is the whole environment of each command.
	Env []string
	// Database is the URL of its PostgreSQL, if the tests are being run on that.
	Database string
}

// OneMachine skips a test on PostgreSQL, since it looks into SQLite, or at files that a node keeps elsewhere.
func OneMachine(t testing.TB) {
	if pgtest.Wanted() {
		t.Skip("it is about one machine")
	}
}

// Bare returns an installation with no config and no model.
func Bare(t testing.TB) *Keel {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	k := &Keel{t: t, Home: filepath.Join(root, "data"), User: filepath.Join(root, "user"), Dir: filepath.Join(root, "user", "work")}
	if err := errors.Join(os.Mkdir(k.Home, 0o700), os.MkdirAll(k.Dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	k.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + k.User, "KEEL_HOME=" + k.Home, "KEEL_TOKEN=" + Token, "LANG=C.UTF-8"}
	if pgtest.Wanted() {
		k.Database, k.Env = pgtest.Shared().Database(t), append(k.Env, "KEEL_SECRET_KEY="+SecretKey, "KEEL_NODE=test")
		k.WriteConfig("")
		_ = os.Symlink("nodes/test/logs", filepath.Join(k.Home, "logs")) // Or else the tests that read the log fail.
	}
	return k
}

// New returns an installation whose model is a plain Chat server with a script.
func New(t testing.TB, script fakemodel.Script) *Keel {
	t.Helper()
	k := Bare(t)
	k.Model = Fake(t, fakemodel.Config{Script: script})
	k.Configure("")
	return k
}

// Fake starts a fake model that demands [Key]. The test fails if it has refused
// any request by the end.
func Fake(t testing.TB, config fakemodel.Config) *fakemodel.Server {
	config.Key = Key
	server := fakemodel.Start(config)
	t.Cleanup(func() {
		server.Close()
		for _, refusal := range server.Refusals() {
			t.Errorf("the fake model refused a request: %v", refusal)
		}
	})
	return server
}

// Configure writes a config with the default model and no titles, and more lines between its
// top-level keys and its provider.
func (k *Keel) Configure(more string) {
	k.WriteConfig(fmt.Sprintf("model = \"fake/m\"\ntitles = false\n%s\n%s", more, Provider("fake", k.Model)))
}

// Provider returns the table for a plain Chat server.
func Provider(name string, server *fakemodel.Server) string {
	return fmt.Sprintf("[providers.%s]\nbase_url = %q\napi_key = %q\n", name, server.URL, Key)
}

// WriteConfig replaces config.toml.
func (k *Keel) WriteConfig(text string) {
	if k.Database != "" && !strings.Contains(text, "database") {
		text = fmt.Sprintf("database.url = %q\n%s", k.Database, text)
	}
	k.Write(filepath.Join(k.Home, "config.toml"), text)
}

func (k *Keel) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(k.Dir, name)
}

// Write writes a file, whose name may be relative to Dir.
func (k *Keel) Write(name, text string) {
	k.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(k.path(name)), 0o700), os.WriteFile(k.path(name), []byte(text), 0o600)); err != nil {
		k.t.Fatal(err)
	}
}

// Read returns what a file holds, or "" if there is none.
func (k *Keel) Read(name string) string {
	k.t.Helper()
	data, err := os.ReadFile(k.path(name))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		k.t.Fatal(err)
	}
	return string(data)
}

// Command returns a keel command, which is killed when the test ends.
func (k *Keel) Command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(k.t.Context(), Binary(), args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = k.Dir, k.Env, time.Second
	return cmd
}

// An Exit is how a command ended.
type Exit struct {
	Code           int
	Stdout, Stderr string
}

// Run runs a keel command to its end.
func (k *Keel) Run(args ...string) Exit {
	k.t.Helper()
	return Start(k.t, k.Command(args...))()
}

// Start starts a command, and returns a function that waits for its end.
func Start(t testing.TB, cmd *exec.Cmd) (wait func() Exit) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return func() Exit {
		defer time.AfterFunc(5*Patience, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait() // The exit code says it all.
		return Exit{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for !holds() {
		select {
		case <-time.After(5 * time.Millisecond):
		case <-ctx.Done():
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// AwaitRequests waits until the default model has had n requests.
func (k *Keel) AwaitRequests(n int) {
	k.t.Helper()
	Eventually(k.t, fmt.Sprintf("the model has had %d requests", n), func() bool { return len(k.Model.Requests()) >= n })
}
