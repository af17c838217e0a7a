//go:build linux && amd64

// Package confinement tests the sandbox from outside the built binary: on each
// kind of host, as root and as an ordinary user. Every file, process and server
// that a command tries to reach is one that the test has set up.
package confinement

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
)

var full = flag.Bool("full", false, "run every test on every host and as both users, with the slowest commands too")

// programs is a directory that any user can run things from.
var programs string

// TestMain is also the programs that tests run, which it tells apart by name.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "launch":
		os.Exit(launch(os.Args[1:]))
	case "dial":
		os.Exit(dial(os.Args[1], os.Args[2]))
	case "offline":
		furnish(os.Args[1:])
	case "tests":
	default:
		flag.Parse()
		goOffline()
	}
	programs = must(filepath.EvalSymlinks(must(os.MkdirTemp("", "keel-programs"))))
	defer os.RemoveAll(programs)
	harness.Main(m)
}

// install fills programs. The originals are in directories that only their owner can enter.
var install = sync.OnceFunc(func() {
	check(os.Chmod(programs, 0o755))
	check(os.WriteFile(filepath.Join(programs, "keel"), must(os.ReadFile(harness.Binary())), 0o755))
	check(os.WriteFile(filepath.Join(programs, "launch"), must(os.ReadFile("/proc/self/exe")), 0o755))
	check(os.Link(filepath.Join(programs, "launch"), filepath.Join(programs, "dial")))
})

// A setup is a host, and who runs Keel there: "root" or "user".
type setup struct {
	host
	user string
}

// typical has one setup of each tier. Without -full, most tests run only there.
var typical = []setup{{native, "user"}, {dockerOnUbuntu, "user"}}

func everySetup() (all []setup) {
	for _, h := range []host{native, docker, ubuntu, dockerOnUbuntu} {
		all = append(all, setup{h, "root"}, setup{h, "user"})
	}
	return all
}

// inEachTier runs a test in the typical setups, or with -full in all.
func inEachTier(t *testing.T, test func(*testing.T, *machine)) {
	if *full {
		in(t, everySetup(), test)
	} else {
		in(t, typical, test)
	}
}

func in(t *testing.T, setups []setup, test func(*testing.T, *machine)) {
	t.Parallel()
	for _, s := range setups {
		t.Run(s.name+","+s.user, func(t *testing.T) {
			t.Parallel()
			if s.user == "root" && os.Geteuid() != 0 {
				t.Skip("the tests do not run as root")
			}
			test(t, newMachine(t, s))
		})
	}
}

type object = harness.Object

func contains(t *testing.T, what, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.2000s", what, want, got)
		}
	}
}

func lacks(t *testing.T, what, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("%s holds %q:\n%.2000s", what, text, got)
		}
	}
}

// quote makes one word for the shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func proc(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// check and must are for setting up, where nothing is expected to fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
