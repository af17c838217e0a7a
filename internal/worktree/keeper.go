package worktree

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/store"
)

// A keeper clears away the worktrees that nobody needs, when a turn or a session ends.
type keeper struct {
	lanes *lanes.Lanes
	// any is false only while there is known to be no worktree.
	any atomic.Bool
	// planted sets that on every node.
	planted func(bool)
}

// Keep starts the clearing away, until ctx ends. It returns a function that waits for that.
func (g *Grove) Keep(ctx context.Context, node *cluster.Node) (wait func() error) {
	g.tending.Node, g.tending.Name = node, "worktrees"
	g.keeper.planted = cluster.Share(node, "worktrees", g.keeper.any.Store)
	node.OnGap(func() { go g.Recover(ctx) })
	g.keeper.lanes = lanes.New(ctx, func(session string) {
		if err := g.sweep(context.WithoutCancel(ctx), session); err != nil {
			slog.Warn("cannot clear worktrees away", "error", err)
		}
	})
	return func() error {
		g.keeper.lanes.Wait()
		return nil
	}
}

// Recover looks at what an earlier owner left.
func (g *Grove) Recover(ctx context.Context) {
	if _, found, _ := store.One(ctx, g.DB, store.Column[string], `SELECT id FROM worktrees LIMIT 1`); found { // A failure leaves them for the next start.
		g.keeper.any.Store(true)
		g.keeper.lanes.Kick("")
	}
}

// Observe takes note of an event that has reached the disk.
func (g *Grove) Observe(session string, event journal.Event) {
	if !g.keeper.any.Load() {
		return
	}
	switch body := event.Body.(type) {
	case journal.Ended:
		g.keeper.lanes.Kick(session)
		g.Changed()
	case journal.Changed:
		if body.Archived != nil || body.Trashed != nil {
			g.keeper.lanes.Kick("")
		}
	}
}

// pastTheirTurn finds those for which no task of the turn that asked can still be queued.
const pastTheirTurn = `NOT EXISTS (SELECT 1 FROM runs WHERE session_id = worktrees.session_id AND number = run AND ended_seq IS NULL)`

// sweep removes what is not needed and holds no work: of the checkout that a session works in, or with none of all.
func (g *Grove) sweep(ctx context.Context, session string) error {
	g.tending.Lock()
	defer g.tending.Unlock()
	records, err := store.All(ctx, g.DB, g.scan, selectRecords+`WHERE `+pastTheirTurn+` AND ($1 = '' OR origin = (SELECT dir FROM sessions WHERE id = $1))`, session)
	for _, r := range records {
		err = cmp.Or(err, r.rejoin(), g.clear(ctx, r))
	}
	return err
}

// clear removes a worktree, unless it is in use or holds work.
func (g *Grove) clear(ctx context.Context, r record) error {
	if used, err := g.inUse(ctx, r); used || err != nil {
		return err
	}
	if w, err := g.work(ctx, r); err != nil || w.any() {
		return err
	}
	g.Closed(r.Dir)
	if w, err := g.work(ctx, r); err != nil || w.any() { // A background job may have written until it was ended.
		return err
	}
	return g.remove(r)
}

// inUse reports whether a session works in a worktree, or one that people can talk to is at home there.
func (g *Grove) inUse(ctx context.Context, r record) (bool, error) {
	_, found, err := store.One(ctx, g.DB, store.Column[string], `SELECT id FROM sessions
		WHERE purpose = 'conversation' AND archived = FALSE AND trashed_at = 0 AND active_at >= $2 AND dir = $1`, r.Dir, r.created.Add(-time.Second).UnixMicro())
	if found || err != nil {
		return found, err
	}
	return g.busy(ctx, r)
}

func (g *Grove) remove(r record) error {
	defer g.Changed()
	if err := r.uproot(); err != nil {
		return err
	}
	return g.DB.Exec(`DELETE FROM worktrees WHERE id = $1`, r.id)
}

// Discard throws a worktree's work away. One that is still in use goes back to what its origin has had, and any other is removed.
func (g *Grove) Discard(ctx context.Context, id string) error {
	g.tending.Lock()
	defer g.tending.Unlock()
	r, err := g.get(ctx, id)
	if err != nil {
		return err
	}
	busy, err := g.busy(ctx, r)
	used, unread := g.inUse(ctx, r)
	switch {
	case err != nil || unread != nil:
		return cmp.Or(err, unread)
	case busy:
		return fault.Conflict.Mark(lang.Errorf("Work is going on in that worktree; stop it first."))
	}
	if g.Closed(r.Dir); !used {
		return g.remove(r)
	}
	defer g.Changed()
	return g.plant(context.WithoutCancel(ctx), r)
}
