// Package team gives each project a leader, who runs workers and keeps a board.
// Both are ordinary sessions, so what a session survives they survive. A turn that
// the leader starts is an errand, and its end is reported to whoever leads by then,
// once, whatever happens to the process in between (ledger.go, courier.go).
//
// Nothing is trusted from a session's own say: each call finds its caller's role in the store.
package team

import (
	"context"
	"sync"

	"keel/internal/card"
	"keel/internal/channel"
	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/mandate"
	"keel/internal/project"
	"keel/internal/store"
	"keel/internal/workspace"
	"keel/internal/worktree"
)

// Options are what teams work with.
type Options struct {
	DB       *store.DB
	Engine   *engine.Engine
	Projects *project.Registry
	Config   *config.Store
	Chats    *channel.Hub
	// Workspace returns what a session may read without asking.
	Workspace func(journal.Created) (workspace.Workspace, error)
	Worktrees *worktree.Grove
	// Announce tells the user of something in a session, wherever they are.
	Announce func(letter mandate.Letter, session string)
	// Changed is called after each change to a team or a card.
	Changed func()
	Node    *cluster.Node
}

// Teams runs the teams of all projects.
type Teams struct {
	Options
	cards   card.Board
	shelf   shelf
	roll    roll
	courier courier
	watch   watch
	// locks has a mutex for each project, under which its members change and its reports go out.
	locks cluster.Mutexes
}

// New returns teams that start no work once ctx has ended.
func New(ctx context.Context, o Options) *Teams {
	t := &Teams{Options: o, roll: roll{db: o.DB, unsure: o.Node != nil}, locks: cluster.Mutexes{Node: o.Node}}
	o.Node.OnGap(func() { go t.Recover(ctx) })
	t.cards = card.Board{DB: o.DB, Changed: o.Changed, Closed: freeSlots}
	t.shelf = shelf{config: o.Config, workspace: o.Workspace, checkModel: o.Engine.CheckModel}
	t.courier.start(ctx, t)
	t.watch.start(ctx, t)
	return t
}

func (t *Teams) lock(project string) (unlock func()) { return t.locks.Lock("team " + project) }

func (t *Teams) write(change func(*store.Tx) error) error {
	defer t.Changed()
	return t.DB.Write(change)
}

// Busy reports whether a report is on its way to a leader.
func (t *Teams) Busy() bool { return t.courier.busy() }

// Close returns when all work has stopped, once the context has ended.
func (t *Teams) Close() error {
	t.courier.lanes.Wait()
	t.watch.stop()
	return nil
}

// A roll knows which sessions may be in a team, so that no other's events cost a query.
type roll struct {
	db *store.DB
	// unsure says that other nodes may add to it.
	unsure bool

	mu       sync.Mutex
	sessions map[string]bool
	loaded   bool
}

func (r *roll) add(session string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sessions == nil {
		r.sessions = map[string]bool{}
	}
	r.sessions[session] = true
}

// has errs towards yes.
func (r *roll) has(session string) bool {
	if r.unsure {
		return true
	}
	r.mu.Lock()
	loaded, known := r.loaded, r.sessions[session]
	r.mu.Unlock()
	if loaded {
		return known
	}
	all, err := store.All(context.Background(), r.db, store.Column[string],
		`SELECT session_id FROM leaders UNION ALL SELECT session_id FROM workers UNION ALL SELECT session_id FROM errands UNION ALL SELECT session_id FROM reports`)
	if err != nil {
		return true
	}
	for _, id := range all {
		r.add(id)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.loaded = true
	return r.sessions[session]
}
