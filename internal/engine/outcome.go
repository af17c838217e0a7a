package engine

import (
	"context"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/snip"
)

// An Outcome is all that came of a run, for work that nobody watches.
type Outcome struct {
	journal.Ended
	Usage model.Usage
	// Cost is in US dollars.
	Cost      float64
	Presented []journal.Attachment
	// Changed lists the files that it wrote, and Notices what the user must be told, such as a call that was refused.
	Changed, Notices []string
	Changes          []journal.Change
	// Trail is the last that it said and did on the way, and Took the time of its requests and calls.
	Trail []string
	Took  time.Duration
	// Unknown says that some call was cut off, and may have had its effect.
	Unknown bool
	// WoundDown says that a budget ended it.
	WoundDown bool
	// Last is its latest receipt, if it has any.
	Last *journal.Receipt
}

func (o *Outcome) apply(event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Input:
		o.Notices = withNew(o.Notices, body.Notice)
	case journal.Reply:
		o.Usage, o.Cost, o.Took = o.Usage.Plus(body.Usage), o.Cost+body.Charge.Dollars(), o.Took+body.Took
		o.follow(body)
	case journal.Inner:
		if body.Receipt != nil && body.Receipt.Presented != nil {
			o.Presented = append(o.Presented, *body.Receipt.Presented)
		}
	case journal.Heard:
		o.Usage, o.Cost = o.Usage.Plus(body.Usage), o.Cost+body.Cost
		o.Presented, o.Unknown = append(o.Presented, body.Presented...), o.Unknown || body.Unknown
	case journal.AsideDone:
		o.Usage, o.Cost = o.Usage.Plus(body.Usage), o.Cost+body.Charge.Dollars()
	case journal.Receipt:
		o.Last, o.Unknown, o.Took, o.Changes = &body, o.Unknown || body.Unknown, o.Took+body.Took, append(o.Changes, body.Changes...)
		if body.Presented != nil {
			o.Presented = append(o.Presented, *body.Presented)
		}
		o.Notices = withNew(o.Notices, body.Notice)
		for _, change := range body.Changes {
			o.Changed = withNew(o.Changed, change.Path)
		}
	case journal.Note:
		o.WoundDown = o.WoundDown || body.WindDown
	case journal.Halted:
		o.WoundDown = o.WoundDown || body.Spent
	case journal.Ended:
		o.Ended = body
	}
}

func (o *Outcome) follow(reply journal.Reply) {
	const steps, longest = 12, 400
	if reply.Use == journal.Progress {
		o.Trail = withNew(o.Trail, snip.Ends(strings.TrimSpace(reply.Message.Text(model.KindText)), longest, "…"))
	}
	for _, call := range reply.Message.Calls() {
		o.Trail = append(o.Trail, call.Line())
	}
	o.Trail = o.Trail[max(0, len(o.Trail)-steps):]
}

// Await returns the outcome of a run once it has ended, however long it waits
// for an answer on the way. With an error, the outcome is what it has come to so far.
func (e *Engine) Await(ctx context.Context, id journal.RunID) (o Outcome, err error) {
	session, err := e.Journal.Session(ctx, id.Session)
	if err == nil {
		err = e.Journal.EachOfRun(ctx, id, session.Seq, o.apply)
	}
	if err != nil || o.Status != "" {
		return o, err
	}
	if err := e.Resume(ctx, id.Session); err != nil {
		return o, err
	}
	for items, err := range e.Journal.Follow(ctx, id.Session, session.Seq) {
		for _, item := range items {
			if item.Delta == nil && item.Event.Run == id.Number {
				o.apply(item.Event)
			}
		}
		if err != nil || o.Status != "" {
			return o, err
		}
	}
	return o, ctx.Err()
}
