// Package stamp tells, for the price of a stat, whether a file may have changed
// since it was read. When it cannot be sure, it says that it may have.
package stamp

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Two writes within one tick of a file system's clock leave the same time.
const (
	tick = 20 * time.Millisecond
	// coarseTick is that of the file systems that keep whole seconds.
	coarseTick = 2 * time.Second
)

// A Stamp is how a file looked at one moment. Take it before reading the file. The zero value is stale.
type Stamp struct {
	path string
	// info is nil if there was nothing to see, and is a link's own if it led nowhere.
	info fs.FileInfo
	sure bool
}

// Of returns the stamp of a path, which need not exist.
func Of(path string) Stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{path: path, sure: errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)}
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		if target, err := os.Stat(path); err == nil {
			info = target
		}
	}
	age := time.Since(info.ModTime()).Abs()
	return Stamp{path, info, age > coarseTick || age > tick && info.ModTime().Nanosecond() != 0}
}

// Exists reports whether the path led to anything.
func (s Stamp) Exists() bool { return s.info != nil && s.info.Mode()&fs.ModeSymlink == 0 }

// Stale reports whether the file has to be read again.
func (s Stamp) Stale() bool { return !s.sure || !s.same(Of(s.path)) }

func (s Stamp) same(other Stamp) bool {
	a, b := s.info, other.info
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

func (s Stamp) blank() bool { return s.info == nil || s.info.Size() == 0 }

// Settled returns the file's new stamp once a save in progress has ended.
// Editors empty a file or move it away before they write it, and some write it
// in pieces; none of those states is what its owner means.
func (s Stamp) Settled() Stamp {
	const patience = 500 * time.Millisecond
	deadline := time.Now().Add(patience)
	for last := s; ; time.Sleep(tick) {
		now := Of(s.path)
		writing, emptied := !now.sure && !now.same(last), now.blank() && !s.blank()
		if last = now; !writing && !emptied || time.Now().After(deadline) {
			return now
		}
	}
}
