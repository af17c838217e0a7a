package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

// A call may delegate its work to children, which are sessions like any other.
// The parent's driver then tends them: it starts those whose time has come,
// records how each stands, and returns. Their news wakes it to do so again.
// Tending can be repeated to no effect, so recovery is only that.
//
// A parent takes a child's lock while it holds its own, and no child ever does the reverse.

// childrenAtOnce is how many children of a run work side by side.
const childrenAtOnce = 8

func (r *run) delegates() bool {
	return slices.ContainsFunc(r.calls, func(c tool.Call) bool { return c.Delegated != nil })
}

// atWork counts the children that have begun and not ended.
func (r *run) atWork() (n int) {
	for _, call := range r.calls {
		n += count(call.Children, func(s journal.Status) bool { return s.Open() && s != journal.Queued })
	}
	return n
}

func count(children []journal.Heard, counts func(journal.Status) bool) (n int) {
	for _, child := range children {
		if counts(child.Status) {
			n++
		}
	}
	return n
}

// tend brings the run up to date with its children, and them with it.
func (s *session) tend(ctx context.Context) error {
	if err := s.commit(); err != nil { // No child begins before its task is on disk.
		return err
	}
	r := &s.state.run
	var asking []journal.Wait
	for _, call := range r.calls {
		for i := range call.Children {
			wait := s.tendChild(ctx, r.calls[r.call(call.Index)], i)
			if wait != nil {
				wait.Call, wait.For, wait.Asker = call.Index, wait.ID, cmp.Or(wait.Asker, call.Delegated.Tasks[i].Name)
				asking = append(asking, *wait)
			}
		}
	}
	if err := s.settleProxy(ctx); err != nil {
		return err
	}
	for _, call := range r.calls {
		if call.Delegated != nil && count(call.Children, journal.Status.Open) == 0 {
			s.conclude(call)
		}
	}
	for _, wait := range asking {
		if r.wait != nil || r.halt != nil || s.spare(ctx, wait.For) {
			continue
		}
		if err := s.await(wait); err != nil {
			return err
		}
	}
	s.tended = s.state.seq
	return nil
}

// tendChild stages a child's news, and returns what it waits for, if anything.
func (s *session) tendChild(ctx context.Context, call tool.Call, i int) (wait *journal.Wait) {
	r, was := &s.state.run, call.Children[i]
	if !was.Status.Open() {
		return nil
	}
	now, err := was, error(nil)
	if was.Status == journal.Queued {
		now.Run, now.Status, err = s.launch(ctx, call, i)
	}
	if err == nil && now.Status != journal.Queued && now.Run.Number != 0 {
		wait, err = s.hear(ctx, &now, r.halt != nil)
	}
	if err != nil && s.draining.Err() != nil {
		return nil // It is no failure of the child's, and the next owner goes on.
	} else if err != nil {
		now.Status, now.Error = journal.Failed, err.Error()
	}
	if task := call.Delegated.Tasks[i]; !now.Status.Open() {
		if call.Delegated.Speak && now.Answer != "" {
			if now.Final = now.Answer; len(call.Children) > 1 {
				now.Final = fmt.Sprintf("**%s**\n\n%s", task.Name, now.Answer)
			}
		}
		if task.Agent == "" && now.Run.Number != 0 {
			_ = s.Forget(now.Run.Session, s.state.created.Family, false) // Nobody is left to end its jobs. Only the last of a family can fail.
		}
	}
	if now.Status != was.Status {
		s.stage(r.number, now)
	}
	return wait
}

// hear fills in how a child's run stands, and sees that it is being driven or else stopped.
func (e *Engine) hear(ctx context.Context, h *journal.Heard, stop bool) (wait *journal.Wait, err error) {
	if stop {
		err = e.Stop(ctx, h.Run)
	}
	var open bool
	err = cmp.Or(err, e.with(ctx, h.Run.Session, func(child *session) error {
		child.wake()
		saved := &child.saved
		h.Status, open = journal.Running, saved.run.number == h.Run.Number || saved.queued(h.Run.Number) >= 0
		if saved.run.number == h.Run.Number && !saved.due(time.Now()) {
			h.Status, wait = journal.Waiting, new(*saved.run.wait)
		}
		return nil
	}))
	if err != nil || open {
		return wait, orDeleted(err)
	}
	o, err := e.Await(ctx, h.Run)
	h.Status, h.Answer, h.Error, h.Unknown = o.Status, o.Answer, o.Error, o.Unknown
	h.Changes, h.Presented, h.Notices, h.Usage, h.Cost, h.Took = o.Changes, o.Presented, o.Notices, o.Usage, o.Cost, o.Took
	if o.Status != journal.Completed {
		h.Trail = o.Trail
	}
	return nil, orDeleted(err)
}

func orDeleted(err error) error {
	if fault.KindOf(err) == fault.NotFound {
		return lang.Errorf("Its session was deleted.")
	}
	return err
}

// conclude stages the receipt of a call whose children have all ended.
func (s *session) conclude(call tool.Call) {
	r := &s.state.run
	s.stage(r.number, call.Conclude(s.Workspace(s.state.created), s.state.created.Guest))
	var failures []string
	for i, child := range call.Children {
		if child.Status == journal.Failed {
			failures = append(failures, call.Delegated.Tasks[i].Name+": "+child.Error)
		}
	}
	if call.Delegated.Speak && len(failures) > 0 && r.halt == nil {
		s.stage(r.number, fail(strings.Join(failures, "\n"))...)
	}
}

// isNews reports whether a child's event changes how its parent stands.
func isNews(event journal.Event) bool {
	switch event.Body.(type) {
	case journal.Wait, journal.Answer, journal.Halted, journal.Ended:
		return true
	}
	return false
}

// nudge has a parent tend its children. It counts as a driver, so the engine never seems idle between the two.
func (s *session) nudge(parent string) {
	if parent == "" || !s.sessions.addDriver(s) {
		return
	}
	go func() {
		defer s.sessions.removeDriver(s)
		err := s.with(s.alive, parent, func(p *session) error {
			p.tended = 0
			p.wake()
			return nil
		})
		if err != nil && fault.KindOf(err) != fault.NotFound && s.alive.Err() == nil {
			slog.Error("cannot wake a parent", "session", parent, "error", err)
		}
	}()
}

// echo shows a delta in the parent's turn too, if that is where it belongs.
func (s *session) echo() func(journal.Delta) {
	events, parent, seat := s.Journal, s.state.created.Parent, s.state.run.seat
	return func(d journal.Delta) {
		if seat == nil || d.Kind != journal.DeltaChild && !seat.Aloud {
			return
		}
		if d.Run, d.After = seat.Run, 0; d.Kind == journal.DeltaChild {
			d.Call, d.Task = seat.Call, seat.Task
		}
		events.Broadcast(parent, d)
	}
}
