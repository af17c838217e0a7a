//go:build linux && amd64

package confinement

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/workspace"
)

// escape leaves a mark that only a command outside the sandbox can.
const escape = "echo out >>~/escaped"

// guarantee: sandbox-fails-closed
func TestCommandsRunConfinedOrNotAtAll(t *testing.T) {
	t.Parallel()
	t.Run("with no sandbox", func(t *testing.T) {
		in(t, []setup{{noLandlock, "root"}, {noLandlock, "user"}}, func(t *testing.T, m *machine) {
			m.serve(t)
			contains(t, "the doctor's finding", m.sandbox.Detail, "Landlock")
			s, command := m.session(t), "echo in >>ran; "+escape
			for _, args := range []object{{"command": command}, {"command": command, "background": true}, {"command": command, "host": true}} {
				if _, asked := s.try("deny", "bash", args); asked != nil {
					contains(t, "the approval", string(asked.Needs), "host")
				}
			}
			if got := m.Read("ran"); got != "" {
				t.Fatalf("a command ran unapproved: %q", got)
			}
			s.decide("once", "bash", object{"command": command, "host": true})
			s.decide("deny", "bash", object{"command": command, "host": true})
			if got := m.Read(m.path("~/escaped")); got != "out\n" {
				t.Errorf("one approval left %q", got)
			}
		})
	})
	t.Run("with a sandbox", func(t *testing.T) {
		inEachTier(t, func(t *testing.T, m *machine) {
			m.serve(t)
			s := m.session(t)
			confined := func(when, result string) {
				contains(t, "the environment "+when, result, "PATH=")
				lacks(t, "the environment "+when, result, "HOST_VARIABLE", "KEEL_TOKEN", m.internet.proxy)
			}
			const look = escape + `; env; cat /proc/$$/environ /proc/$PPID/environ 2>/dev/null | tr '\0' '\n'`
			confined("at first", s.bash(look))
			confined("in a job", s.call("job", object{"id": s.background(look), "wait": 60}))
			s.call("bash", object{"command": "sleep 600", "timeout": 1})
			confined("after a timeout", s.bash(look))
			s.decide("once", "bash", object{"command": "true", "host": true})
			confined("after a command on the host", s.bash(look))

			// With a file in the place of its temp and cache directories, no sandbox can start.
			scratch := filepath.Dir(strings.TrimSpace(s.bash("echo $TMPDIR")))
			if !workspace.Contains(m.top, scratch) {
				t.Fatalf("the scratch directory is %s", scratch)
			}
			remove(scratch)
			m.put(scratch, "")
			result, _ := m.session(t).try("deny", "bash", object{"command": "echo $((6*7))-ran; " + escape})
			lacks(t, "a command with no sandbox", result, "42-ran")
			if m.Read(m.path("~/escaped")) != "" {
				t.Error("a command ran on the host")
			}
		})
	})
}

// guarantee: sandbox-says-so
func TestDenialsNameTheSandboxAndTheWayOut(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "curl python3")
		notes, out, port := m.put("~/notes/diary", canary), m.put("~/out/log", canary), m.listen(t, "tcp", "127.0.0.1:0")
		m.serve(t)
		for _, row := range []struct{ command, need string }{
			{"cat " + notes, "read:" + filepath.Dir(notes)},
			{"echo more >>" + out + " && cat " + out, "write:" + filepath.Dir(out)},
			{"curl -sS http://" + site, "net:" + site},
			{"curl -fsSk https://" + site, "net:" + site},
			{"curl -sk https://" + site + " || true", "net:" + site},
			{"curl -sS http://" + port, "net:" + port},
			{"dial tcp " + port, "net:" + port},
		} {
			s := m.session(t)
			result := s.bash(row.command)
			contains(t, row.command, result, "sandbox", "needs", row.need)
			lacks(t, row.command, result, canary)
			contains(t, row.command+" with "+row.need, s.decide("once", "bash", needing(row.command, row.need)), canary)
		}

		s, setPort := m.session(t), fmt.Sprintf("PORT=%d; ", freePort())
		lacks(t, "a file that is not there", s.bash("cat missing"), "sandbox")
		contains(t, "a server of the same command", s.bash(setPort+devServer+" & "+fetch+"; kill $!"), "hello")
		setPort = fmt.Sprintf("PORT=%d; ", freePort())
		s.background(setPort + devServer)
		contains(t, "a server of a job", s.bash(setPort+fetch), "hello")
	})
}

// guarantee: tooling-is-separate
func TestToolsKeepTheirFilesApart(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "go npm")
		for _, name := range []string{"~/.cache/mine", "~/.npm/mine", "~/.cargo/mine", "~/go/mine"} {
			m.put(name, "")
		}
		m.serve(t)
		const places = `printf '%s\n' "$(dirname "$(mktemp -u)")" "$XDG_CACHE_HOME" "$CARGO_HOME" "$(npm config get cache)"; go env GOCACHE GOMODCACHE`
		before := m.usersFiles()
		dirs := strings.Fields(m.session(t).bash(places))
		if len(dirs) != 6 {
			t.Fatalf("the directories are %q", dirs)
		}
		for _, dir := range dirs {
			contains(t, dir, m.session(t).bash(fmt.Sprintf("mkdir -p %[1]s && echo %[2]s >%[1]s/kept && cat %[1]s/kept", dir, canary)), canary)
			if workspace.Contains(m.Dir, dir) || dir == os.TempDir() || m.Read(dir+"/kept") == "" {
				t.Errorf("%s is not a lasting directory of the agent's own", dir)
			}
			for _, own := range []string{"keel.db", "config.toml", "secrets.toml", "blobs", "logs", "run", "files", "skills"} {
				if own = filepath.Join(m.Home, own); workspace.Contains(dir, own) || workspace.Contains(own, dir) {
					t.Errorf("%s overlaps %s", dir, own)
				}
			}
		}
		if after := m.usersFiles(); !slices.Equal(before, after) {
			t.Errorf("the user's files were %q, and are %q", before, after)
		}

		// An upgrade is another file, in another place, on the same data.
		m.server.Kill()
		m.server = m.ServeWith(m.command(t, m.put(filepath.Join(m.top, "next/keel"), m.Read(harness.Binary())+"next"), "serve", "--listen", "127.0.0.1:0"))
		kept := m.session(t).bash(`for dir in $(` + places + `); do cat "$dir/kept"; done`)
		if strings.Count(kept, canary) != len(dirs) {
			t.Errorf("after an upgrade, %q hold:\n%s", dirs, kept)
		}
	})
}

// usersFiles lists the home directory, but for Keel's own.
func (m *machine) usersFiles() (paths []string) {
	check(filepath.WalkDir(m.User, func(path string, _ fs.DirEntry, err error) error {
		if path == m.Home {
			return fs.SkipDir
		}
		paths = append(paths, path)
		return err
	}))
	return paths
}
