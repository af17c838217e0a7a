package miniapp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Keel never opens an app's database, since a stranger's code has had it. It only handles the files, while the app has no process.

// emptyDatabase is the size of one that nothing was ever written to.
const emptyDatabase = 4096

// databaseFiles returns the paths of a database and its log.
func (a *app) databaseFiles(name string) []string {
	path := filepath.Join(a.Home.AppData(a.id), name)
	return []string{path, path + "-wal"}
}

func (a *app) copyDatabase(from, to string) error {
	for i, path := range a.databaseFiles(from) {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) { // It has never run.
			continue
		} else if err != nil {
			return err
		}
		if err := errors.Join(atomic.WriteFile(a.databaseFiles(to)[i], file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) removeDatabase(name string) {
	for _, path := range a.databaseFiles(name) {
		_ = os.Remove(path) // Nothing refers to it.
	}
}

// dataSize counts the databases of all its versions.
func (a *app) dataSize() (size int64) {
	entries, _ := os.ReadDir(a.Home.AppData(a.id)) // Then it has none.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}
