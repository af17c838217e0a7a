package command

import (
	"cmp"
	"context"
	"strings"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
)

const retentionArgs = "[standard|no_memory|not_searchable|turn_only [last]]"

// forRetention returns the commands that say what is kept of a conversation.
func forRetention(e *engine.Engine) []Command {
	r := retentions{e}
	return []Command{
		{"retention", retentionArgs, lang.T("Show or set what is kept of this session, or of its last turn"), r.set},
		{"offrecord", "TEXT", lang.T("Send a message that no later turn, search or memory will have"), r.offRecord},
		{"erase", "[yes]", lang.T("Delete the last turn for good"), r.erase},
	}
}

type retentions struct{ *engine.Engine }

func (r retentions) set(ctx context.Context, id, args string) (Outcome, error) {
	words := append(strings.Fields(strings.ToLower(args)), "", "")
	level, of := journal.Retention(strings.ReplaceAll(words[0], "-", "_")), words[1]
	err := level.Check()
	switch {
	case err != nil || level == "":
	case of == "":
		err = cmp.Or(r.Change(ctx, id, journal.Changed{Retention: &level}), r.Purge(ctx))
	case of == "last" || of == "上一轮":
		return r.setLast(ctx, id, level)
	default:
		err = Misused("/retention " + retentionArgs)
	}
	if err != nil {
		return Outcome{}, err
	}
	session, err := r.Journal.Session(ctx, id)
	return Outcome{Text: lang.T("This conversation: %s", session.Retention.Words()) + " (" + string(session.Retention) + ")"}, err
}

func (r retentions) setLast(ctx context.Context, id string, level journal.Retention) (Outcome, error) {
	run, err := r.Journal.LastRun(ctx, id)
	if err == nil {
		err = cmp.Or(r.Retain(ctx, run, level), r.Purge(ctx))
	}
	if err == nil {
		level, err = r.Journal.Retention(ctx, run)
	}
	return Outcome{Text: lang.T("The last turn: %s", level.Words())}, err
}

func (r retentions) offRecord(ctx context.Context, id, text string) (Outcome, error) {
	input := Input(ctx, text)
	input.Retention, input.Steer = journal.TurnOnly, false
	accepted, err := r.Submit(ctx, id, input)
	return Outcome{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}

func (r retentions) erase(ctx context.Context, id, confirmation string) (Outcome, error) {
	run, err := r.Journal.LastRun(ctx, id)
	if err != nil || confirmation != "yes" {
		return Outcome{Text: lang.T("This deletes your last message and its answer, and cannot be undone. To go ahead, write: /erase yes")}, err
	}
	return Outcome{Text: lang.T("The last turn is deleted.")}, cmp.Or(r.Erase(ctx, run), r.Purge(ctx))
}
