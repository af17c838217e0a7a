package memory

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

type withholdArgs struct {
	untargeted
	Level journal.Retention `json:"level" enum:"no_memory,not_searchable,turn_only" doc:"Make no memory of it; also keep it from search; also drop it from this conversation's context"`
	Of    string            `json:"of,omitempty" enum:"this_turn,last_turn,conversation" doc:"last_turn covers this one too"`
}

func (s *Shelf) withhold(ctx context.Context, env tool.Env, args withholdArgs) (_ tool.Result, err error) {
	e, notice, spared := s.Engine, lang.T("This turn: %s", args.Level.Words()), int64(0)
	switch args.Of {
	case "conversation":
		var session journal.Session
		if session, err = e.Journal.Session(ctx, env.Turn.Session); err == nil {
			spared, err = s.spare(ctx, env, 0)
		}
		if err == nil {
			err = e.Change(ctx, env.Turn.Session, journal.Changed{Retention: new(journal.Stricter(session.Retention, args.Level))})
		}
		notice = lang.T("This conversation: %s", args.Level.Words())
	case "last_turn":
		before, failure := e.Journal.Runs(ctx, env.Turn.Session, math.MaxInt64, strconv.Itoa(env.Turn.Number), 1)
		if len(before.Items) == 0 {
			return tool.Result{}, cmp.Or(failure, errors.New("this is the first turn"))
		}
		if spared, err = s.spare(ctx, env, before.Items[0]); err == nil {
			err = e.Withhold(ctx, journal.RunID{Session: env.Turn.Session, Number: before.Items[0]}, args.Level)
		}
		notice = lang.T("This turn and the one before: %s", args.Level.Words())
	}
	if spared > 0 {
		notice += " " + lang.T("Waiting for review: %d. /memory review lists them.", spared)
	}
	return said("Done.", notice, cmp.Or(err, e.Withhold(ctx, env.Turn, args.Level), e.Purge(ctx)))
}

// spare sets aside the memories of the earlier turns that are about to be withheld, if a page
// or a file may have put the model up to that. They would be deleted otherwise.
func (s *Shelf) spare(ctx context.Context, env tool.Env, from int) (int64, error) {
	if doubt, err := s.doubtOf(ctx, runOf(env), ""); doubt == "" || err != nil {
		return 0, err
	}
	return s.setAside(`session_id = $1 AND session_id <> '' AND run >= $2 AND run < $3 AND state = 'kept' AND NOT reviewed`, env.Turn.Session, from, env.Turn.Number)
}
