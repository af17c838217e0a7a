package workspace

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Lodge puts a file that came with a message where the session can read it and cannot change it, and returns its path.
// The hash is that of the data, and the name has no directory.
func (w Workspace) Lodge(hash, name string, data []byte) (path string, err error) {
	path = filepath.Join(w.Files, hash[:12], name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(path, bytes.NewReader(data))
}
