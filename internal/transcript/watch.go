package transcript

import (
	"cmp"
	"context"
	"slices"

	"keel/internal/journal"
)

// A Patch is a change to a transcript on show, with all the rules applied: its
// reader replaces turns and appends text, and knows no kind of event.
type Patch struct {
	Transcript *Transcript `json:"transcript,omitempty" doc:"The latest turns. It comes first."`
	Turn       *Turn       `json:"turn,omitempty" doc:"Replaces the turn of its number, or follows the last."`
	Kept       int         `json:"kept,omitempty" doc:"How many of that turn's steps are unchanged, and left out."`
	Erased     int         `json:"erased,omitempty" doc:"The number of a turn that has been deleted."`
	Settled    bool        `json:"settled,omitempty" doc:"All deltas so far are superseded."`
	Delta      *Delta      `json:"delta,omitempty" doc:"More of the step in progress."`
}

// Watch shows the turns that a query chooses and then every change, with a call
// of flush whenever it is about to wait. A patch is valid only during its call.
// It returns why it could not go on.
func Watch(ctx context.Context, j *journal.Journal, q Query, show func(Patch), flush func()) error {
	page, err := Read(ctx, j, q)
	if err != nil {
		return err
	}
	show(Patch{Transcript: &page})
	w := watcher{journal: j, session: q.Session, open: map[int]*Turn{}}
	for _, turn := range page.Items {
		w.remember(&turn)
	}
	// A long queue would otherwise hide the turn that is being worked on.
	if first, found, _ := j.FirstOpen(ctx, q.Session, page.Seq); found && w.open[first] == nil { // What fails here fails below too.
		patch, err := w.reread(ctx, first, page.Seq)
		if err != nil {
			return err
		}
		show(patch)
	}
	for items, err := range j.Follow(ctx, q.Session, page.Seq) {
		for i := 0; i < len(items) && err == nil; i++ {
			var patch Patch
			if patch, err = w.patch(ctx, items[i]); patch != (Patch{}) {
				show(patch)
			}
		}
		if err != nil {
			return err
		}
		flush()
	}
	return ctx.Err()
}

type watcher struct {
	journal *journal.Journal
	session string
	// open are the turns that have not ended, as the reader has them.
	open map[int]*Turn
}

func (w watcher) remember(turn *Turn) {
	if delete(w.open, turn.Number); turn.Status.Open() {
		w.open[turn.Number] = turn
	}
}

func (w watcher) reread(ctx context.Context, number int, through int64) (Patch, error) {
	turn, err := readTurn(ctx, w.journal, journal.RunID{Session: w.session, Number: number}, through)
	turn.trim()
	w.remember(&turn)
	return Patch{Turn: &turn}, err
}

func (w watcher) patch(ctx context.Context, item journal.Item) (Patch, error) {
	update, number := UpdateOf(w.session, item), item.Event.Run
	if delta := item.Delta; delta != nil {
		if number = delta.Run; delta.Kind == journal.DeltaReset {
			return Patch{Settled: true}, nil
		} else if delta.Kind != journal.DeltaStalled {
			return Patch{Delta: update.Delta}, nil
		}
	}
	switch item.Event.Body.(type) {
	case journal.Erased, journal.Blank: // A reader that lags comes upon the blanks first.
		delete(w.open, number)
		return Patch{Erased: number}, nil
	}
	turn := w.open[number]
	switch {
	case turn == nil && (number == 0 || item.Delta != nil):
		return Patch{}, nil
	case turn == nil: // It is new, or it has ended and is being undone.
		return w.reread(ctx, number, item.Event.Seq)
	}
	kept, begun := len(turn.Steps), turn.Status != journal.Queued
	if index, ok := update.Call(); ok {
		call := turn.Call(index)
		kept = max(0, slices.IndexFunc(turn.Steps, func(step Step) bool { return step.Call == call }))
	}
	turn.Apply(update)
	w.remember(turn)
	rest := *turn
	rest.Steps = turn.Steps[kept:]
	// To cancel a queued turn settles nothing of the one that is running.
	return Patch{Turn: &rest, Kept: kept, Settled: cmp.Or(item.Delta != nil, begun && item.Event.EndsStep())}, nil
}
