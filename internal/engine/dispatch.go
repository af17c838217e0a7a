package engine

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"keel/internal/cluster"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/store"
)

// In a cluster, the node that takes an input drives it at once if it has a place free. The input's job
// is committed with it all the same, and has another node take it up if this one is full or dies.

// sweepDue is how soon work that has neither an owner nor a job is found.
const sweepDue = time.Second

// A dispatcher is what an engine needs to share its work with other nodes.
type dispatcher struct {
	queue    *cluster.Queue
	sweep    func(context.Context)
	shedding *lanes.Lanes
	// places limits the families that are driven at once, and crowded says that a job waits for one.
	places  *semaphore.Weighted
	crowded atomic.Bool
}

func (e *Engine) joinCluster() {
	e.queue, e.sweep = e.Node.Queue("runs", e.takeUp), e.Node.Chore("sweep", sweepDue, e.queueOwnerless)
	e.places, e.shedding = semaphore.NewWeighted(int64(e.Places)), lanes.New(e.alive, e.shed)
	e.sessions.families, e.sessions.places, e.sessions.shed = map[string]*family{}, e.places, func() { e.shedding.Kick("") }
}

// job is that of the session's work. Each chat is a sender of its own, and so is each other way in.
func (s *session) job() cluster.Job {
	if s.state.created.Channel != "" {
		return cluster.Job{Key: s.id}
	}
	return cluster.Job{Key: s.id, Sender: "by " + s.state.Source}
}

// dispatch adds the job of a staged input to its transaction.
func (s *session) dispatch(tx *store.Tx) {
	if s.Node != nil && s.state.created.Parent == "" && s.state.busy() && slices.ContainsFunc(s.staged, isInput) {
		s.queue.AddWith(tx, s.job())
	}
}

func isInput(event journal.Event) bool {
	_, is := event.Body.(journal.Input)
	return is
}

// admitted reports whether the session may have a driver on this node now.
func (s *session) admitted() bool {
	if s.family == nil || s.sessions.place(s.family) || s.rooted(s.family) {
		return true
	}
	s.sessions.refuse(s.family, s.job())
	return false
}

// givesWay sends a session to the back of the queue between two of its runs, if others are waiting there.
func (s *session) givesWay() bool {
	if !s.crowded.Load() || s.state.created.Parent != "" || s.state.run.number != 0 || !s.due() || s.rooted(s.family) {
		return false
	}
	s.sessions.refuse(s.family, s.job())
	return true
}

func (c *cache) place(f *family) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.placed = f.placed || f.drivers == 0 && c.places.TryAcquire(1); f.placed {
		f.refused = nil
	}
	return f.placed || f.drivers > 0
}

func (c *cache) refuse(f *family, job cluster.Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.refused = &job
}

// takeUp waits for a place for a job's session, if nobody has that in hand.
func (e *Engine) takeUp(ctx context.Context, job cluster.Job, queued time.Time) {
	if !e.ownerless(ctx, job.Key) { // After any failure here, the sweep queues it again.
		return
	}
	e.crowded.Store(true)
	err := e.places.Acquire(ctx, 1)
	if e.crowded.Store(false); err != nil {
		return
	}
	given := false
	err = e.with(ctx, job.Key, func(s *session) error {
		if given = s.driver == nil && s.due() && e.sessions.give(s.family); s.wake() {
			e.Waited(time.Since(queued))
		}
		return nil
	})
	if !given {
		e.places.Release(1)
	}
	if err != nil && !isElsewhere(err) && ctx.Err() == nil {
		slog.Error("cannot resume a session", "session", job.Key, "error", err)
	}
}

// ownerless reports whether a session is known to have an open run, and no node.
func (e *Engine) ownerless(ctx context.Context, id string) bool {
	if e.sessions.has(id) {
		return false
	}
	stored, err := e.Journal.Session(ctx, id)
	if err != nil || !stored.Busy {
		return false
	}
	vacant, _ := e.Node.Vacant(ctx, lockOf(stored.Family))
	return len(vacant) > 0
}

// give reports whether a family needed the place that it is offered.
func (c *cache) give(f *family) (needed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	needed, f.placed = !f.placed, true
	return needed
}

// queueOwnerless gives a job to each session that has work to do, and neither an owner nor a job.
func (e *Engine) queueOwnerless(ctx context.Context) {
	due, err := e.Journal.Due(ctx)
	if len(due) == 0 {
		return
	}
	locks := make([]string, len(due))
	for i, each := range due {
		locks[i] = lockOf(each.Family)
	}
	vacant, unread := e.Node.Vacant(ctx, locks...)
	waiting, unlisted := e.queue.Waiting(ctx)
	slices.Sort(vacant)
	slices.Sort(waiting)
	var jobs []cluster.Job
	for i, each := range due {
		_, ownerless := slices.BinarySearch(vacant, locks[i])
		if _, queued := slices.BinarySearch(waiting, each.Session); ownerless && !queued {
			jobs = append(jobs, cluster.Job{Key: each.Session})
		}
	}
	if err = cmp.Or(err, unread, unlisted); err == nil && len(jobs) > 0 {
		err = e.queue.Add(ctx, jobs...)
	}
	if err != nil && ctx.Err() == nil {
		slog.Error("cannot queue the work that has no owner", "error", err)
	}
}

// Share sweeps for work that has no owner, and gives up the sessions that rest, until ctx ends.
func (e *Engine) Share(ctx context.Context) {
	for ; ctx.Err() == nil; lanes.Sleep(ctx, sweepDue) {
		if e.shedding.Kick(""); !e.Quiet {
			e.sweep(ctx)
		}
	}
}

// Queued returns how many sessions wait for a node, in the whole cluster.
func (e *Engine) Queued() int {
	waiting, _ := e.queue.Waiting(e.alive) // Then the health check fails too.
	return len(waiting)
}

// waitAnywhere is [Engine.Wait] for a run that any node may have.
func (e *Engine) waitAnywhere(ctx context.Context, id journal.RunID) (run Run, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.draining, cancel)()
	for items, unread := range e.Journal.Follow(ctx, id.Session, math.MaxInt64) {
		if run.ID == "" || slices.ContainsFunc(items, func(item journal.Item) bool { return item.Delta == nil && item.Event.MovesRuns() }) {
			var standing journal.Ended
			standing, err = e.Journal.Standing(ctx, id)
			if run.ID == "" && standing.Status.Active() && !e.Node.Serves() {
				err = e.Resume(ctx, id.Session)
			}
			if standing.Status == journal.Running && e.ownerless(ctx, id.Session) {
				standing.Status = journal.Queued
			}
			run = ended(id, standing)
		}
		if err = cmp.Or(unread, err); err != nil || !run.Status.Active() {
			break
		}
	}
	return run, err
}
