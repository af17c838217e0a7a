package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/snip"
)

const (
	// maxInnerCalls limits those of one call.
	maxInnerCalls = 1000
	// keptInner is how much of an inner call's arguments, and of its result, the journal has. Its caller gets all.
	keptInner = 2 << 10
	// keptFetched is how much of a page is remembered for the addresses in it.
	keptFetched = 64 << 10
	// MaxInnerResult limits the text that one gives its caller, which has to hold it.
	MaxInnerResult = 8 << 20
)

// ErrMustWait says that an inner call did not run, or has no result yet, because it would have to
// wait for the user or for subagents. A live process cannot: only a call of the model's own can.
var ErrMustWait = errors.New("it would have to wait")

// inside is what a call's inner calls have come to. Its changes and notices become the call's own.
type inside struct {
	mu sync.Mutex
	// calls counts those that have begun.
	calls int
	// order has their numbers, and 0 for the call itself, as their work ended. Undo needs it, and
	// receipts come in another: a rule's command is done before the call that it follows is.
	order   []int
	changes map[int][]journal.Change
	notice  string
	// fetched has the texts that they brought from the web.
	fetched []string
	// running counts its own that have not ended, and overlapped says that there have been several at once.
	running    int
	overlapped bool
}

func (in *inside) count(more int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.running += more
	in.overlapped = in.overlapped || in.running > 1
}

// Call makes an inner call, which passes the gate as any other, with a judgement, an intent and a receipt
// of its own. It is safe for concurrent use. With an error nothing was done, and no more should be tried.
func (e Env) Call(ctx context.Context, call model.Call) (journal.Receipt, error) {
	e.passage.inside.count(1)
	defer e.passage.inside.count(-1)
	return e.passage.callInner(ctx, Call{Call: call})
}

// Inner reports whether the call is made by another, so that no model may ever see its result.
func (e Env) Inner() bool { return e.passage != nil && e.passage.outer != nil }

// Again reports whether a crash cut the call off before, so that its work may be done already.
func (e Env) Again() bool { return e.passage != nil && e.passage.call.Begun }

// CallByRule is [Env.Call] for a command that a project's file names. It never leaves the sandbox.
func (e Env) CallByRule(ctx context.Context, call model.Call) (journal.Receipt, error) {
	return e.passage.callInner(ctx, Call{Call: call, ByRule: true, Asked: &journal.Wait{Needs: e.passage.verdict.Needs}, Answer: &journal.Answer{Decision: journal.Once}})
}

// top returns the call of the model's own that this one is part of.
func (p *passage) top() *passage {
	for p.outer != nil {
		p = p.outer
	}
	return p
}

// worked notes that the call's own work has ended.
func (p *passage) worked() {
	all := &p.top().inside
	all.mu.Lock()
	defer all.mu.Unlock()
	all.order = append(all.order, p.call.Inner)
}

func (p *passage) callInner(ctx context.Context, call Call) (journal.Receipt, error) {
	top := p.top()
	top.inside.mu.Lock()
	if top.inside.calls++; top.inside.changes == nil {
		top.inside.changes = map[int][]journal.Change{}
	}
	call.Step, call.Index, call.Inner = top.call.Step, top.call.Index, top.inside.calls
	top.inside.mu.Unlock()
	if call.Inner > maxInnerCalls {
		return journal.Receipt{}, fmt.Errorf("one call may make %d others at most", maxInnerCalls)
	}

	event := journal.Inner{Call: call.Index, Number: call.Inner, Tool: call.Name, Subject: call.Subject()}
	event.Arguments = snip.Ends(call.Arguments, keptInner, "…")
	caller := top.caller
	caller.Intend = func(intent journal.Body) error {
		begun := event
		begun.Planned = intent.(journal.Intent).Changes
		return top.caller.Intend(begun)
	}
	outcome, err := p.pass(ctx, caller, call, p)
	receipt, ended := outcome.(journal.Receipt)
	if wait, ok := outcome.(journal.Wait); ok && len(wait.Needs) > 0 {
		return receipt, fmt.Errorf("%w for the user to approve %q", ErrMustWait, wait.Needs)
	} else if err != nil {
		return receipt, err
	} else if !ended {
		return receipt, ErrMustWait
	}

	kept := receipt
	kept.Text, kept.Quotes = snip.Ends(receipt.Text, keptInner, "\n…\n"), nil
	event.Receipt = &kept
	top.inside.mu.Lock()
	defer top.inside.mu.Unlock()
	top.inside.changes[call.Inner], top.inside.notice = kept.Changes, Lines(top.inside.notice, kept.Notice)
	if receipt.Web != "" {
		top.inside.fetched = append(top.inside.fetched, snip.Ends(receipt.Text, keptFetched, "\n"))
	}
	top.caller.Record(event)
	return receipt, nil
}

// adopt makes what its inner calls did part of a call's receipt. Those of a watcher may have come before or after its own changes.
func (p *passage) adopt(receipt *journal.Receipt) {
	if p.inside.calls == 0 {
		return
	}
	p.inside.changes[0] = receipt.Changes
	var lists [][]journal.Change
	for _, number := range p.inside.order {
		lists = append(lists, p.inside.changes[number])
	}
	if receipt.Changes = slices.Concat(lists...); p.inside.overlapped { // A checkpoint may credit one command with another's work.
		receipt.Changes = interleave(lists)
	}
	receipt.Notice = Lines(receipt.Notice, p.inside.notice)
}

// confine keeps a call that a project's file names in the sandbox, or refuses it.
func confine(policy permission.Policy, targets []permission.Target) (permission.Policy, error) {
	for _, t := range targets {
		if t.Kind() == permission.Host {
			return policy, errors.New("a project's commands run only in the sandbox, and there is none here")
		}
	}
	return policy.Confined(), nil
}
