//go:build unix

package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

func linked(t *testing.T) workspace.Workspace {
	ws := workspacetest.New(t, map[string]string{"top": "", "a/b/file": "", "~": ""})
	for name, target := range map[string]string{
		"deep": "a/b", "chain": "deep/", "absolute": ws.Dir + "/a", "dangling": "a/later",
		"out": "..", "dangling-out": "../later", "loop": "loop",
	} {
		must(t, os.Symlink(target, filepath.Join(ws.Dir, name)))
	}
	return ws
}

func TestAPathMeansWhatItDoesToBash(t *testing.T) {
	for _, path := range []string{
		"top", "./a//b/./file", "new", "~/project/new", "./~", "~no-such-user", "deep/../new", "chain/../../top",
		"absolute/b/file", "dangling", "out/project/top", "../project/a/../new",
		"$TMPDIR/new", "${TMPDIR}/new", "${TMPDIR}new", "$TMPDIR.old", "$HOME/project/new", "${HOME}/project/top",
	} {
		t.Run(path, func(t *testing.T) {
			ws := linked(t)
			abs, err := ws.Resolve(path, workspace.Write)
			must(t, err)
			bash := exec.Command("bash", "-c", "printf here >"+path)
			bash.Dir, bash.Env = ws.Dir, append(os.Environ(), "TMPDIR="+ws.Temp())
			must(t, os.MkdirAll(ws.Temp(), 0o700))
			must(t, bash.Run())
			if target, _ := filepath.EvalSymlinks(abs); target != abs || workspacetest.Read(t, abs, "") != "here" {
				t.Errorf("resolved to %s, which is not the file that bash wrote", abs)
			}
			if again, err := ws.Resolve(ws.Show(abs), workspace.Write); again != abs {
				t.Errorf("%s is shown as %s, which resolves to %s (%v)", abs, ws.Show(abs), again, err)
			}
		})
	}
}

func TestANameThatLooksLikeAVariableIsShownResolvably(t *testing.T) {
	ws := linked(t)
	for name, want := range map[string]string{
		"$TMPDIR/x": "./$TMPDIR/x", "${HOME}": "./${HOME}", "$HOME.txt": "./$HOME.txt",
		"$HOMEWORK": "$HOMEWORK", "${HOME": "${HOME", "$id.tsx": "$id.tsx", "a/$HOME": "a/$HOME",
	} {
		abs := filepath.Join(ws.Dir, name)
		if again, err := ws.Resolve(ws.Show(abs), workspace.Write); ws.Show(abs) != want || again != abs {
			t.Errorf("%s is shown as %s, which resolves to %s (%v)", name, ws.Show(abs), again, err)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	ws := linked(t)
	for path, want := range map[string]error{
		"~": workspace.ErrOutside, "..": workspace.ErrOutside, "~/.keel/config.toml": workspace.ErrOutside,
		"out/notes.txt": workspace.ErrOutside, "dangling-out": workspace.ErrOutside, "../project2": workspace.ErrOutside,
		"~/.keel/files/two/x": workspace.ErrOutside, "../notes.txt/x": workspace.ErrOutside, "../absent/../project": workspace.ErrOutside,
		"loop": syscall.ELOOP, "top/x": syscall.ENOTDIR, "top/": syscall.ENOTDIR, "absent/../top": fs.ErrNotExist, "a\x00b": syscall.EINVAL,
	} {
		if _, err := ws.Resolve(path, workspace.Read); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", path, err, want)
		}
	}
	saved := filepath.Join(ws.Files, "result.txt")
	if _, err := ws.Resolve(saved, workspace.Read); err != nil {
		t.Errorf("reading a saved result: %v", err)
	}
	if _, err := ws.Resolve(saved, workspace.Write); !errors.Is(err, workspace.ErrOutside) || !strings.Contains(err.Error(), ws.Dir) {
		t.Errorf("writing a saved result: got %v, want a refusal that names what is allowed", err)
	}
}

func TestADirThatIsTooWideIsClosed(t *testing.T) {
	ws := workspacetest.New(t, nil)
	home := workspace.Home()
	for _, c := range []struct{ dir, data, why string }{
		{home, ws.Data, "home directory"},
		{"/", ws.Data, "home directory"},
		{ws.Dir, ws.Dir + "/.keel", "KEEL_HOME"},
		{ws.Data, ws.Data, "KEEL_HOME"},
		{ws.Data + "/logs", ws.Data, "its own data"},
		{home + "/.ssh", ws.Data, "your keys"},
		{ws.Data + "/workspace", ws.Data, ""},
		{ws.Data + "/workspace/sub", ws.Data, ""},
	} {
		ws := workspace.Workspace{Dir: c.dir, Data: c.data, Files: ws.Files, Scratch: ws.Scratch}
		_, err := ws.Resolve("x", workspace.Read)
		if c.why == "" && err != nil || c.why != "" && (!errors.Is(err, workspace.ErrOutside) || !strings.Contains(ws.Check().Error(), c.why)) {
			t.Errorf("in %s: got %v, want %q", c.dir, err, c.why)
		}
		if err := ws.WriteFile(filepath.Join(ws.Scratch, "x"), nil); err != nil {
			t.Errorf("in %s, Scratch is closed too: %v", c.dir, err)
		}
	}
}

func TestOnlyRegularFilesOpen(t *testing.T) {
	ws := linked(t)
	must(t, syscall.Mkfifo(filepath.Join(ws.Dir, "pipe"), 0o600))
	for path, want := range map[string]error{"pipe": workspace.ErrSpecial, "a": workspace.ErrDirectory, "": workspace.ErrDirectory} {
		if _, err := ws.Open(path); !errors.Is(err, want) {
			t.Errorf("opening %q: got %v, want %v", path, err, want)
		}
		if err := ws.WriteFile(path, nil); !errors.Is(err, want) {
			t.Errorf("writing %q: got %v, want %v", path, err, want)
		}
	}
	if _, err := ws.OpenDir("pipe"); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("opening a pipe as a directory: got %v", err)
	}
}

func TestUnreadableIsNotAbsent(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root reads everything")
	}
	ws := linked(t)
	must(t, os.Chmod(filepath.Join(ws.Dir, "a"), 0))
	defer os.Chmod(filepath.Join(ws.Dir, "a"), 0o755) //nolint:errcheck // Removing the directory reports it.
	if _, err := ws.Open("a/b/file"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
}

func TestASwappedLinkNeverLeadsToWhatIsClosed(t *testing.T) {
	for _, target := range []string{"..", "denied"} {
		t.Run(target, func(t *testing.T) { raceALink(t, target) })
	}
}

func raceALink(t *testing.T, target string) {
	ws := workspacetest.New(t, map[string]string{"real/notes.txt": "public", "denied/notes.txt": "secret"})
	at := func(name string) string { return filepath.Join(ws.Dir, name) }
	ws.Closed = []workspace.Place{{Path: at("denied")}}
	must(t, os.Symlink(target, at("link")))
	swapped := make(chan error)
	go func() {
		var err error
		for i := 0; i < 5000 && err == nil; i++ {
			name := at([]string{"real", "link"}[i%2])
			err = errors.Join(os.Rename(name, at("dir")), os.Rename(at("dir"), name))
		}
		swapped <- err
	}()
	for {
		select {
		case err := <-swapped:
			must(t, err)
			return
		default:
		}
		if file, err := ws.Open("dir/notes.txt"); err == nil {
			content := make([]byte, len("public"))
			if _, err := file.Read(content); err != nil || string(content) != "public" {
				t.Errorf("read %q (%v)", content, err)
			}
			file.Close()
		}
	}
}

func TestAFileThatIsBeingSavedCanAlwaysBeRead(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"f": "saved"})
	saved := make(chan error)
	go func() {
		var err error
		for i := 0; i < 2000 && err == nil; i++ {
			err = errors.Join(os.WriteFile(ws.Dir+"/draft", []byte("saved"), 0o600), os.Rename(ws.Dir+"/draft", ws.Dir+"/f"))
		}
		saved <- err
	}()
	for {
		select {
		case err := <-saved:
			must(t, err)
			return
		default:
		}
		if content, err := ws.Load("f"); string(content) != "saved" {
			t.Errorf("read %q (%v)", content, err)
		}
	}
}

func TestWriteFile(t *testing.T) {
	ws := linked(t)
	must(t, os.Chmod(filepath.Join(ws.Dir, "top"), 0o777))
	for path, lands := range map[string]string{"top": "top", "x/y/z": "x/y/z", "dangling": "a/later"} {
		must(t, ws.WriteFile(path, []byte(path)))
		if got := workspacetest.Read(t, ws.Dir, lands); got != path {
			t.Errorf("%s holds %q, want %q", lands, got, path)
		}
	}
	if info, _ := os.Stat(filepath.Join(ws.Dir, "top")); info.Mode() != 0o777 {
		t.Errorf("the mode became %v", info.Mode())
	}
	must(t, os.Chmod(filepath.Join(ws.Dir, "top"), 0o444))
	if err := ws.WriteFile("top", nil); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("writing a read-only file: got %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(ws.Dir, ".keel-*")); len(left) > 0 {
		t.Errorf("left behind %v", left)
	}
}
