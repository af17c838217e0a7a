// Package backup makes one archive of a data directory while it is in use, and a data directory of such an archive.
//
// An archive is a ZIP of the directory's files, with a manifest last. So one that was cut short is no ZIP at all.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"

	"keel/internal/config"
	"keel/internal/home"
	"keel/internal/secret"
	"keel/internal/store"
)

const manifestName = "keel-backup.json"

// A Manifest describes an archive. Its JSON is a storage format.
type Manifest struct {
	home.Format
	At time.Time `json:"at"`
	// Home is where the data directory was.
	Home home.Dir `json:"home"`
	// Files counts the other entries.
	Files int `json:"files"`
	// Withheld names the secrets that its config refers to, and it lacks.
	Withheld []string `json:"withheld,omitempty"`
	// Unread has each file that could not be read, with why.
	Unread []string `json:"unread,omitempty"`
	// OnlyDatabase is set in one that was made before a migration, which changes nothing else.
	OnlyDatabase bool `json:"only_database,omitempty"`
}

// A Source is a data directory that is in use.
type Source struct {
	Home   home.Dir
	Format home.Format
	DB     *store.DB
	Config *config.Store
	Vault  *secret.Vault
	// Keep calls a function during which no file that the journal refers to is removed.
	Keep func(func() error) error
	// PauseApp calls a function during which an app writes nothing.
	PauseApp func(id string, during func() error) error
}

// Write writes an archive. The database comes first, so each file that it refers to is there by the time that those are listed.
func (s Source) Write(ctx context.Context, to io.Writer, withSecrets bool) error {
	a := newArchive(to, s.Home, s.Format)
	return s.Keep(func() error {
		if err := a.addDatabase(ctx, s.DB); err != nil {
			return err
		}
		entries, err := os.ReadDir(string(s.Home))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := s.add(a, entry.Name(), withSecrets); err != nil {
				return err
			}
		}
		return a.close()
	})
}

func (s Source) add(a *archive, name string, withSecrets bool) error {
	switch worth := home.WorthOf(name); {
	case worth == home.Passing || name == home.DatabaseFile:
		return nil
	case name == home.ConfigFile && !withSecrets:
		return s.addConfig(a)
	case worth == home.Secret && !withSecrets:
		return nil
	case name == home.AppDataDir:
		apps, err := os.ReadDir(s.Home.AppData(""))
		for _, app := range apps {
			if err == nil {
				err = s.PauseApp(app.Name(), func() error { return a.addTree(path.Join(name, app.Name())) })
			}
		}
		return err
	}
	return a.addTree(name)
}

func (s Source) addConfig(a *archive) error {
	text, withheld := s.Config.WithoutSecrets(s.Vault)
	a.Withheld = slices.Sorted(maps.Keys(withheld))
	w, err := a.create(home.ConfigFile, 0o600, a.At)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// An archive is one that is being written.
type archive struct {
	Manifest
	zip *zip.Writer
}

func newArchive(to io.Writer, dir home.Dir, format home.Format) *archive {
	a := &archive{Manifest{Format: format, At: time.Now(), Home: dir}, zip.NewWriter(to)}
	quick, _ := flate.NewWriter(nil, 2) // The level is valid, and over twice as quick as the standard library's quickest.
	a.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		quick.Reset(w)
		return quick, nil
	})
	return a
}

func (a *archive) create(name string, mode fs.FileMode, modified time.Time) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
	if header.SetMode(mode); mode.IsDir() {
		header.Name += "/"
	}
	a.Files++
	return a.zip.CreateHeader(header)
}

func (a *archive) addDatabase(ctx context.Context, db *store.DB) error {
	w, err := a.create(home.DatabaseFile, 0o600, a.At)
	if err != nil {
		return err
	}
	return relay(w, func(w io.Writer) error { return db.Snapshot(ctx, w) })
}

func (a *archive) close() error {
	manifest := a.Manifest
	w, err := a.create(manifestName, 0o600, a.At)
	if err == nil {
		err = json.NewEncoder(w).Encode(manifest)
	}
	if err != nil {
		return err
	}
	return a.zip.Close()
}
