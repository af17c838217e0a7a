package engine

import (
	"context"
	"time"

	"keel/internal/cluster"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/undo"
)

// orders are all that changes a session. In a cluster each is carried out by the node that owns that.
type orders struct {
	// Promote makes a queued message a steer of the run in progress.
	Promote func(context.Context, journal.RunID) error
	// Stop ends one run, with its processes, and nothing else. Stopping a run that has ended does nothing.
	Stop func(context.Context, journal.RunID) error
	// Relay adds a turn in which other work says something in a conversation. It asks no model and waits
	// for no run, and the model reads it with the next message. An id that the session has had is not added again.
	Relay func(ctx context.Context, in, id, speaker string, said journal.Relayed) error
	// Change sets a session's title, model, thinking level, mode, retention or where it is kept.
	// A run in progress goes by them from its next step, and the trash stops it.
	Change func(ctx context.Context, id string, changed journal.Changed) error
	// Respond answers the approval or question with an id or a code, and lets its
	// run go on. It takes effect once: any later response is a [fault.Conflict].
	Respond func(ctx context.Context, idOrCode string, response Response) (journal.Approval, error)
	// Retain gives a turn another retention, whether or not it has ended. Withhold is for those who may only make it keep less.
	Retain, Withhold func(ctx context.Context, id journal.RunID, to journal.Retention) error
	// Erase deletes a turn that has ended, with the summaries, the title and the children that were made from it.
	Erase func(context.Context, journal.RunID) error
	// Undo puts back the files that a run changed. If any has changed since, it touches none, unless it is told to leave only those.
	Undo func(context.Context, journal.RunID, undo.Wish) (journal.Undone, error)
	// Aside asks a session's cheap model one thing on that session's account, and returns the answer.
	// A request that the model refused for its size is a [fault.TooLarge].
	Aside func(ctx context.Context, id string, q Question) (string, error)

	submit    func(ctx context.Context, id string, input journal.Input) (Accepted, error)
	spend     func(context.Context, journal.RunID, journal.Charge, model.Usage) error
	checkCaps func(context.Context, journal.RunID) error
	deleteIf  func(ctx context.Context, id string, trashedBy time.Time) error
}

func (e *Engine) routeOrders() orders {
	return orders{
		Promote:   cluster.Route(e.Node, "promote", e.promoteHere),
		Stop:      cluster.Route(e.Node, "stop", e.stopHere),
		Relay:     cluster.Route(e.Node, "relay", e.relayHere),
		Change:    cluster.Route(e.Node, "change", e.changeHere),
		Respond:   cluster.Route(e.Node, "respond", e.respondHere),
		Retain:    cluster.Route(e.Node, "retain", e.retainHere),
		Withhold:  cluster.Route(e.Node, "withhold", e.withholdHere),
		Erase:     cluster.Route(e.Node, "erase", e.eraseHere),
		Undo:      cluster.Route(e.Node, "undo", e.undoHere),
		Aside:     cluster.Route(e.Node, "aside", e.asideHere),
		submit:    cluster.Route(e.Node, "submit", e.submitHere),
		spend:     cluster.Route(e.Node, "spend", e.spendHere),
		checkCaps: cluster.Route(e.Node, "check caps", e.checkCapsHere),
		deleteIf:  cluster.Route(e.Node, "delete", e.deleteHere),
	}
}
