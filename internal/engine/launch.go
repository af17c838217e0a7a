package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/tool"
)

// delegate returns a call's delegation, or its refusal if that is over a limit.
func (s *session) delegate(call tool.Call, d journal.Delegated) journal.Body {
	b, depth := s.Budget().OrDefault(), s.state.created.Depth
	if depth > 0 {
		b.Subagents = max(1, b.Subagents/4)
	}
	switch left := b.Subagents - s.state.run.spent.children; {
	case d.Speak:
	case depth >= b.SubagentDepth:
		return call.Settle(fmt.Sprintf("Subagents may go only %d deep, so none was started. Do the work yourself.", b.SubagentDepth))
	case len(d.Tasks) > left:
		return call.Settle(fmt.Sprintf("This turn may start %d subagents and has %d left, so none of these was started. Do the rest yourself.", b.Subagents, left))
	}
	return d
}

// launch starts a task if its time has come. It stays queued if that may yet, and is stopped if that never will.
func (s *session) launch(ctx context.Context, call tool.Call, i int) (run journal.RunID, _ journal.Status, err error) {
	r, task := &s.state.run, call.Delegated.Tasks[i]
	task.Input.ID = fmt.Sprintf("%s-%d", call.Key(s.id, r.number), i)
	key := fmt.Sprintf("child:%s:%s", s.id, cmp.Or(task.Agent, task.Input.ID))

	before := journal.Heard{Status: journal.Completed}
	if call.Delegated.Chain && i > 0 {
		before = call.Children[i-1]
		task.Input.ForModel = sentences(task.Input.ForModel, "[Keel: The step before yours answered:]\n"+before.Answer)
	}
	switch {
	case r.halt != nil:
		return s.begun(ctx, key, task.Input.ID)
	case before.Status.Open() || r.atWork() >= childrenAtOnce:
		return run, journal.Queued, nil
	case before.Status != journal.Completed:
		return run, journal.Stopped, nil
	}

	spec, err := s.childSpec(key, task)
	if err != nil {
		return run, "", err
	}
	id, err := s.Create(ctx, spec)
	if err != nil {
		return run, "", err
	}
	task.Input.Seat = &journal.Seat{Run: r.number, Call: call.Index, Task: i, Aloud: call.Delegated.Speak && len(call.Children) == 1}
	input, err := s.handDown(ctx, task, call)
	if err != nil {
		return run, "", err
	}
	accepted, err := s.Submit(ctx, id, input)
	return accepted.Run, journal.Running, err
}

// begun finds a run that was started just before a crash, and never recorded.
func (e *Engine) begun(ctx context.Context, key, input string) (run journal.RunID, _ journal.Status, err error) {
	id, found, err := e.Journal.FindSession(ctx, key)
	var event journal.Event
	if found {
		event, found, err = e.Journal.FindInput(ctx, id, input)
	}
	if !found {
		return run, journal.Stopped, err
	}
	return journal.RunID{Session: id, Number: event.Run}, journal.Running, nil
}

func (s *session) childSpec(key string, task journal.Task) (spec Spec, err error) {
	parent, turn := s.state.created, s.state.run.number
	child := &spec.Created
	*child = parent.In(task.Worktree)
	child.Purpose, child.Post, child.Key, child.Instructions, child.Mode = journal.Subagent, "", key, task.Instructions, s.state.Mode
	child.Lineage = journal.Lineage{Parent: s.id, Root: cmp.Or(parent.Root, s.id), Depth: parent.Depth + 1, FirstTurn: turn, LastTurn: turn}
	spec.Settings.Title = new(snip.Characters(task.Name, MaxTitle))
	switch {
	case task.Agent != "":
		child.Agent, child.Depth, child.FirstTurn, child.LastTurn = task.Agent, parent.Depth, journal.Endless, journal.Endless
	case task.Fork:
		child.FirstTurn, spec.fork = 0, new(journal.Snapshot)
		if spec.fork.History, err = s.state.history.Fork(); err == nil {
			spec.fork.Facts, err = journal.Marshal(facts{Mode: s.state.Mode, Loaded: s.state.Loaded, Seen: s.state.Seen})
		}
	}
	return spec, err
}

// handDown returns a task's input with all that binds its parent's run, and with a share of what that may still spend.
func (s *session) handDown(ctx context.Context, task journal.Task, call tool.Call) (input journal.Input, err error) {
	r, b := &s.state.run, s.Budget().OrDefault()
	sharers, took := r.sharers(), r.spent.time
	if call.Delegated.Chain { // The run is charged with its time only at its end.
		took += call.Took()
	}
	input = task.Input
	input.Source, input.Unattended, input.Cautious, input.ReadOnly = r.source, r.unattended, r.cautious, input.ReadOnly || r.readOnly
	input.Cap.Tokens = share(r.spent.tokens, sharers, 1, b.Tokens, r.cap.Tokens)
	input.Cap.Dollars = share(r.spent.dollars, sharers, 1e-9, b.Dollars, r.cap.Dollars)
	input.Cap.Time = share(took, 1, time.Second, r.cap.Time)
	if task.Agent == "" {
		input.Model, input.Thinking = cmp.Or(input.Model, r.choice.Model, s.state.Choice.Model), cmp.Or(r.choice.Thinking, s.state.Choice.Thinking)
		input.Timeout = share(0, 1, time.Second, cmp.Or(input.Timeout, time.Duration(b.SubagentMinutes)*time.Minute), share(took, 1, time.Second, r.timeout))
	}
	input.Retention, err = s.Journal.Retention(ctx, journal.RunID{Session: s.id, Number: r.number})
	return input, err
}

// sharers counts the children that have yet to end. Each step of a chain leaves what it does not spend to the next, so a chain is one.
func (r *run) sharers() (n int) {
	for _, call := range r.calls {
		open := count(call.Children, journal.Status.Open)
		if open > 0 && call.Delegated.Chain {
			open = 1
		}
		n += open
	}
	return n
}

// share divides what is left under the lowest of some limits. Zero is no limit, so a share is never less than least.
func share[N ~int | ~int64 | ~float64](spent N, among int, least N, limits ...N) (each N) {
	for _, limit := range limits {
		if left := max(least, (limit-spent)/N(among)); limit > 0 && (each == 0 || left < each) {
			each = left
		}
	}
	return each
}

// withOwn is like with, for what is done to a child only through its parent.
func (e *Engine) withOwn(ctx context.Context, id string, use func(*session) error) error {
	return e.with(ctx, id, func(s *session) error {
		if err := refuseChild(s.state.created); err != nil {
			return err
		}
		return use(s)
	})
}

// refuseChild keeps a child for its parent alone.
func refuseChild(session journal.Created) error {
	if session.Parent == "" {
		return nil
	}
	return fault.Conflict.Mark(lang.Errorf("This session works for another, and can only be read or stopped. Go on in the session %s.", session.Root))
}
