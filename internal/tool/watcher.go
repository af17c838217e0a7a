package tool

import (
	"context"
	"slices"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
)

// A Watcher has a part in every call that is not [ReadOnly], inner ones too. Any part may be nil.
type Watcher struct {
	// Reads gives it a part in those that are too.
	Reads bool
	// Check sees a call that the user's rules would let through or ask about, and may refuse it
	// or have more approved. It must change nothing: a call that waits is checked again.
	Check func(context.Context, Env, Pending) (Demand, error)
	// Around runs a call whose intent is on disk, and may add to its result.
	Around func(ctx context.Context, env Env, call Pending, run func() Result) Result
	// Recover returns what a call that was cut off has changed, with its inner ones. The env says only which call and where.
	Recover func(Env) []journal.Change
}

// A Remediable refusal loads the group of tools by which the model can do something about it.
type Remediable interface {
	error
	Remedy() (group string)
}

// A Noticed refusal has something to tell the user as well.
type Noticed struct {
	Err    error
	Notice string
	// Untrusted is as in a [Result].
	Untrusted bool
}

func (n Noticed) Error() string { return n.Err.Error() }

// A Pending call has not run yet.
type Pending struct {
	model.Call
	// Command is its command line, if it has one.
	Command string
	// Plans says that it changes only the files in Plan, which may be none.
	Plans bool
	Plan  []Change
	// ByRule says that Keel makes it for a project's rule, and no model does.
	ByRule bool
	// Foreign says that it works outside Keel, so that what it touches is not known.
	Foreign bool
}

// A Demand is what a watcher makes a call depend on.
type Demand struct {
	// Targets are judged as the call's own are, and what is approved holds for its inner calls.
	Targets []permission.Target
	// Guarded become those of the call's workspace.
	Guarded []string
}

func (p *passage) pending() Pending {
	return Pending{
		Call: p.call.Call, Command: p.verdict.Command, Plans: p.plans, Plan: p.plan.Changes, ByRule: p.call.ByRule,
		Foreign: p.foreign,
	}
}

// check adds what the watchers demand to what the call needs.
func (p *passage) check(ctx context.Context) error {
	for _, w := range p.Watchers {
		if w.Check == nil || p.reads && !w.Reads {
			continue
		}
		demand, err := w.Check(ctx, p.env, p.pending())
		if err != nil {
			return err
		}
		for _, target := range demand.Targets {
			verdict, err := p.policy.Confined().Judge(p.caller.Workspace, []permission.Target{target})
			if err != nil {
				return err
			}
			p.verdict.Need(verdict.Needs, verdict.Grants)
		}
		p.env.Workspace.Guarded = append(p.env.Workspace.Guarded, demand.Guarded...)
	}
	return nil
}

// watched runs the call inside its watchers, the first of them outermost.
func (p *passage) watched(ctx context.Context, run func() Result) Result {
	for _, w := range slices.Backward(p.Watchers) {
		if inner := run; w.Around != nil && (!p.reads || w.Reads) {
			run = func() Result { return w.Around(ctx, p.env, p.pending(), inner) }
		}
	}
	return run()
}

// Recover adds what the watchers know to the receipt of a call, if that was cut off.
func (g *Gate) Recover(caller Caller, call Call, receipt journal.Receipt) journal.Receipt {
	env := Env{Session: caller.Session, Run: caller.Run, Key: call.Key(caller.Session, caller.Run), Created: caller.Created, Workspace: caller.Workspace}
	for _, w := range g.Watchers {
		if receipt.Unknown && w.Recover != nil {
			receipt.Changes = append(receipt.Changes, w.Recover(env)...)
		}
	}
	return receipt
}
