package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"keel/internal/lang"
)

// watchEvery is how often an owner checks that its lock is still in place.
// Between two checks, the journal's epoch keeps a usurped owner from writing.
const watchEvery = 2 * time.Second

// An OwnedError says that another process owns the directory, or may.
type OwnedError struct {
	Dir Dir
	// Unchecked is why the lock could not be tried, if it could not.
	Unchecked error
}

func (e *OwnedError) Error() string {
	if e.Unchecked != nil {
		return lang.T("The lock on %s cannot be checked, so it counts as held: %v", e.Dir, e.Unchecked)
	} else if filepath.Base(filepath.Dir(string(e.Dir))) == nodes {
		return lang.T("%s is using %s. Stop it first, or set KEEL_NODE to another name.", e.Dir.Owner(), e.Dir)
	}
	return lang.T("%s is using %s. Stop it first, or set KEEL_HOME to another directory.", e.Dir.Owner(), e.Dir)
}

// Owner names the process that last took the directory.
func (d Dir) Owner() string {
	owner, _ := os.ReadFile(d.path("owner")) // Only a message depends on it.
	return cmp.Or(string(owner), "Keel")
}

// A Lock is the ownership of a data directory. It ends with the process.
type Lock struct {
	dir  Dir
	file *flock.Flock
}

// Lock makes this process the directory's owner, or returns an [*OwnedError] if
// another still is after patience. Others are told the command that started it.
func (d Dir) Lock(command string, patience time.Duration) (*Lock, error) {
	file := flock.New(d.path("lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := file.TryLock()
	for deadline := time.Now().Add(patience); !locked && err == nil && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
		locked, err = file.TryLock()
	}
	if !locked {
		return nil, &OwnedError{Dir: d, Unchecked: err}
	}
	// Only a message depends on this, and a full disk must not hide its own.
	_ = os.WriteFile(d.path("owner"), fmt.Appendf(nil, "%s (pid %d)", command, os.Getpid()), 0o600)
	return &Lock{d, file}, nil
}

// Vacant returns an [*OwnedError] if a process owns the directory, and changes nothing in it.
func (d Dir) Vacant() error {
	file := flock.New(d.path("lock"), flock.SetFlag(os.O_RDWR))
	if locked, err := file.TryLock(); !locked && !errors.Is(err, fs.ErrNotExist) {
		return &OwnedError{Dir: d, Unchecked: err}
	}
	return file.Unlock()
}

// Watch returns nil when ctx ends, or an error once the lock's file has been
// removed or replaced, since another process could then lock it too.
func (l *Lock) Watch(ctx context.Context) error {
	held, err := l.file.Stat()
	for ticks := time.Tick(watchEvery); err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		var present os.FileInfo
		if present, err = os.Stat(l.file.Path()); err == nil && !os.SameFile(held, present) {
			break
		}
	}
	return lang.Errorf("Keel stopped, because its lock file %s was removed or replaced.", l.file.Path())
}

// Release gives the directory up.
func (l *Lock) Release() error { return l.file.Unlock() }
