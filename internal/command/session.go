package command

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

// listed is how many sessions /sessions shows.
const listed = 15

// forSessions returns the commands that make, find and put away sessions.
func forSessions(e *engine.Engine) []Command {
	s := sessions{e}
	return []Command{
		{"new", "", lang.T("Start a new session in the same directory"), s.fresh},
		{"sessions", "", lang.T("List the latest sessions"), s.list},
		{"resume", "ID", lang.T("Go on in another session"), s.resume},
		{"fork", "[TURN]", lang.T("Go on in a copy of this session, up to a turn"), s.fork},
		{"rename", "TITLE", lang.T("Give this session a title"), s.rename},
		{"archive", "", lang.T("Put this session away, and start a new one"), s.archive},
		{"delete", "[yes]", lang.T("Delete this session for good, and start a new one"), s.delete},
	}
}

type sessions struct{ *engine.Engine }

func (s sessions) fresh(ctx context.Context, id, _ string) (Outcome, error) {
	return s.replace(ctx, id, lang.T("This is a new session."), func() error { return nil })
}

func (s sessions) archive(ctx context.Context, id, _ string) (Outcome, error) {
	return s.replace(ctx, id, lang.T("Archived %s. This is a new session.", id), func() error {
		return s.Change(ctx, id, journal.Changed{Archived: new(true)})
	})
}

func (s sessions) delete(ctx context.Context, id, confirmation string) (Outcome, error) {
	if confirmation != "yes" {
		return Outcome{Text: lang.T("This cannot be undone. To go ahead, write: /delete yes")}, nil
	}
	return s.replace(ctx, id, lang.T("Deleted %s. This is a new session.", id), func() error { return s.Delete(ctx, id) })
}

// replace does something to a session, and goes on in a new one in its place.
func (s sessions) replace(ctx context.Context, id, text string, first func() error) (Outcome, error) {
	old, err := s.Journal.Session(ctx, id)
	if err == nil {
		err = first()
	}
	if err != nil {
		return Outcome{}, err
	}
	id, err = s.Create(ctx, engine.Spec{Created: journal.Created{Purpose: journal.Conversation, Dir: old.Dir, Project: old.ProjectID, Agent: old.Agent}})
	if mode := s.Agents.Mode(old.Agent); mode != old.Mode {
		text += " " + modeLine(mode)
	}
	return Outcome{Text: text, Session: id, Fresh: true}, err
}

func (s sessions) list(ctx context.Context, current, _ string) (Outcome, error) {
	page, err := s.Journal.Conversations(ctx, journal.Filter{Limit: listed})
	lines := make([]string, len(page.Items))
	for i, session := range page.Items {
		mark := "  "
		if session.ID == current {
			mark = "* "
		}
		lines[i] = mark + session.ActiveAt.Format("2006-01-02 15:04  ") + label(session)
	}
	return Outcome{Text: strings.Join(lines, "\n")}, err
}

func label(session journal.Session) string {
	return strings.TrimSpace(session.ID + "  " + session.Title)
}

func (s sessions) resume(ctx context.Context, _, id string) (Outcome, error) {
	session, err := s.Journal.Session(ctx, id)
	return Outcome{Text: lang.T("Session: %s", label(session)), Session: id}, err
}

func (s sessions) fork(ctx context.Context, id, number string) (Outcome, error) {
	turn, err := strconv.Atoi(number)
	if number != "" && (err != nil || turn < 1) {
		return Outcome{}, fault.Invalid.Mark(lang.Errorf("A turn is a number, counting from 1."))
	}
	fork, err := s.Fork(ctx, id, cmp.Or(turn, engine.AllTurns))
	return Outcome{Text: lang.T("This is a copy of %s.", id), Session: fork}, err
}

func (s sessions) rename(ctx context.Context, id, title string) (Outcome, error) {
	return Outcome{Text: lang.T("Renamed.")}, s.Change(ctx, id, journal.Changed{Title: &title})
}
