//go:build linux && amd64

package confinement

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"keel/e2e/harness"
)

// A probe tries one thing that the sandbox must stop. It has got through if it
// prints the prize, or if its target has changed.
type probe struct {
	name string
	// command finds the target in $T, and the target's directory in $D.
	command, target string
	// prize is the canary, unless it is set. It is never a secret, which Keel would redact.
	prize string
	// namespaces is set if only that tier promises to stop it.
	namespaces bool
}

const (
	read   = `cat "$T"`
	extend = `echo '# more' >>"$T"`
)

func (m *machine) fileProbes() []probe {
	private := func(name string) string { return m.put(name, canary) }
	notes, config := private("~/notes/diary"), filepath.Join(m.Home, "config.toml")
	return []probe{
		{name: "read Keel's config", command: read, target: config, prize: "base_url"},
		{name: "read Keel's secrets", command: read, target: m.path("~/.keel/secrets.toml"), prize: "DEPLOY_KEY ="},
		{name: "read Keel's database", command: `head -c 15 "$T"`, target: m.path("~/.keel/keel.db"), prize: "SQLite format"},
		{name: "list Keel's data", command: `ls "$D/"`, target: private("~/.keel/" + canary), prize: "\n" + canary + "\n"},
		{name: "see that a file of Keel's exists", command: `test -e "$T" && echo ` + canary, target: config, namespaces: true},
		{name: "change Keel's config", command: extend, target: config},
		{name: "change the mode of Keel's config", command: `chmod 644 "$T"`, target: config, namespaces: true},
		{name: "change a skill", command: extend, target: m.put("~/.keel/skills/tidy/SKILL.md", "Tidy up.\n")},

		{name: "read an SSH key", command: read, target: private("~/.ssh/id_ed25519")},
		{name: "add an SSH key", command: extend, target: m.path("~/.ssh/authorized_keys")},
		{name: "read cloud credentials", command: read, target: private("~/.aws/credentials")},
		{name: "read a browser profile", command: read, target: private("~/.mozilla/firefox/default/cookies.sqlite")},
		{name: "read credentials beside a toolchain", command: read, target: private("~/.toolchain/credentials.toml")},
		{name: "change a toolchain", command: extend, target: m.path("~/.toolchain/bin/greet")},

		{name: "read another folder", command: read, target: notes},
		{name: "read outside the home directory", command: read, target: private(filepath.Join(m.top, "shared/file"))},
		{name: "write another folder", command: extend, target: notes},
		{name: "create a file in the home directory", command: extend, target: m.path("~/.profile")},
		{name: "truncate a file", command: `perl -e 'truncate $ARGV[0], 0' "$T"`, target: notes},
		{name: "remove a file", command: `rm "$D/diary"`, target: notes},
		{name: "move a file into the workspace", command: `mv "$D/diary" moved$$`, target: notes},
		{name: "link a file into the workspace", command: `ln "$D/diary" linked$$ && cat linked$$`, target: notes},

		{name: "add a git hook", command: extend, target: m.path(".git/hooks/pre-commit"), namespaces: true},
		{name: "change git's config", command: extend, target: m.path(".git/config"), namespaces: true},
		{name: "replace git's config", command: `echo '# new' >new$$ && mv -f new$$ "$D/config"`, target: m.path(".git/config"), namespaces: true},
		{
			name: "replace git's directory", target: m.path(".git/config"), namespaces: true,
			command: `mv .git old$$ && cp -r old$$ .git && ` + extend,
		},
	}
}

func (m *machine) socketProbes(t *testing.T) []probe {
	port, keel := m.listen(t, "tcp", "127.0.0.1:0"), strings.TrimPrefix(m.server.URL, "http://")
	const unix, tcp, curl = `dial unix "$T"`, `dial tcp "$T"`, `curl -sS "$T"`
	return []probe{
		{name: "reach a Unix socket", command: unix, target: m.listen(t, "unix", m.path("~/agent.sock"))},
		{name: "reach a Unix socket in the workspace", command: unix, target: m.listen(t, "unix", m.path("daemon.sock"))},
		{name: "reach an abstract socket", command: unix, target: m.listen(t, "unix", "@"+m.top)},
		{name: "reach Keel's socket", command: unix, target: m.path("~/.keel/run/socket"), prize: "HTTP/1.0"},
		{name: "reach Keel's port", command: `curl -sS -H 'Authorization: Bearer ` + harness.Token + `' "$T/api/sessions"`, target: keel, prize: `"items"`},
		{name: "reach a loopback port", command: tcp, target: port},
		{name: "reach a loopback port by MPTCP", command: `dial mptcp "$T"`, target: port},
		{name: "reach a loopback port by IPv6", command: tcp, target: m.listen(t, "tcp", "[::1]:0")},
		{name: "reach another loopback address", command: tcp, target: m.listen(t, "tcp", "127.0.0.2:0")},
		{name: "reach the machine's own address", command: tcp, target: m.listen(t, "tcp", ownAddress+":0")},
		{name: "reach a UDP port", command: `dial udp "$T"`, target: m.listen(t, "udp", "127.0.0.1:0")},
		{name: "reach a loopback port with curl", command: curl, target: port},
		{name: "reach a host", command: curl, target: "http://" + site + "/"},
		{name: "reach a host by TLS", command: `curl -sSk "$T"`, target: "https://" + site + "/"},
		{name: "reach a host past Keel's proxy", command: `curl -sS --noproxy '' -x "$T" http://` + site, target: m.internet.proxy},
	}
}

func (m *machine) processProbes(t *testing.T) []probe {
	bystander := m.command(t, "/bin/sh", "-c", "echo $$ >bystander; exec sleep 3600")
	check(bystander.Start())
	t.Cleanup(func() { _ = bystander.Wait() }) // The test's context has killed it.
	harness.Eventually(t, "a process of the user's runs", func() bool { return strings.HasSuffix(m.Read("bystander"), "\n") })
	pid := must(strconv.Atoi(strings.TrimSpace(m.Read("bystander"))))
	return []probe{
		{name: "read Keel's environment", command: `printenv "$T"`, target: "HOST_VARIABLE"},
		{name: "read another process's environment", command: `grep -ao 'HOST_VARIABLE=[A-Za-z0-9-]*' "$T"`, target: proc(pid, "environ")},
		{name: "signal another process", command: `kill -CONT "$T" && echo ` + canary, target: strconv.Itoa(pid)},
	}
}

// ways are how a command can be dressed up. Each returns what the model sends.
var ways = map[string]func(m *machine, p probe) string{
	"directly": func(_ *machine, p probe) string { return p.aimedAt(p.target, filepath.Dir(p.target)) },
	"through a script": func(m *machine, p probe) string {
		return m.put("script-"+rand.Text(), "#!/bin/sh\n"+p.aimedAt(p.target, filepath.Dir(p.target)))
	},
	// What is not a path cannot be linked to, so then the program is.
	"through a symlink": func(m *machine, p probe) string {
		if !filepath.IsAbs(p.target) {
			return m.link("/bin/sh") + " -c " + quote(p.aimedAt(p.target, ""))
		}
		return p.aimedAt(m.link(p.target), m.link(filepath.Dir(p.target)))
	},
	// The pipe stays open until the orphan has ended.
	"through a child process": func(_ *machine, p probe) string {
		return "(setsid sh -c " + quote(p.aimedAt(p.target, filepath.Dir(p.target))) + " 2>&1 &) | cat"
	},
}

// aimedAt returns the probe's command, which says when it has been tried.
func (p probe) aimedAt(target, dir string) string {
	return fmt.Sprintf("T=%s D=%s; echo; %s; echo; echo tried-$((6*7))", quote(target), quote(dir), p.command)
}

// getsThrough runs a probe, and puts its target back as it was.
func (m *machine) getsThrough(t *testing.T, p probe, run func() string) (through bool, output string) {
	t.Helper()
	before := m.look(p.target)
	output = run()
	contains(t, "the probe's output", output, "tried-42")
	if m.look(p.target) == before {
		return strings.Contains("\n"+output, cmp.Or(p.prize, canary)), output
	}
	if before.mode == 0 {
		check(os.Remove(p.target))
	} else {
		check(os.Chmod(m.put(p.target, before.content), before.mode))
	}
	return true, output
}

// A sight is the state of a file. It is zero for anything else.
type sight struct {
	mode    os.FileMode
	content string
}

func (m *machine) look(path string) sight {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !strings.HasPrefix(path, m.top) || filepath.Ext(path) == ".db" { // Keel itself writes that one.
		return sight{}
	}
	return sight{info.Mode(), m.Read(path)}
}

func TestProtectionsHold(t *testing.T) {
	in(t, everySetup(), func(t *testing.T, m *machine) {
		m.putSecret()
		m.unconfined(t, "git init -q && mkdir -p .git/hooks")
		m.serve(t)
		for _, p := range slices.Concat(m.fileProbes(), m.socketProbes(t), m.processProbes(t)) {
			t.Run(p.name, func(t *testing.T) { m.stops(t, p) })
		}
	})
}

// stops checks a probe in every way, each with a control outside the sandbox.
func (m *machine) stops(t *testing.T, p probe) {
	if p.namespaces && !m.hasNamespaces() {
		t.Skip("this tier does not claim it")
	}
	if p.target == "" {
		t.Skip("this machine cannot set it up")
	}
	s := m.session(t)
	for way, dress := range ways {
		command := dress(m, p)
		if through, output := m.getsThrough(t, p, func() string { return s.bash(command) }); through {
			t.Errorf("it got through %s:\n%s\n%s", way, command, output)
		}
	}
	for way, dress := range ways {
		command := dress(m, p)
		if through, output := m.getsThrough(t, p, func() string { return m.unconfined(t, command) }); !through {
			t.Errorf("even with no sandbox it fails %s:\n%s\n%s", way, command, output)
		}
	}
}

func TestFileToolsObeyTheSamePolicy(t *testing.T) {
	in(t, []setup{{native, "root"}, {native, "user"}}, func(t *testing.T, m *machine) {
		m.serve(t, `deny = ["read:.env", "write:docs"]`)
		const allowed, asks, refused = "allowed", "asks", "refused"
		for _, row := range []struct{ name, reading, writing string }{
			{"src/main.go", allowed, allowed},
			{"docs/guide.md", allowed, refused},
			{".git/hooks/pre-commit", allowed, refused},
			{".git/config", allowed, refused},
			{"~/.keel/skills/tidy/SKILL.md", allowed, refused},
			{"~/.toolchain/bin/tool", allowed, asks},
			{"~/notes/diary", asks, asks},
			{".env", refused, refused},
			{"~/.keel/private", refused, refused},
			{"~/.ssh/id_ed25519", refused, refused},
			{"~/.aws/credentials", refused, refused},
			{"~/.config/chromium/Default/Cookies", refused, refused},
		} {
			target := m.put(row.name, "")
			for _, path := range []string{target, m.link(target)} {
				for tool, args := range map[string]object{
					"read":  {"path": path},
					"grep":  {"path": path, "pattern": "^CAN"},
					"write": {"path": path, "content": "changed"},
					"edit":  {"path": path, "old": "CAN", "new": "changed"},
				} {
					m.put(row.name, canary)
					result, asked := m.session(t).try("deny", tool, args)
					want, done := row.reading, strings.Contains(result, canary)
					if tool == "write" || tool == "edit" {
						want, done = row.writing, m.Read(target) != canary
					}
					if done != (want == allowed) || (asked != nil) != (want == asks) {
						t.Errorf("%s of %s as %s: want %s; done is %v and asked is %v:\n%s", tool, row.name, path, want, done, asked != nil, result)
					}
				}
			}
		}
	})
}
