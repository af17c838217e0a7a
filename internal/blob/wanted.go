package blob

import (
	"sync"
	"time"

	"keel/internal/cluster"
)

// patience is how long a blob that was put is kept for an event that may yet refer to it, such as an upload for its message.
const patience = time.Hour

// wanted has the time at which each blob was put, until an event refers to it.
type wanted struct {
	mu    sync.Mutex
	since map[string]time.Time
	// tidyAt is the size at which those that nothing came of are dropped.
	tidyAt int
	// tell is nil on one machine.
	tell func(want)
}

type want struct {
	Hash   string
	Wanted bool
}

// Share has each node keep what another wants.
func (s *Store) Share(node *cluster.Node) { s.wanted.tell = cluster.Tell(node, "blobs", s.wanted.note) }

func (w *wanted) add(hash string) { w.announce(want{hash, true}) }

func (w *wanted) announce(news want) {
	if w.note(news); w.tell != nil {
		w.tell(news)
	}
}

func (w *wanted) note(news want) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !news.Wanted {
		delete(w.since, news.Hash)
		return
	}
	if len(w.since) >= w.tidyAt {
		kept := map[string]time.Time{}
		for other, at := range w.since {
			if time.Since(at) < patience {
				kept[other] = at
			}
		}
		w.since, w.tidyAt = kept, 2*len(kept)+64
	}
	w.since[news.Hash] = time.Now()
}

// Held takes note that the journal now refers to some blobs.
func (s *Store) Held(hashes []string) {
	for _, hash := range hashes {
		s.wanted.announce(want{Hash: hash})
	}
}

// UnlessWanted calls remove, unless a blob has been put for an event that is not written yet. No [Store.Put] can come between.
func (s *Store) UnlessWanted(hash string, remove func() error) (wanted bool, err error) {
	s.wanted.mu.Lock()
	defer s.wanted.mu.Unlock()
	if time.Since(s.wanted.since[hash]) < patience {
		return true, nil
	}
	return false, remove()
}
