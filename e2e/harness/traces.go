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

// ProcessesIn counts the live processes that work in dir and whose command holds a word.
func ProcessesIn(dir, word string) (n int) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		cwd, _ := os.Readlink(process + "/cwd")
		command, _ := os.ReadFile(process + "/cmdline")
		// Keel works there too, and the path of its binary has random digits.
		if cwd == dir && strings.Contains(strings.TrimPrefix(string(command), Binary()), word) {
			n++
		}
	}
	return n
}
