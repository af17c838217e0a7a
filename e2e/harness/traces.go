package harness

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/store/pgtest"
)

// Traces returns the files in the data directory that hold a text, in any case.
func (k *Keel) Traces(text string) (names []string) {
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
	if k.Database != "" && strings.Contains(strings.ToLower(pgtest.Query(k.t, k.Database, `SELECT database_to_xml(FALSE, FALSE, '')`)[0]), strings.ToLower(text)) {
		names = append(names, "keel.db") // Its rows stand in for that.
	}
	return names
}
