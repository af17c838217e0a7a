package lsp

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/workspace"
)

const (
	// maxOpen is how many documents stay open from one call to the next.
	maxOpen = 40
	// maxEntries limits a look through a tree.
	maxEntries = 200_000
)

// The protocol's kinds of change to a file.
const created, changed, deleted = 1, 2, 3

// A document is a file for which a server takes Keel's word, and not the disk's.
type document struct {
	*text
	// version and epoch are the server's from when it was last sent, and answered says that it has had diagnostics since.
	version, epoch int
	answered       bool
	// first says that it has been sent only once.
	first bool
	used  time.Time
}

// A stamp changes when its file does.
type stamp struct{ size, modified int64 }

// sources yields the regular files below a directory, but for those that are closed to the
// workspace, or are in hidden folders or those of packages and builds.
func sources(ctx context.Context, ws workspace.Workspace, dir string) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		hidden, seen := ws.Hidden(), 0
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error { // What cannot be listed is left out.
			switch seen++; {
			case ctx.Err() != nil || seen > maxEntries:
				return fs.SkipAll
			case path == dir:
			case entry.IsDir() && (slices.Contains(hidden, path) || isByproduct(path)):
				return fs.SkipDir
			case entry.Type().IsRegular() && !slices.Contains(hidden, path) && !yield(path, entry):
				return fs.SkipAll
			}
			return nil
		})
	}
}

func isByproduct(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__" ||
		name == "target" && workspace.Exists(filepath.Join(dir, "CACHEDIR.TAG")) || name == "venv" && workspace.Exists(filepath.Join(dir, "pyvenv.cfg"))
}

func (s *server) scan(ctx context.Context) map[string]stamp {
	stamps := map[string]stamp{}
	for path, entry := range sources(ctx, s.view, s.root) {
		if s.handles(path) || slices.Contains(s.Markers, entry.Name()) {
			if info, err := entry.Info(); err == nil {
				stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
			}
		}
	}
	return stamps
}

// refresh tells the server of all that has happened on disk, whoever did it. To look before
// each use needs no watcher, and cannot lag behind a command that has only just ended.
func (s *server) refresh(ctx context.Context) error {
	stamps := s.scan(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var events []object
	var written []string
	for path, now := range stamps {
		switch then, known := s.stamps[path]; {
		case !known:
			events, written = append(events, object{"uri": uriOf(path), "type": created}), append(written, path)
		case then != now:
			events, written = append(events, object{"uri": uriOf(path), "type": changed}), append(written, path)
		}
	}
	for path := range s.stamps {
		if _, still := stamps[path]; !still {
			events = append(events, object{"uri": uriOf(path), "type": deleted})
		}
	}
	if s.stamps = stamps; len(events) > 0 {
		s.advance()
		s.notify("workspace/didChangeWatchedFiles", object{"changes": events})
	}

	newestFirst := slices.SortedFunc(maps.Keys(s.documents), func(a, b string) int {
		return cmp.Or(s.documents[b].used.Compare(s.documents[a].used), cmp.Compare(a, b))
	})
	for _, path := range newestFirst[min(len(newestFirst), maxOpen):] {
		s.shut(path)
	}
	for path, d := range s.documents {
		if now, err := load(s.view, path); err != nil {
			s.shut(path)
		} else if now.body != d.body || now.bom != d.bom {
			s.put(path, now)
		}
	}
	if !s.wholeProject { // Such a server may watch the disk by itself, and notice too late.
		for _, path := range written[:min(len(written), maxOpen)] {
			if s.handles(path) {
				_, _ = s.open(path) // It may be too large, or gone again.
			}
		}
	}
	return nil
}

// advance notes that what the server has said of errors may no longer hold.
func (s *server) advance() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.epoch, s.listener = s.epoch+1, nil
}

// open returns a file's document, which it opens from the disk if need be.
func (s *server) open(path string) (*document, error) {
	if s.documents[path] == nil {
		t, err := load(s.view, path)
		if err != nil {
			return nil, err
		}
		s.send(path, t)
	}
	s.documents[path].used = time.Now()
	return s.documents[path], nil
}

// put has the server take a text for a file's, until the next refresh.
func (s *server) put(path string, t *text) *document {
	if d := s.documents[path]; d == nil || d.body != t.body || d.bom != t.bom {
		s.advance()
		s.send(path, t)
	}
	return s.documents[path]
}

func (s *server) send(path string, t *text) {
	s.version++
	s.mu.Lock()
	_, isOpen := s.documents[path]
	s.documents[path], s.listener = &document{text: t, version: s.version, epoch: s.epoch, first: !isOpen, used: time.Now()}, nil
	s.mu.Unlock()
	id := object{"uri": uriOf(path), "version": s.version}
	if isOpen { // Unless it is forced, clangd says nothing of a text that it has had.
		s.notify("textDocument/didChange", object{"textDocument": id, "contentChanges": []object{{"text": t.sent()}}, "forceRebuild": true})
		return
	}
	id["languageId"], id["text"] = s.idOf(path), t.sent()
	s.notify("textDocument/didOpen", object{"textDocument": id})
}

func (s *server) shut(path string) {
	s.advance()
	s.mu.Lock()
	delete(s.documents, path)
	s.mu.Unlock()
	s.notify("textDocument/didClose", object{"textDocument": object{"uri": uriOf(path)}})
}
