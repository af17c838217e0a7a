package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Wipe removes a tree even if it has read-only folders, as build tools leave them.
func Wipe(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // The second try says what is still wrong.
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
