package plan

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/store"
)

// Places is how many plans work at once.
const Places = 3

// setback is how long a plan is left alone after Keel itself has failed it, as with a full disk or a chat that is not connected yet.
const setback = 10 * time.Second

// A crew knows which plans have a goroutine. A plan that waits for the user has none, and so holds no place.
type crew struct {
	mu sync.Mutex
	// woken is nil unless plans are being run.
	woken chan struct{}
	// busy has the plans with a goroutine, and placed those of them that hold a place.
	busy, placed map[string]bool
	// parked has the sessions whose run may be waiting. Their plans are passed over until that changes.
	parked sync.Map
}

func (c *crew) present() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.woken != nil
}

func (c *crew) wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

// take reports whether a plan may have a goroutine. Only new work needs a free
// place: a run that is live goes on in any case, and news must not wait.
func (c *crew) take(id string, needsPlace bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy[id] || needsPlace && len(c.placed) >= Places {
		return false
	}
	c.busy[id], c.placed[id] = true, true
	return true
}

// strike takes a plan off one of the crew's lists.
func (c *crew) strike(list map[string]bool, id string) {
	c.mu.Lock()
	delete(list, id)
	c.mu.Unlock()
	c.wake()
}

func (c *crew) crowded() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.placed) > Places
}

func (c *crew) unpark(session string) {
	if _, was := c.parked.LoadAndDelete(session); was {
		c.wake()
	}
}

// Observe takes up a plan again once its step's wait is over.
func (d *Desk) Observe(session string, event journal.Event) {
	switch event.Body.(type) {
	case journal.Answer, journal.Halted:
		d.unpark(session)
	}
}

// Forget does the same once the step's session has been deleted.
func (d *Desk) Forget(session string) { d.unpark(session) }

// Run works on the plans that are due, until ctx ends. Recovery is the same query that finds new work.
func (d *Desk) Run(ctx context.Context) { d.duty.Hold(ctx, d.run) }

func (d *Desk) run(ctx context.Context) {
	woken := make(chan struct{}, 1)
	d.crew.mu.Lock()
	d.crew.woken, d.crew.busy, d.crew.placed = woken, map[string]bool{}, map[string]bool{}
	d.crew.mu.Unlock()

	var workers sync.WaitGroup
	defer workers.Wait()
	for {
		if err := d.dispatch(ctx, &workers); err != nil {
			recoverFrom(ctx, "", err)
			d.crew.wake()
		}
		select {
		case <-ctx.Done():
			return
		case <-woken:
		}
	}
}

func (d *Desk) dispatch(ctx context.Context, workers *sync.WaitGroup) error {
	type due struct {
		id, session string
		status      Status
	}
	plans, err := store.All(ctx, d.DB, func(row store.Row) (p due, err error) {
		err = row.Scan(&p.id, &p.session, &p.status)
		return p, err
	}, `SELECT id, working, status FROM plans WHERE due ORDER BY status = 'queued', changed_at`)
	for _, p := range plans {
		if _, parked := d.crew.parked.Load(p.session); parked || ctx.Err() != nil || !d.crew.take(p.id, p.status == Queued) {
			continue
		}
		workers.Go(func() {
			defer d.crew.strike(d.crew.busy, p.id)
			err := unlessGone(d.work(ctx, p.id))
			if d.crew.strike(d.crew.placed, p.id); err != nil {
				recoverFrom(ctx, p.id, err)
			}
		})
	}
	return err
}

func recoverFrom(ctx context.Context, plan string, err error) {
	if fault.KindOf(err) != fault.Unavailable && ctx.Err() == nil {
		slog.Error("cannot work on plans", "plan", plan, "error", err)
	}
	lanes.Sleep(ctx, setback)
}
