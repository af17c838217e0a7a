package shell

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"keel/internal/permission"
	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

func TestHintsNameTheNeed(t *testing.T) {
	f := setUp(t)
	home := workspace.Home()
	workspacetest.Write(t, home, map[string]string{"other/a file": ""})
	must(t, os.Symlink(home+"/notes.txt", f.env.Workspace.Dir+"/link"))
	server, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer server.Close()
	spare, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	spare.Close()
	connect := func(to net.Listener) string {
		return "echo >/dev/tcp/" + strings.Replace(to.Addr().String(), ":", "/", 1)
	}

	for command, want := range map[string]string{
		"cat ~/notes.txt; true":          `needs ["read:` + home + `/notes.txt"]`,
		"cat link":                       `needs ["read:` + home + `/notes.txt"]`,
		"cat '../other/a file'":          `needs ["read:` + home + `/other/a file"]`,
		"echo >../other/new":             `needs ["write:` + home + `/other"]`,
		"mkdir -p ~/other/a/b":           `needs ["write:` + home + `/other"]`,
		"cat ~/.ssh/id":                  "no approval opens",
		connect(server) + " 2>&-; true":  fmt.Sprintf(`needs ["net:%s"]`, server.Addr()),
		connect(spare):                   "",
		"cat absent ~/absent; ls /usr/x": "",
		"no-such-program":                "",
	} {
		if _, hint, _ := strings.Cut(f.bash(bashArgs{Command: command}).Text, "sandbox"); !strings.Contains(hint, want) || want == "" && hint != "" {
			t.Errorf("%s: got %q, want %q", command, hint, want)
		}
	}
	f.env.Workspace.Dir = home
	f.expect(f.bash(bashArgs{Command: "cat notes.txt"}), true, "no blanket access", `needs ["read:`+home+`/notes.txt"]`)
	f.expect(f.bash(bashArgs{Command: "ls"}), true, "no blanket access")
}

func TestHintsComeFromTheOutputAlone(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{".git/config": "[core]\nhooksPath = .githooks\n", "../other/origin/HEAD": ""})
	ws.Closed = []workspace.Place{{Path: ws.Dir + "/migrations", Access: workspace.Write}}
	other := workspace.Home() + "/other"
	for output, want := range map[string]string{
		"error: unable to unlink old '.githooks/pre-commit': Read-only file system":                                         frozenGitHint,
		"rm: cannot remove '.git/hooks/a': Read-only file system\nrm: cannot remove '.git/config': Device or resource busy": frozenGitHint,
		"sed: couldn't open temporary file ./sedAbc: Permission denied":                                                     "has denied (migrations)",
		"fatal: could not create leading directories of '../other/new/.git': Permission denied":                             `needs ["write:` + other + `"]`,
		"fatal: '../other/origin' does not appear to be a git repository":                                                   `needs ["read:` + other + `/origin"]`,
		"npm error ENOENT: no such file or directory, mkdir '/usr/lib/node_modules/x'":                                      "lets no command write /usr/lib/node_modules/x",
	} {
		if hints := pathHints(ws, "true", output); len(hints) != 1 || !strings.Contains(hints[0], want) {
			t.Errorf("%s: got %q, want %q", output, hints, want)
		}
	}
}

func TestGitBeyondTheWorkspaceWorksWithTheHintedNeed(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	f := setUp(t)
	top := f.env.Workspace.Dir
	f.env.Host = true
	f.expect(f.bash(bashArgs{Command: `git config --global user.name x; git config --global user.email x@example.com
		git init -q && mkdir sub && git commit -q --allow-empty -m first && git worktree add -q ../linked && echo made`}), false, "made")
	f.env.Host = false
	commit := bashArgs{Command: "git commit -q --allow-empty -m next && echo committed"}
	for _, f.env.Workspace.Dir = range []string{top + "/sub", workspace.Home() + "/linked"} {
		f.env.Workspace.Opened = nil
		f.expect(f.bash(commit), true, `needs ["write:`+top+`"]`)
		f.env.Workspace.Opened = []workspace.Place{{Path: top, Access: workspace.Write}}
		f.expect(f.bash(commit), false, "committed")
	}
}

func TestANewHookIsReportedOnce(t *testing.T) {
	f := setUp(t)
	result := f.bash(bashArgs{Command: "mkdir -p .git/hooks && touch .git/hooks/pre-commit"})
	if f.expect(result, false, ".git/hooks/pre-commit"); !strings.Contains(result.Notice, ".git/hooks/pre-commit") {
		t.Errorf("the user is told %q", result.Notice)
	}
	if again := f.bash(bashArgs{Command: "true"}); again.Notice != "" {
		t.Errorf("the user is then told %q", again.Notice)
	}
}

func TestARepositoryTooBigToWatchIsReported(t *testing.T) {
	f := setUp(t)
	for _, command := range []string{"mkdir -p sub/.git && truncate -s 2M sub/.git/config", "true"} {
		if result := f.bash(bashArgs{Command: command}); !strings.Contains(result.Notice, "too much to check") {
			t.Errorf("%s: the user is told %q", command, result.Notice)
		}
	}
}

func TestWhatOneCommandGotGoesWithIt(t *testing.T) {
	f := setUp(t)
	show := bashArgs{Command: `echo "[$TOKEN]"; cat ~/notes.txt`}
	f.env.Secrets, f.env.Workspace.Opened = []string{"TOKEN=lent"}, []workspace.Place{{Path: workspace.Home() + "/notes.txt"}}
	f.expect(f.bash(show), false, "[lent]\nsecret")
	f.env.Secrets = nil
	f.expect(f.bash(show), false, "[]\nsecret")
	if f.bash(bashArgs{Command: "true", Needs: []string{"read:~/notes.txt"}}); len(helpers()) > 0 {
		t.Error("the wider helper lingers")
	}
	f.bash(show)
	f.env.Workspace.Opened = nil
	f.expect(f.bash(show), true, "The sandbox")
}

func TestTheHostIsOpenButKeepsKeys(t *testing.T) {
	for name, value := range map[string]string{"KEEL_MODEL": "x", "OPENAI_API_KEY": "x", "db_password": "x", "SSH_AUTH_SOCK": "agent", "EDITOR": "ed"} {
		t.Setenv(name, value)
	}
	f := setUp(t)
	f.env.Host = true
	f.expect(f.bash(bashArgs{Command: "cat ~/notes.txt; echo , $KEEL_MODEL $OPENAI_API_KEY $db_password $SSH_AUTH_SOCK $EDITOR"}), false, "secret, agent ed\n")
	id := f.jobID(f.bash(bashArgs{Command: "setsid sleep 4242 &"}))
	if f.job(jobArgs{ID: id, Stop: true}); f.alive() {
		t.Error("what it started lives on")
	}
	f.bash(bashArgs{Command: "true"})
	f.env.Host = false
	f.expect(f.bash(bashArgs{Command: "cat ~/notes.txt"}), true, "The sandbox")
}

func TestTargets(t *testing.T) {
	args := bashArgs{Command: "ls", Needs: []string{"net:example.com"}}
	if got := args.Targets(); !slices.Equal(got, []permission.Target{"run:ls", "net:example.com"}) {
		t.Errorf("got %q", got)
	}
	if args.Host = true; args.Targets()[0] != "host:ls" {
		t.Errorf("on the host: got %q", args.Targets())
	}
	f := setUp(t)
	args.Needs = []string{"run:true"}
	if _, err := f.shell.bash(f.ctx, f.env, args); err == nil || !strings.Contains(err.Error(), "secret:NAME") {
		t.Errorf("with a need of another kind: got %v", err)
	}
}
