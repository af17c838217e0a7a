package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/ignore"
	"keel/internal/lang"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// The limits of a checkpoint. Ignored files do not count.
const (
	maxFile    = workspace.MaxChange
	maxEntries = 200_000
	maxBytes   = 1 << 30
	patience   = 15 * time.Second
)

// A scanner takes one checkpoint. It follows no link, and reads only the files whose stamps have changed.
type scanner struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	// put keeps a version. With none, files are only counted.
	put func([]byte) (string, error)
	// hidden has, for a directory's path, the names in it that are closed to the session.
	hidden map[string][]name
	began  time.Time
	// during says that a call has run since the last checkpoint.
	during bool
	// helpers has a place for each goroutine that may work besides the first.
	helpers        chan struct{}
	entries, bytes atomic.Int64
}

// scan returns a workspace's directory as it is now, and the size of its files.
func scan(ctx context.Context, ws workspace.Workspace, last *node, during bool, put func([]byte) (string, error)) (*node, int64, error) {
	ctx, stop := context.WithTimeoutCause(ctx, patience, lang.Errorf("It took over %d seconds. List what is not source in .gitignore.", patience/time.Second))
	defer stop()
	s := &scanner{put: put, during: during, hidden: map[string][]name{}, began: time.Now(), helpers: make(chan struct{}, min(2*runtime.GOMAXPROCS(0), 8))}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	for _, path := range ws.Hidden() {
		parent := ignore.Prefix(filepath.Dir(path))
		s.hidden[parent] = append(s.hidden[parent], name(filepath.Base(path)))
	}
	root, err := ws.OpenDir(ws.Dir)
	if err != nil {
		return nil, 0, err
	}
	defer root.Close()
	outer := filter{rules: ignore.Inherited(ws, ws.Dir)}
	if !ignore.Holds(ws.Dir, ".git") {
		outer.index = indexAround(ws.Dir, last.lastIndex(), s.began)
	}
	top, err := s.dir(root, ignore.Prefix(ws.Dir), outer, last)
	if s.ctx.Err() != nil {
		err = context.Cause(s.ctx)
	}
	return top, s.bytes.Load(), err
}

// dir returns a directory's node, which is the last one if nothing in it has changed.
func (s *scanner) dir(root *os.Root, path string, outer filter, last *node) (*node, error) {
	now, err := s.list(root, path, outer, last)
	if err != nil {
		return nil, err
	}
	if s.entries.Add(int64(len(now.entries))) > maxEntries {
		s.fail(lang.Errorf("The directory has over %d files. List what is not source in .gitignore.", maxEntries))
	}
	var below sync.WaitGroup
	hidden := s.hidden[path]
	for i := 0; i < len(now.entries) && s.ctx.Err() == nil; i++ {
		switch e := &now.entries[i]; {
		case e.Omitted == ignored:
		case slices.Contains(hidden, e.Name):
			*e = entry{Name: e.Name, Omitted: closed}
		case !s.file(root, e):
			inner := now.filter
			inner.onlyTracked = slices.Contains(now.exceptions, e.Name)
			enter := func() { s.enter(root, path, inner, e) }
			select {
			case s.helpers <- struct{}{}:
				below.Go(func() { enter(); <-s.helpers })
			default:
				enter()
			}
		}
	}
	below.Wait()
	now.entries = slices.DeleteFunc(now.entries, func(e entry) bool { return !e.exists() })
	if last != nil && now.stamp == last.stamp && now.equal(last.filter) && slices.Equal(now.entries, last.entries) {
		return last, nil
	}
	return now, nil
}

// list returns a node with the directory's present names, each with what was last known of it.
func (s *scanner) list(root *os.Root, path string, outer filter, last *node) (*node, error) {
	info, err := root.Stat(".")
	if err != nil {
		return nil, err
	}
	now := &node{stamp: stamp.MarkOf(info).Trusted(s.began)}
	if last != nil && last.stamp == stamp.MarkOf(info) {
		if now.filter, err = s.filter(root, path, outer, last, func(n string) bool { return last.find(name(n)).exists() }); err == nil && now.equal(last.filter) {
			now.entries, now.exceptions = slices.Clone(last.entries), last.exceptions
			return now, nil
		}
	}
	listed, err := workspace.List(root)
	if err != nil {
		return nil, err
	}
	// As to git, a list of ignored files that cannot be read is none.
	now.filter, _ = s.filter(root, path, outer, last, func(n string) bool {
		return slices.ContainsFunc(listed, func(e fs.DirEntry) bool { return e.Name() == n })
	})
	for _, found := range listed {
		e := last.find(name(found.Name()))
		matched := now.onlyTracked || now.rules.Match(path, found)
		switch left := found.Name() == ".git" || matched && !now.index.tracks(path+found.Name(), found.IsDir()); {
		case left && s.during && e.exists() && e.Omitted == 0:
			now.stamp = stamp.Mark{} // What a call has had ignored is covered to its end, and then listed afresh.
		case left:
			e = entry{Omitted: ignored}
		case e.Omitted == ignored:
			e = entry{}
		}
		if matched && found.IsDir() && e.Omitted != ignored {
			now.exceptions = append(now.exceptions, name(found.Name()))
		}
		e.Name = name(found.Name())
		now.entries = append(now.entries, e)
	}
	return now, nil
}

// filter returns the one inside a directory. has says whether that holds a name.
func (s *scanner) filter(root *os.Root, path string, outer filter, last *node, has func(string) bool) (inner filter, err error) {
	if inner = outer; has(".git") {
		inner = filter{index: indexOf(path, last.lastIndex(), s.began)}
	}
	inner.rules, err = outer.rules.Enter(root, path, has)
	return inner, err
}

// file brings an entry up to date, and reports whether that is all: a directory has yet to be entered.
func (s *scanner) file(root *os.Root, e *entry) (done bool) {
	info, err := root.Lstat(string(e.Name))
	switch {
	case err != nil:
		*e = e.unread(err)
		return true
	case info.IsDir():
		*e = entry{Name: e.Name, Mode: fs.ModeDir | info.Mode().Perm(), node: e.node}
		return false
	case info.Mode().Type()&^fs.ModeSymlink != 0:
		*e = entry{Name: e.Name, Omitted: ignored}
		return true
	}
	now := stamp.MarkOf(info)
	if now.Size <= maxFile && s.bytes.Add(now.Size) > maxBytes {
		s.fail(lang.Errorf("The directory holds over %d MB. List what is not source in .gitignore.", maxBytes>>20))
	}
	if now == e.Stamp && e.Hash != "" || s.put == nil {
		return true
	}
	*e = entry{Name: e.Name, Mode: info.Mode().Perm(), Stamp: now.Trusted(s.began)}
	if !info.Mode().IsRegular() {
		e.Mode = fs.ModeSymlink
	}
	if content, err := read(root, *e); err != nil {
		*e = e.unread(err)
	} else if e.Hash, err = s.put(content); err != nil {
		s.fail(err)
	}
	return true
}

func (s *scanner) enter(root *os.Root, path string, outer filter, e *entry) {
	dir, err := workspace.OpenDirIn(root, string(e.Name))
	if err == nil {
		defer dir.Close()
		e.node, err = s.dir(dir, path+string(e.Name)+"/", outer, e.node)
	}
	if err != nil {
		*e = e.unread(err)
	}
}

// unread returns what is known of an entry that could not be read.
func (e entry) unread(err error) entry {
	if errors.Is(err, fs.ErrNotExist) {
		return entry{}
	}
	return entry{Name: e.Name, Omitted: skipped, Stamp: e.Stamp}
}

var errLarge = errors.New("too large")

func read(root *os.Root, e entry) ([]byte, error) {
	if e.Mode == fs.ModeSymlink {
		target, err := root.Readlink(string(e.Name))
		return []byte(target), err
	}
	if e.Stamp.Size > maxFile {
		return nil, errLarge
	}
	file, err := workspace.OpenIn(root, string(e.Name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, e.Stamp.Size+bytes.MinRead))
	if _, err = content.ReadFrom(io.LimitReader(file, maxFile+1)); content.Len() > maxFile {
		err = errLarge
	}
	return content.Bytes(), err
}
