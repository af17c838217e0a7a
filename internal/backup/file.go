package backup

import (
	"archive/zip"
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/natefinch/atomic"

	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/store"
)

// A File is an archive that is open for reading.
type File struct {
	Manifest
	*zip.ReadCloser
}

// Open checks only that a file is a whole archive of Keel's.
func Open(path string) (f File, err error) {
	if f.ReadCloser, err = zip.OpenReader(path); errors.Is(err, zip.ErrFormat) {
		return f, fault.Invalid.Mark(lang.Errorf("%s is not a backup of Keel's, or has been cut short.", path))
	} else if err != nil {
		return f, fault.Invalid.Mark(err)
	}
	f.RegisterDecompressor(zip.Deflate, flate.NewReader)
	if err = f.readManifest(); errors.Is(err, fs.ErrNotExist) {
		err = lang.Errorf("%s is not a backup of Keel's: it has no %s.", path, manifestName)
	} else if err != nil {
		err = lang.Errorf("%s is damaged: %w", path, err)
	}
	if err != nil {
		return f, errors.Join(fault.Invalid.Mark(err), f.Close())
	}
	return f, nil
}

func (f *File) readManifest() error {
	for _, entry := range f.File {
		if entry.Name != manifestName {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return err
		}
		defer content.Close()
		text, err := io.ReadAll(io.LimitReader(content, 64<<20))
		if err == nil {
			err = json.Unmarshal(text, &f.Manifest)
		}
		if err == nil && f.Files != len(f.File)-1 {
			err = lang.Errorf("it should have %d files, and has %d", f.Files, len(f.File)-1)
		}
		return err
	}
	return fs.ErrNotExist
}

// Save puts what write writes at a path, once that has proved to be a whole archive and is on disk.
func Save(path string, write func(io.Writer) error) (Manifest, error) {
	draft, err := os.OpenFile(path+"."+rand.Text()[:6]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Manifest{}, err
	}
	defer os.Remove(draft.Name())
	buffer := bufio.NewWriterSize(draft, 1<<20)
	if err = write(buffer); err == nil {
		err = errors.Join(buffer.Flush(), draft.Sync())
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return Manifest{}, err
	}
	saved, err := Open(draft.Name())
	if err != nil {
		return Manifest{}, err
	}
	return saved.Manifest, errors.Join(saved.Close(), atomic.ReplaceFile(draft.Name(), path))
}

// BeforeMigrating backs up a data directory's database, and then keeps older Keels out.
func BeforeMigrating(ctx context.Context, dir home.Dir, now home.Format) store.Precaution {
	return func(db *store.DB, from int64) error {
		if from == 0 {
			return dir.Stamp(now)
		}
		name := fmt.Sprintf("format-%d-%s.zip", from, time.Now().Format(timeInNames))
		err := os.MkdirAll(dir.Backups(), 0o700)
		if err == nil {
			_, err = Save(filepath.Join(dir.Backups(), name), func(w io.Writer) error {
				a := newArchive(w, dir, home.Format{Schema: from, Keel: dir.Format().Keel})
				a.OnlyDatabase = true
				if err := a.addDatabase(ctx, db); err != nil {
					return err
				}
				return a.close()
			})
		}
		if err != nil {
			return lang.Errorf("it must be migrated, and cannot be backed up first: %w", err)
		}
		return dir.Stamp(now)
	}
}

const timeInNames = "20060102-150405"
