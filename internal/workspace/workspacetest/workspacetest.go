// Package workspacetest lays out a home directory and a workspace for a test.
package workspacetest

import (
	"os"
	"path/filepath"
	"testing"

	"keel/internal/workspace"
)

// New sets HOME to a temporary directory, and returns a workspace whose Dir is
// ~/project and whose Data is ~/.keel. Dir holds the given files.
func New(t testing.TB, files map[string]string) workspace.Workspace {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	data := filepath.Join(home, ".keel")
	ws := workspace.Workspace{
		Dir:     filepath.Join(home, "project"),
		Files:   filepath.Join(data, "files", "one"),
		Scratch: filepath.Join(data, "scratch", "one"),
		Data:    data,
	}
	Must(t, os.Mkdir(ws.Dir, 0o755))
	Write(t, home, map[string]string{".keel/config.toml": "secret", ".ssh/id": "secret", "notes.txt": "secret"})
	Write(t, ws.Dir, files)
	return ws
}

// Write puts files under dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Read returns a file under dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	Must(t, err)
	return string(content)
}

// Must ends a test whose set-up has failed.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
