package checkpoint

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/blob"
	"keel/internal/lang"
	"keel/internal/workspace"
)

const (
	// slack is how much a shadow may hold beyond twice its directory's files.
	slack = 64 << 20
	// beat is how often a running call shows that Keel is alive.
	beat = time.Second

	dirFile, packFile, logFile = "dir", "pack", "log"
)

// A shadow is the copy of a directory. It is two files that only grow: a pack of
// versions end to end, and a log of the listings that refer to them.
type shadow struct {
	home      string
	pack, log *os.File
	// top is the latest checkpoint, and live the size of its files. It is nil before the first.
	top  *node
	live int64
	// taken is when this process began it.
	taken time.Time
	// logged is the size of the log, and synced how much of the pack is on disk.
	logged, synced int64

	// mu guards these during a scan.
	mu     sync.Mutex
	places map[string]place
	packed int64
}

// A place is where a version is in the pack.
type place struct{ At, Size int64 }

// A record is a line of the log.
type record struct {
	// Listings are those of the directories that differ from the last checkpoint, and Places the versions that they have.
	Listings []listing        `json:",omitempty"`
	Places   map[string]place `json:",omitempty"`
	// Party is about to make a Call, or with none a plan. Crowded says that another is at work, and Closed what it may not read.
	Party   string            `json:",omitempty"`
	Call    string            `json:",omitempty"`
	Crowded bool              `json:",omitempty"`
	Closed  []workspace.Place `json:",omitempty"`
	Taken   time.Time         `json:",omitzero"`
	// Ended is when the process that wrote the lines above was last known to be alive.
	Ended time.Time `json:",omitzero"`
}

type listing struct {
	Path    name
	Entries []entry
}

func openShadow(home, dir string) (_ *shadow, err error) {
	s := &shadow{home: home, places: map[string]place{}}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := cmp.Or(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, dirFile), []byte(dir), 0o600)); err != nil {
		return nil, err
	}
	if s.pack, err = os.OpenFile(filepath.Join(home, packFile), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if s.log, err = os.OpenFile(filepath.Join(home, logFile), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	info, err := s.log.Stat()
	if err != nil {
		return nil, err
	}
	listings := map[name][]entry{}
	s.logged, err = s.replay(func(r record) {
		r.addTo(listings)
		for hash, at := range r.Places {
			s.places[hash], s.packed = at, max(s.packed, at.At+at.Size)
		}
	})
	if err = cmp.Or(err, s.log.Truncate(s.logged), s.pack.Truncate(s.packed)); err != nil {
		return nil, err
	}
	s.top, s.live, s.synced = link(listings, ""), -1, s.packed
	return s, s.append(record{Ended: info.ModTime()})
}

func (s *shadow) close() {
	s.pack.Close()
	s.log.Close()
}

// abandoned reports whether the shadow in a directory is of no more use, or there is none.
func abandoned(home string) bool {
	dir, _ := os.ReadFile(filepath.Join(home, dirFile)) // No name is no directory.
	_, gone := os.Lstat(string(dir))
	log, err := os.Stat(filepath.Join(home, logFile))
	return errors.Is(gone, fs.ErrNotExist) || err != nil || time.Since(log.ModTime()) > stale
}

// spent reports whether it has been purged, or holds more that is old than is worth keeping.
func (s *shadow) spent() bool {
	_, err := os.Stat(s.pack.Name())
	return err != nil || s.logged > slack || s.live >= 0 && s.packed > 2*s.live+slack
}

// replay visits the log's records, up to one that a crash has torn, and returns their length.
func (s *shadow) replay(visit func(record)) (length int64, _ error) {
	lines := bufio.NewReader(io.NewSectionReader(s.log, 0, 1<<62))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return length, err
		}
		var r record
		if whole := err == nil && json.Unmarshal(line, &r) == nil; !whole {
			return length, nil
		}
		visit(r)
		length += int64(len(line))
	}
}

func (r record) addTo(listings map[name][]entry) {
	for _, l := range r.Listings {
		listings[l.Path] = l.Entries
	}
}

// link makes the node of a directory from the latest listings.
func link(listings map[name][]entry, path name) *node {
	entries, ok := listings[path]
	if !ok {
		return nil
	}
	n := &node{entries: slices.Clone(entries)}
	for i, e := range n.entries {
		if e.entered() {
			n.entries[i].node = link(listings, path+e.Name+"/")
		}
	}
	return n
}

func (s *shadow) append(r record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if _, err = s.log.WriteAt(append(line, '\n'), s.logged); err == nil {
		s.logged += int64(len(line)) + 1
	}
	return err
}

// mark records that a call begins at the latest checkpoint. Once it returns, that survives a crash.
func (s *shadow) mark(r record) error {
	r.Taken = s.taken
	return cmp.Or(s.append(r), s.log.Sync())
}

// pulse keeps the log's time current until it is stopped. After a crash, that tells what a command cannot have done.
func (s *shadow) pulse() (stop func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case now := <-time.After(beat):
				_ = os.Chtimes(s.log.Name(), now, now) // Without it there is only more doubt.
			}
		}
	}()
	return func() { close(done) }
}

// update takes a checkpoint.
func (s *shadow) update(ctx context.Context, ws workspace.Workspace, during bool) error {
	if s.top == nil { // To count is much quicker than to copy, should it be too large.
		if _, _, err := scan(ctx, ws, nil, false, nil); err != nil {
			return err
		}
	}
	began := time.Now()
	top, size, err := scan(ctx, ws, s.top, during, s.put)
	if err != nil {
		return err
	}
	r := &record{Places: map[string]place{}}
	if s.list(r, "", s.top, top); s.synced < s.packed {
		err = s.pack.Sync()
	}
	if err == nil && len(r.Listings) > 0 {
		err = s.append(*r)
	}
	if err == nil {
		s.top, s.live, s.synced, s.taken = top, size, s.packed, began
	}
	return err
}

// list adds the directories that have changed to a record.
func (s *shadow) list(r *record, path name, old, now *node) {
	if old == now {
		return
	}
	if old == nil || !slices.EqualFunc(old.entries, now.entries, func(a, b entry) bool { a.node = b.node; return a == b }) {
		r.Listings = append(r.Listings, listing{path, now.entries})
	}
	for _, e := range now.entries {
		if was := old.find(e.Name); e.entered() {
			s.list(r, path+e.Name+"/", was.node, e.node)
		} else if e.Hash != was.Hash && e.Hash != "" {
			r.Places[e.Hash] = s.places[e.Hash]
		}
	}
}

// put keeps a version, and returns its hash. It is safe for concurrent use.
func (s *shadow) put(content []byte) (string, error) {
	hash := blob.Hash(content)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.places[hash]; known {
		return hash, nil
	}
	if _, err := s.pack.WriteAt(content, s.packed); err != nil {
		return "", err
	}
	s.places[hash] = place{s.packed, int64(len(content))}
	s.packed += int64(len(content))
	return hash, nil
}

func (s *shadow) get(hash string) ([]byte, error) {
	at := s.places[hash]
	content := make([]byte, at.Size)
	if _, err := s.pack.ReadAt(content, at.At); err != nil || blob.Hash(content) != hash {
		return nil, lang.Errorf("Keel's copy of the directory is damaged, and will be made again.")
	}
	return content, nil
}

// An interruption is what the log knows of a call that was cut off.
type interruption struct {
	// before is nil if the call took no checkpoint.
	before  *node
	taken   time.Time
	closed  []workspace.Place
	crowded bool
	// at is the latest time at which it can have been running.
	at time.Time
}

// interruption looks for a call's first checkpoint, which may be that of a call inside it.
func (s *shadow) interruption(key string) (cut interruption, _ error) {
	outer, party, listings := key[:strings.LastIndexByte(key, '-')+1], "", map[name][]entry{}
	_, err := s.replay(func(r record) {
		switch {
		case cut.before == nil && strings.HasPrefix(r.Call, outer):
			cut, party = interruption{before: link(listings, ""), taken: r.Taken, closed: r.Closed, crowded: r.Crowded}, r.Party
		case cut.before == nil:
			r.addTo(listings)
		case !cut.at.IsZero():
		case !r.Ended.IsZero():
			cut.at = r.Ended.Add(beat + beat/2)
		case r.Party != "" && r.Party != party:
			cut.crowded = true
		}
	})
	return cut, err
}
