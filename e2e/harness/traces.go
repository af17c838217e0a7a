package harness

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Traces returns the files in the data directory that hold a text, in any case.
func (k *Keel) Traces(text string) (names []string) {
	OneMachine(k.t)
	k.t.Helper()
	err := filepath.WalkDir(k.Home, func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		if bytes.Contains(bytes.ToLower(data), bytes.ToLower([]byte(text))) {
			names = append(names, path[len(k.Home)+1:])
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	if err != nil {
		k.t.Fatal(err)
	}
	return names
}
