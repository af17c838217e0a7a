package backup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A Restoration is what came of restoring.
type Restoration struct {
	Manifest
	// Kept is where the data that was there has gone, if there was any.
	Kept string
	// Missing names the secrets that must be set again.
	Missing []string
	// Masked says that the config has a mask where a key was.
	Masked bool
}

// Restore builds a data directory beside its place, checks it, and only then moves it there. With replace, what is there moves aside.
func Restore(ctx context.Context, path string, dir home.Dir, format home.Format, replace bool) (r Restoration, _ error) {
	file, err := Open(path)
	if err != nil {
		return r, err
	}
	defer file.Close()
	r.Manifest = file.Manifest
	if err := format.Reads(file.Format, path); err != nil {
		return r, err
	}
	if dir, err = resolve(dir); err != nil {
		return r, err
	}
	occupied, err := isOccupied(dir)
	if err != nil {
		return r, err
	}
	if occupied && !replace {
		return r, fault.Conflict.Mark(lang.Errorf("%s has data already. Add --force to move that aside, or set KEEL_HOME to a new directory.", dir))
	} else if occupied {
		r.Kept = string(dir) + ".before-" + time.Now().Format(timeInNames)
	}

	stage := home.Dir(string(dir) + ".restoring")
	lock, err := claim(stage)
	if err != nil {
		return r, err
	}
	defer func() { _ = workspace.Wipe(string(stage)) }() // The next restore tries again.
	if err := cmp.Or(build(ctx, file, stage, dir, format), lock.Release()); err != nil {
		return r, fault.KindOf(err).Mark(lang.Errorf("Nothing was restored from %s. %w", path, err))
	}
	keys := keysIn(dir)
	if err := swap(stage, dir, r.Kept, file.OnlyDatabase); err != nil {
		return r, err
	}
	r.Missing = supply(dir, file.Withheld, keys)
	text, _ := config.ReadText(filepath.Join(string(dir), home.ConfigFile)) // There may be none.
	r.Masked = strings.Contains(text, config.Mask)
	return r, nil
}

// keysIn returns those that a data directory's config has or refers to.
func keysIn(dir home.Dir) (keys map[string]string) {
	if settings, err := config.Open(string(dir)); err == nil {
		_, keys = settings.WithoutSecrets(nil)
	}
	return keys
}

// supply saves the withheld secrets that are at hand, and returns the names of the rest.
func supply(dir home.Dir, withheld []string, keys map[string]string) (missing []string) {
	settings, err := config.Open(string(dir))
	if err != nil { // Every command will say what is wrong with it.
		return withheld
	}
	return slices.DeleteFunc(withheld, func(name string) bool {
		return settings.Secrets()[name] != "" || keys[name] != "" && settings.SetSecret(name, keys[name]) == nil
	})
}

// resolve returns a directory as Keel will know it.
func resolve(dir home.Dir) (home.Dir, error) {
	if path, err := filepath.EvalSymlinks(string(dir)); !errors.Is(err, fs.ErrNotExist) {
		return home.Dir(path), err
	}
	err := os.MkdirAll(filepath.Dir(string(dir)), 0o700)
	above, unresolved := filepath.EvalSymlinks(filepath.Dir(string(dir)))
	return home.Dir(filepath.Join(above, filepath.Base(string(dir)))), cmp.Or(err, unresolved)
}

// isOccupied fails if a process is using the directory.
func isOccupied(dir home.Dir) (bool, error) {
	entries, err := os.ReadDir(string(dir))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return false, nil
	}
	return true, cmp.Or(err, dir.Vacant())
}

// claim makes an empty stage, in place of any that a crash has left.
func claim(stage home.Dir) (*home.Lock, error) {
	if err := stage.Vacant(); err != nil {
		return nil, err
	} else if err := cmp.Or(workspace.Wipe(string(stage)), os.Mkdir(string(stage), 0o700)); err != nil {
		return nil, lang.Errorf("A backup is unpacked beside the data directory, which cannot be done: %w", err)
	}
	return stage.Lock("keel restore", 0)
}

// build fills a stage with what is to be in dir.
func build(ctx context.Context, file File, stage, dir home.Dir, format home.Format) error {
	m := move{string(file.Home), string(dir)}
	if err := unpack(ctx, file, stage, m); err != nil {
		return err
	}
	if _, err := os.Stat(stage.Database()); err != nil {
		return fault.Invalid.Mark(lang.Errorf("It has no database."))
	}
	db, err := store.Open(ctx, stage.Database())
	if err != nil {
		return err
	}
	checked := make(chan error)
	go func() { checked <- db.Check(ctx) }() // Both read all of it.
	moved := m.applyTo(ctx, db)
	if err = cmp.Or(<-checked, moved); err == nil {
		err = db.Write(func(tx *store.Tx) error {
			tx.Exec(`UPDATE owner SET restored = TRUE`)
			// The Keel that was backed up has most likely sent these since.
			tx.Exec(`UPDATE deliveries SET state = 'unconfirmed', error = $1 WHERE state = 'pending'`, lang.T("It was still to be sent when the backup was made."))
			return nil
		})
	}
	return cmp.Or(errors.Join(err, db.Close()), stage.Stamp(format), inheritSecrets(stage, dir))
}

// inheritSecrets gives an archive that has no secrets those that are there already.
func inheritSecrets(stage, dir home.Dir) error {
	for _, name := range []string{home.SecretsFile, home.TokenFile, home.ServiceFile} {
		to := filepath.Join(string(stage), name)
		content, err := os.ReadFile(filepath.Join(string(dir), name))
		if _, absent := os.Lstat(to); absent != nil && err == nil {
			err = os.WriteFile(to, content, 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// swap moves dir to kept, if there is anything to keep, and a stage into its place.
func swap(stage, dir home.Dir, kept string, onlyDatabase bool) error {
	flush()
	defer flush()
	if kept == "" {
		_ = os.Remove(string(dir)) // It is empty, or not there. Or else the renaming fails.
		return cannotMove(os.Rename(string(stage), string(dir)))
	} else if err := dir.Vacant(); err != nil {
		return err
	} else if onlyDatabase {
		return swapDatabase(stage, dir, home.Dir(kept))
	} else if err := os.Rename(string(dir), kept); err != nil {
		return cannotMove(err)
	} else if err := os.Rename(string(stage), string(dir)); err != nil {
		return errors.Join(err, os.Rename(kept, string(dir)))
	}
	return nil
}

func swapDatabase(stage, dir, kept home.Dir) error {
	if err := os.Mkdir(string(kept), 0o700); err != nil {
		return err
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(dir.Database()+suffix, kept.Database()+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return cannotMove(err)
		}
	}
	return cmp.Or(os.Rename(stage.Database(), dir.Database()), dir.Stamp(stage.Format()))
}

func cannotMove(err error) error {
	if err == nil {
		return nil
	}
	return lang.Errorf("Nothing was restored, since the data directory cannot be replaced (%w). If it is a mounted disk, set KEEL_HOME to a folder on it.", err)
}
