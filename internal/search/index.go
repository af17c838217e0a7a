package search

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"keel/internal/cluster"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/prompt"
	"keel/internal/store"
)

const (
	// A search catches up by itself, so the background work need only keep that short.
	// It waits for a long while, or for many messages, since its syncs compete with those of turns.
	restFor   = 5 * time.Minute
	restUntil = 2000
	// glance is how often it looks whether it has rested enough.
	glance = 5 * time.Second
)

// Options are what an [Index] is built on.
type Options struct {
	DB      *store.DB
	Journal *journal.Journal
	Sources *prompt.Sources
	// Model names the embeddings model of the moment, if there is one.
	Model func() string
	Embed func(ctx context.Context, model string, texts []string) ([][]float32, error)
	Node  *cluster.Node
}

// An Index is that of all conversations.
type Index struct {
	Options
	// indexing is held by the one who catches up, and among nodes so is writing.
	indexing *semaphore.Weighted
	writing  cluster.Mutex
	// scanned says that the sessions which an earlier process left behind have been noted.
	scanned atomic.Bool
	vectors vectors

	mu sync.Mutex
	// behind has the sessions that may have something to index, and fresh counts their new messages.
	behind map[string]bool
	fresh  int
}

// New returns an index. It reads nothing until it is used.
func New(o Options) *Index {
	x := &Index{Options: o, indexing: semaphore.NewWeighted(1), behind: map[string]bool{}}
	x.writing, x.vectors.embedding = cluster.Mutex{Node: o.Node, Name: "indexing"}, cluster.Mutex{Node: o.Node, Name: "embedding"}
	o.Node.OnGap(func() { x.scanned.Store(false) })
	return x
}

// Observe notes the session of an event that may have given it something to index.
func (x *Index) Observe(session string, event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Input, journal.Interpreted, journal.Reply, journal.Heard, journal.Retained:
	case journal.Changed:
		if body.Trashed != nil { // What a search has quoted from it goes, or comes back.
			x.Sources.Changed()
		}
	default:
		return
	}
	x.Note(session)
}

// Note is for a session that may have something to index.
func (x *Index) Note(session string) {
	x.mu.Lock()
	x.behind[session] = true
	x.fresh++
	x.mu.Unlock()
}

// Run keeps the index and its vectors nearly up to date, until ctx ends.
func (x *Index) Run(ctx context.Context) {
	due := time.Now().Add(time.Minute) // The start is well over by then.
	for lanes.Sleep(ctx, glance) {
		x.mu.Lock()
		many := x.fresh >= restUntil
		x.mu.Unlock()
		if !many && time.Now().Before(due) && x.Model() == "" {
			continue
		}
		due = time.Now().Add(restFor)
		err := x.catchUp(ctx)
		if err == nil {
			err = x.embedAll(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Error("cannot bring the search index up to date", "error", err)
		}
	}
}

// searchable is true of a row of sessions that a search may find.
const searchable = `purpose = 'conversation' AND trashed_at = 0 AND retention NOT IN ('not_searchable', 'turn_only')`

// catchUp indexes every message that is stored by now.
func (x *Index) catchUp(ctx context.Context) (err error) {
	if err := x.indexing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer x.indexing.Release(1)
	x.writing.Lock()
	defer x.writing.Unlock()

	x.mu.Lock()
	sessions := slices.Collect(maps.Keys(x.behind))
	clear(x.behind)
	x.fresh = 0
	x.mu.Unlock()
	if !x.scanned.Swap(true) {
		sessions, err = store.All(ctx, x.DB, store.Column[string], `SELECT id FROM sessions LEFT JOIN search_sessions ON session_id = id
			WHERE seq > COALESCE(through, 0) AND `+searchable)
	}
	if err == nil {
		err = x.index(ctx, sessions)
	}
	if err != nil { // The cursors know what it has left undone.
		x.scanned.Store(false)
	}
	return err
}
