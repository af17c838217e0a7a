package sandbox

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

// refuses runs commands that must all fail.
func refuses(t *testing.T, h *Helper, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if output, code := run(t, h, line); code == 0 {
			t.Errorf("%s succeeded: %q", line, output)
		}
	}
}

func TestClosedPathsHoldInsideTheWorkspace(t *testing.T) {
	for name, closed := range map[string][]string{"all exist": {"a/hidden", "a/vault", "b/frozen"}, "one is missing": {"a/hidden", "a/vault", "b/frozen", "c/later"}} {
		t.Run(name, func(t *testing.T) {
			inEachTier(t, func(t *testing.T, in tier) {
				ws := workspacetest.New(t, map[string]string{"a/hidden": "secret", "a/vault/key": "secret", "b/frozen": "kept\n", "c/file": "", "open/file": ""})
				for _, path := range closed {
					access := workspace.Write
					if path[0] == 'a' {
						access = workspace.Read
					}
					ws.Closed = append(ws.Closed, workspace.Place{Path: ws.Dir + "/" + path, Access: access})
				}
				h := started(t, ws, in)
				refuses(t, h, "cat a/hidden", "ls a/vault", "cat a/vault/key", "ln a/hidden open/link", "mv a open/", "mv b z", "echo >b/frozen", "rm b/frozen")
				if len(closed) > 3 {
					refuses(t, h, "echo >c/later")
				} else if in.Namespaces {
					expect(t, h, map[string]string{"touch new a/new b/new && ls b": "frozen\nnew"})
				}
				expect(t, h, map[string]string{"cp b/frozen open/copy && cat open/copy": "kept"})

				must(t, os.Rename(ws.Dir+"/open/copy", ws.Dir+"/a/hidden"))
				if h.Serves(ws, false) {
					t.Error("the helper serves on, though a hidden file was replaced")
				}
			})
		})
	}
}

func TestTheHomeDirectoryStaysClosedToItsOwnSession(t *testing.T) {
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, map[string]string{"file": "opened\n"})
		ws.Dir, ws.Opened = workspace.Home(), []workspace.Place{{Path: ws.Dir, Access: workspace.Read}}
		h := started(t, ws, in)
		refuses(t, h, "ls", "cat notes.txt", "touch new", "touch project/new")
		expect(t, h, map[string]string{"pwd": ws.Dir, "cat project/file": "opened"})
	})
}

func TestNamespacesShowOnlyThePolicy(t *testing.T) {
	need(t, "python3")
	ws := workspacetest.New(t, nil)
	h := started(t, ws, tier{landlockABI(), true})
	refuses(t, h, "stat ~/notes.txt", "chmod 777 ~/notes.txt", "chmod 700 "+ws.Files, "chmod 666 /proc/self/fd/0", "umount /tmp")
	expect(t, h, map[string]string{
		"echo private >/tmp/file && cat $TMPDIR/file": "private",
		"set -- /proc/[0-9]*; echo $#":                "2", // The helper and the shell.
		`python3 -c 'import multiprocessing as m, os; os.openpty(); print(m.Pool(2).map(abs, [-1]))'`: "[1]",
	})
}

func TestNamespacesFreezeWhatSteersGit(t *testing.T) {
	ws := repository(t, map[string]string{
		".gitconfig":                          "[user]\nname = x\nemail = x@example.com\n",
		"project/.git/config":                 "[core]\nhooksPath = .githooks\n[include]\npath = ../shared\n",
		"project/.git/modules/lib/sub/config": "[core]\nworktree = ../../../../lib/sub\n",
		"project/lib/sub/.git":                "gitdir: ../../.git/modules/lib/sub\n",
		"project/.githooks/README":            "", "project/shared": "",
	})
	h := started(t, ws, tier{landlockABI(), true})
	refuses(t, h, "git config core.fsmonitor x", "touch .git/hooks/pre-commit", "mv .git old", "mv .git/hooks .git/old", "echo >shared", "touch .githooks/pre-commit",
		"echo >.git/modules/lib/sub/config", "mv .git/modules .git/old", "echo >lib/sub/.git", "mv lib old")
	expect(t, h, map[string]string{"git add code && git commit -qm done && git log --format=%s": "done"})

	run(t, h, "echo ../other >.git/commondir")
	if h.SetAside(); workspacetest.Read(t, ws.Dir, ".git/commondir.refused") == "" || workspace.Unlinked(ws.Dir+"/.git/commondir") {
		t.Error("a new commondir stays in force")
	}
}

func TestAPlantedCommondirThawsNothing(t *testing.T) {
	ws := repository(t, map[string]string{"project/.git/config": "", "project/.git/commondir": "../other\n", "project/other/config": ""})
	refuses(t, started(t, ws, tier{landlockABI(), true}), "touch .git/hooks/pre-commit", "echo >>.git/config", "echo >>other/config")
}

func TestAWorkspaceCannotLowerItsTier(t *testing.T) {
	if !best().Namespaces {
		t.Skip("this machine has no namespaces")
	}
	long, big := repository(t, nil), repository(t, map[string]string{"project/.git/config": strings.Repeat("\n", 2<<20)})
	// This path is too long to mount, once the new root's name stands before it.
	dir := long.Dir + "/.git/modules"
	for len(dir) < 3850 {
		dir += "/" + strings.Repeat("d", 200)
	}
	workspacetest.Write(t, dir, map[string]string{strings.Repeat("e", 4085-len(dir)) + "/config": ""})
	for want, ws := range map[string]workspace.Workspace{"file name too long": long, "too many parts": big} {
		namespacesWork.Store(false) // As when Keel has just started.
		h, err := Start(ws, new(Network))
		if h.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}

func TestAFolderAboveAClosedPathCannotMove(t *testing.T) {
	inEachTier(t, func(t *testing.T, in tier) {
		for name, access := range map[string]workspace.Access{".env": workspace.Read, "kept": workspace.Write, "absent": workspace.Write} {
			ws := workspacetest.New(t, map[string]string{"app/config/.env": "secret", "app/config/kept": ""})
			ws.Closed = []workspace.Place{{Path: ws.Dir + "/app/config/" + name, Access: access}}
			refuses(t, started(t, ws, in), "mv app/config app/other", "mv app other")
		}
	})
}

func TestALinkLeftOnPathOpensNothing(t *testing.T) {
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, map[string]string{"venv/bin/x": "", "../.local/share/app": "secret"})
		home := workspace.Home()
		must(t, os.Symlink(ws.Dir, home+"/alias"))
		must(t, os.Symlink(home+"/.local/share", ws.Dir+"/venv/share"))
		t.Setenv("PATH", os.Getenv("PATH")+":"+home+"/alias/venv/bin")
		h := started(t, ws, in)
		refuses(t, h, "cat ~/.local/share/app")
		expect(t, h, map[string]string{"ls ~/alias/venv/bin": "x"})
	})
}

func TestModesAndTimesChangeOnlyInside(t *testing.T) {
	need(t, "python3")
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, map[string]string{"dir/file": ""})
		workspacetest.Write(t, ws.Files, map[string]string{"result": ""})
		h := started(t, ws, in)
		readable := `python3 -c 'import os; f = os.open("` + ws.Files + `/result", 0); `
		refuses(t, h, "chmod 600 ~/notes.txt", "touch -c -d 2001-01-01 "+ws.Files+"/result", "ln -s ~/notes.txt link && chmod 600 link", "chmod 666 /dev/null",
			readable+`os.fchmod(f, 0o600)'`, readable+`os.utime(f)'`, readable+`os.chmod(f"/proc/self/fd/{f}", 0o600)'`, readable+`os.setxattr(f, "user.x", b"")'`)
		expect(t, h, map[string]string{
			"chmod -R 750 dir && touch -d @86400 dir/file && cp -a dir copy && stat -c '%a %Y' copy/file":                   "750 86400",
			"ln -s nowhere loose && touch -h -d @7 loose && tar c loose dir | tar x -C $TMPDIR && stat -c %Y $TMPDIR/loose": "7",
			"touch y && chmod 751 /dev/fd/99 99<y && chmod 750 /dev/fd/9/y 9<. && stat -c %a y":                             "750",
			`touch x && python3 -c 'import os; os.chmod("x", 0o711)' && stat -c %a x`:                                       "711",
		})
	})
}

func TestNoLinkLeadsToKeelsDescriptors(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"keels": ""})
	file, err := os.Open(ws.Dir + "/keels")
	must(t, err)
	defer file.Close()
	name := fmt.Sprint("/dev/fd/", file.Fd())
	refuses(t, started(t, ws, tier{landlockABI(), false}), fmt.Sprintf("touch own && ln -s %s link && chmod 751 link %d<own", name, file.Fd()))
}
