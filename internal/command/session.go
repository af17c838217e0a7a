package command

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/project"
	"keel/internal/workspace"
)

// listed is how many sessions /sessions shows.
const listed = 15

// forSessions returns the commands that make, find and put away sessions.
func forSessions(e *engine.Engine, projects *project.Registry) []Command {
	s := sessions{e, projects}
	return []Command{
		{"new", "", lang.T("Start a new session in the same directory"), s.fresh},
		{"cwd", "[DIR]", lang.T("Show the directory, or start a new session in another"), s.cwd},
		{"sessions", "", lang.T("List the latest sessions"), s.list},
		{"resume", "ID", lang.T("Go on in another session"), s.resume},
		{"fork", "[TURN]", lang.T("Go on in a copy of this session, up to a turn"), s.fork},
		{"rename", "TITLE", lang.T("Give this session a title"), s.rename},
		{"archive", "", lang.T("Put this session away, and start a new one"), s.archive},
		{"delete", "[yes]", lang.T("Delete this session for good, and start a new one"), s.delete},
	}
}

type sessions struct {
	*engine.Engine
	projects *project.Registry
}

// Successor describes a new session that takes the place of an old one. It keeps
// the channel, and above all the guests, whom no command may rid of their limits.
func Successor(ctx context.Context, e *engine.Engine, old journal.Session) (journal.Created, error) {
	worktree, err := e.Worktree(ctx, old.ID)
	dir := cmp.Or(worktree.Origin, old.Dir) // A worktree is its worker's alone.
	return journal.Created{Purpose: journal.Conversation, Dir: dir, Project: old.ProjectID, Agent: old.Agent, Channel: old.Channel, Guest: old.Guest}, err
}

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
	return s.replace(ctx, id, lang.T("Deleted %s. This is a new session.", id), func() error { return cmp.Or(s.Delete(ctx, id), s.Purge(ctx)) })
}

// replace does something to a session, and goes on in a new one in its place.
func (s sessions) replace(ctx context.Context, id, text string, first func() error) (Outcome, error) {
	old, err := s.Journal.Session(ctx, id)
	created, unread := Successor(ctx, s.Engine, old)
	if err = cmp.Or(err, unread); err == nil {
		err = first()
	}
	if err != nil {
		return Outcome{}, err
	}
	return s.succeed(ctx, old, created, text)
}

// succeed goes on in a new session, and says so if its mode or its retention is not the old one's.
func (s sessions) succeed(ctx context.Context, old journal.Session, created journal.Created, text string) (Outcome, error) {
	id, err := s.Create(ctx, engine.Spec{Created: created})
	if err != nil {
		return Outcome{}, err
	}
	next, err := s.Journal.Session(ctx, id)
	if next.Mode != old.Mode {
		text += " " + modeLine(next.Mode)
	}
	if next.Retention != old.Retention {
		text += " " + next.Retention.Words()
	}
	return Outcome{Text: text, Session: id, Fresh: true}, err
}

// cwd starts a session, since a prompt and its grants belong to one directory.
func (s sessions) cwd(ctx context.Context, id, dir string) (Outcome, error) {
	old, err := s.Journal.Session(ctx, id)
	if err != nil || dir == "" {
		return Outcome{Text: lang.T("Directory: %s", old.Dir)}, err
	}
	if strings.HasPrefix(dir, "~") {
		dir = workspace.Workspace{}.Expand(dir)
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(old.Dir, dir)
	}
	place, err := s.projects.Place(ctx, "", dir)
	created, unread := Successor(ctx, s.Engine, old)
	if err = cmp.Or(err, unread); err != nil {
		return Outcome{}, err
	}
	created.Dir, created.Project = place.Dir, place.Project
	return s.succeed(ctx, old, created, lang.T("This is a new session, in %s.", place.Dir))
}

func (s sessions) list(ctx context.Context, current, _ string) (Outcome, error) {
	page, err := s.Journal.Conversations(ctx, journal.Filter{Plain: true, Limit: listed})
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
