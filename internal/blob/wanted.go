package blob

import (
	"sync"
	"time"
)

// patience is how long a blob that was put is kept for an event that may yet refer to it, such as an upload for its message.
const patience = time.Hour

// wanted has the time at which each blob was put, until an event refers to it.
type wanted struct {
	mu    sync.Mutex
	since map[string]time.Time
	// tidyAt is the size at which those that nothing came of are dropped.
	tidyAt int
}

func (w *wanted) add(hash string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.since) >= w.tidyAt {
		kept := map[string]time.Time{}
		for other, at := range w.since {
			if time.Since(at) < patience {
				kept[other] = at
			}
		}
		w.since, w.tidyAt = kept, 2*len(kept)+64
	}
	w.since[hash] = time.Now()
}

// Held takes note that the journal now refers to some blobs.
func (s *Store) Held(hashes []string) {
	for _, hash := range hashes {
		s.wanted.mu.Lock()
		delete(s.wanted.since, hash)
		s.wanted.mu.Unlock()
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
