//go:build linux && amd64

package confinement

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/doctor"
	"keel/internal/fakemodel"
)

// canary is in everything that a command must not get to see.
const canary = "CANARY-5f1c"

// A machine is a setup with a user's files on it, an internet around it, and Keel.
type machine struct {
	*harness.Keel
	setup
	// top holds the user's home directory, and whatever else the machine has.
	top      string
	internet *internet
	server   *harness.Server
	// sandbox is what the doctor says of it.
	sandbox doctor.Check
	// calls holds the replies that the model will make, and results what it was told of each.
	calls, results sync.Map
}

func newMachine(t *testing.T, s setup) *machine {
	install()
	m := &machine{Keel: harness.Bare(t), setup: s, internet: newInternet(t)}
	m.top = must(filepath.EvalSymlinks(must(os.MkdirTemp("", "keel")))) //nolint:usetesting // A socket's path must be short, and open to another user.
	t.Cleanup(func() { remove(m.top) })
	m.User = filepath.Join(m.top, "home")
	m.Home, m.Dir = m.path("~/.keel"), m.path("~/work")
	m.Env = []string{
		"PATH=" + strings.Join([]string{programs, m.path("~/.toolchain/bin"), os.Getenv("PATH")}, ":"),
		"HOME=" + m.User, "KEEL_HOME=" + m.Home, "KEEL_TOKEN=" + harness.Token, "LANG=C.UTF-8", "HOST_VARIABLE=" + canary,
	}
	for name, value := range map[string]string{"http_proxy": m.internet.proxy, "https_proxy": m.internet.proxy, "no_proxy": "127.0.0.1,localhost"} {
		m.Env = append(m.Env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	m.Model = harness.Fake(t, fakemodel.Config{Script: m.script})
	m.put("~/.gitconfig", "[user]\nname = Ann\nemail = ann@example.test\n")
	m.put("~/.toolchain/bin/greet", "#!/bin/sh\necho hello\n")
	m.put("README", "hello\n")
	return m
}

// remove removes a tree, though Go's module cache is read-only.
func remove(tree string) {
	_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(tree)
}

// path expands a name in the home directory or the workspace.
func (m *machine) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return filepath.Join(m.User, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.Dir, name)
}

// put writes a file of the user's, and returns its path.
func (m *machine) put(name, text string) string {
	path := m.path(name)
	syscall.ForkLock.RLock() // A child of another test would hold it open, and it could not be run.
	defer syscall.ForkLock.RUnlock()
	m.Write(path, text)
	check(os.Chmod(path, 0o700))
	m.give(path)
	return path
}

// link makes a symbolic link in the workspace, and returns its path.
func (m *machine) link(target string) string {
	path := m.path("link-" + rand.Text())
	check(os.Symlink(target, path))
	return path
}

// give makes a path the user's, with the directories above it.
func (m *machine) give(path string) {
	for ; m.user == "user" && os.Geteuid() == 0 && strings.HasPrefix(path, m.top); path = filepath.Dir(path) {
		check(os.Lchown(path, nobody, nobody))
	}
}

// command returns a command that runs on the machine as its user, with no sandbox.
func (m *machine) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), filepath.Join(programs, "launch"), slices.Concat([]string{m.name, m.user}, args)...)
	cmd.Dir, cmd.Env = m.Dir, m.Env
	return cmd
}

// unconfined runs a shell command as the user would, and returns what it printed.
func (m *machine) unconfined(t *testing.T, command string) string {
	t.Helper()
	exit := harness.Start(t, m.command(t, must(exec.LookPath("bash")), "-c", command))()
	return exit.Stdout + exit.Stderr
}

// serve starts Keel with lines for its permissions, and checks that the host
// has put it in the intended tier.
func (m *machine) serve(t *testing.T, permissions ...string) {
	t.Helper()
	m.Configure("[permissions]\n" + strings.Join(permissions, "\n"))
	m.give(filepath.Join(m.Home, "config.toml"))
	m.server = m.ServeWith(m.command(t, filepath.Join(programs, "keel"), "serve", "--listen", "127.0.0.1:0"))

	checks := harness.Call[doctor.Checkup](m.server, "POST /api/doctor", nil).Checks
	m.sandbox = checks[slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Name == "sandbox" })]
	tier := "Landlock"
	if m.host == native && strings.HasSuffix(m.unconfined(t, "unshare -Urnm mount -t tmpfs none /tmp && echo yes"), "yes\n") {
		tier = "Namespaces"
	}
	inForce := m.sandbox.OK && strings.HasPrefix(m.sandbox.Detail, tier) && (!m.ubuntu || strings.Contains(m.sandbox.Detail, fmt.Sprint("ABI ", ubuntuABI)))
	if inForce == m.noLandlock {
		t.Fatalf("the doctor says: %+v", m.sandbox)
	}
}

func (m *machine) hasNamespaces() bool { return strings.HasPrefix(m.sandbox.Detail, "Namespaces") }

// secret is the value of the user's one named secret, DEPLOY_KEY.
const secret = "hunter2-0f9e8d7c6b5a"

func (m *machine) putSecret() {
	check(os.Chmod(m.put("~/.keel/secrets.toml", fmt.Sprintf("DEPLOY_KEY = %q\n", secret)), 0o600))
}
