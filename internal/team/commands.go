package team

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"keel/internal/card"
	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// Commands returns /project, and those that act on the team of a session's project.
func (t *Teams) Commands() []command.Command {
	return []command.Command{
		{Name: "project", Args: "[NAME|back]", Help: lang.T("List the projects, talk to one's leader, or go back"), Run: t.projectCommand},
		{Name: "cards", Args: "[NUMBER]", Help: lang.T("List this project's cards, or show one"), Run: t.inProject(t.cardsCommand)},
		{Name: "workers", Args: "[stop|dismiss NAME]", Help: lang.T("List this project's workers, or stop or dismiss one"), Run: t.inProject(t.workersCommand)},
		{Name: "leader", Args: "[replace]", Help: lang.T("Talk to this project's leader, or replace it"), Run: t.inProject(t.leaderCommand)},
		{Name: "handbooks", Args: "[setup|never]", Help: lang.T("Show where LEADER.md and SLOTS.md are, have them written, or decline them"), Run: t.inProject(t.handbooksCommand)},
	}
}

func (t *Teams) inProject(run func(context.Context, journal.Session, string) (command.Outcome, error)) func(context.Context, string, string) (command.Outcome, error) {
	return func(ctx context.Context, id, args string) (command.Outcome, error) {
		session, err := t.Engine.Journal.Session(ctx, id)
		if err == nil && session.ProjectID == "" {
			err = fault.Invalid.Mark(lang.Errorf("This session is in no project; /project lists them."))
		}
		if err != nil {
			return command.Outcome{}, err
		}
		return run(ctx, session, args)
	}
}

func (t *Teams) projectCommand(ctx context.Context, id, name string) (command.Outcome, error) {
	session, err := t.Engine.Journal.Session(ctx, id)
	tree, unread := t.Tree(ctx, "", math.MaxInt16)
	if err = cmp.Or(err, unread); err != nil {
		return command.Outcome{}, err
	}
	named := slices.DeleteFunc(slices.Clone(tree.Items), func(b ProjectBranch) bool {
		return !sameName(b.Project.Name, name) && b.Project.ID != name && b.Project.Path != name
	})
	switch {
	case name == "":
		return command.Outcome{Text: listProjects(tree.Items, id)}, nil
	case len(named) == 1:
		return t.visit(ctx, session, named[0])
	case len(named) > 1:
		return command.Outcome{}, fault.Invalid.Mark(lang.Errorf("Several projects have that name; write /project and one's path:\n%s", listProjects(named, id)))
	case slices.Contains([]string{"back", "off", "-", "返回"}, strings.ToLower(name)):
		return t.goBack(ctx, session)
	}
	return command.Outcome{}, fault.NotFound.Mark(lang.Errorf("There is no project %.80q; /project lists them.", name))
}

func listProjects(all []ProjectBranch, current string) string {
	if len(all) == 0 {
		return lang.T("There are no projects; add one in the web app, or with `keel project add DIR`.")
	}
	var lines []string
	for _, b := range all {
		mark := "  "
		if b.Leader.SessionID == current {
			mark = "* "
		}
		lines = append(lines, fmt.Sprintf("%s%s (%s)  %s", mark, b.Project.Name, b.Light.Words(), b.Project.Path))
	}
	return strings.Join(append(lines, lang.T("/project NAME talks to its leader.")), "\n")
}

// surface names where a command was typed: a chat, or else a kind of client.
func surface(ctx context.Context) string {
	origin := command.Input(ctx, "")
	if origin.From != nil {
		return origin.From.Chat
	}
	return origin.Source
}

// visit goes to a project's leader, and remembers the way back unless that would lead to another.
func (t *Teams) visit(ctx context.Context, from journal.Session, to ProjectBranch) (outcome command.Outcome, err error) {
	if from.Post != journal.Leader {
		err = t.DB.Exec(`INSERT INTO ways_back (surface, session_id) VALUES ($1, $2) ON CONFLICT (surface) DO UPDATE SET session_id = $2`, surface(ctx), from.ID)
	}
	if origin := command.Input(ctx, "").From; origin != nil {
		for _, w := range to.Workers {
			err = cmp.Or(err, t.askIn(ctx, origin.Chat, w))
		}
	}
	return command.Outcome{Session: to.Leader.SessionID, Text: lang.T("You are talking to the leader of %s. /project back leaves it.", to.Project.Name)}, err
}

// askIn shows a chat that comes to a leader what an errand had asked before.
func (t *Teams) askIn(ctx context.Context, chat string, w Teammate) error {
	open, err := t.Engine.Journal.Approvals(ctx, w.SessionID, "", 1)
	if len(open.Items) == 0 {
		return err
	}
	defer t.Chats.Wake()
	return t.DB.Write(func(tx *store.Tx) error {
		run, wait := journal.RunID{Session: w.SessionID}, open.Items[0].Wait
		if tx.Find([]any{&run.Number}, `SELECT run FROM waits JOIN events USING (session_id, seq) JOIN errands USING (session_id, run) WHERE id = $1 AND outcome = ''`, wait.ID) {
			t.Chats.Ask(tx, run, chat, wait)
		}
		return nil
	})
}

func (t *Teams) goBack(ctx context.Context, from journal.Session) (command.Outcome, error) {
	if from.Post != journal.Leader {
		return command.Outcome{Text: lang.T("You are not talking to a leader.")}, nil
	}
	id, found, err := store.One(ctx, t.DB, store.Column[string], `SELECT id FROM ways_back JOIN sessions ON id = session_id WHERE surface = $1 AND trashed_at = 0`, surface(ctx))
	if found || err != nil {
		return command.Outcome{Session: id, Text: lang.T("You are back in your earlier session.")}, err
	}
	created, err := t.Projects.Place(ctx, "", "")
	if err == nil {
		id, err = t.Engine.Create(ctx, engine.Spec{Created: created})
	}
	return command.Outcome{Session: id, Fresh: true, Text: lang.T("This is a new session.")}, err
}

func (t *Teams) leaderCommand(ctx context.Context, session journal.Session, args string) (command.Outcome, error) {
	switch args {
	case "":
		team, err := t.Team(ctx, session.ProjectID)
		if err != nil {
			return command.Outcome{}, err
		}
		return t.visit(ctx, session, team.ProjectBranch)
	case "replace", "更换":
		leader, err := t.Replace(ctx, session.ProjectID, Succession{})
		return command.Outcome{Session: leader.ID, Text: lang.T("This is the new leader. It has the workers, the board and the reports that waited.")}, err
	}
	return command.Outcome{}, command.Misused("/leader [replace]")
}

func (t *Teams) cardsCommand(ctx context.Context, session journal.Session, args string) (command.Outcome, error) {
	if args != "" {
		number, err := card.Parse(args)
		if err != nil {
			return command.Outcome{}, err
		}
		c, err := t.showing(ctx)(t.cards.Get(ctx, number))
		return command.Outcome{Text: c.Describe()}, err
	}
	const listed = 30
	page, err := t.Cards(ctx, session.ProjectID, card.Listing{Brief: true}, "", listed)
	var lines []string
	for _, c := range page.Items {
		if c.Status != card.Archived {
			lines = append(lines, strings.TrimSpace(strings.Join(c.Row(), "  ")))
		}
	}
	if len(lines) == listed && page.Next != "" {
		lines = append(lines, lang.T("There are more; `keel card list` shows them all."))
	}
	return command.Outcome{Text: cmp.Or(strings.Join(lines, "\n"), lang.T("There are no cards; ask the leader for some."))}, err
}

func (t *Teams) workersCommand(ctx context.Context, session journal.Session, args string) (command.Outcome, error) {
	if args == "" {
		team, err := t.Team(ctx, session.ProjectID)
		return command.Outcome{Text: team.Describe()}, err
	}
	verb, name, _ := strings.Cut(plain(args), " ")
	dismissing := verb == "dismiss" || verb == "解散"
	if name == "" || !dismissing && verb != "stop" && verb != "停止" {
		return command.Outcome{}, command.Misused("/workers [stop|dismiss NAME]")
	}
	w, err := t.worker(ctx, session.ProjectID, name)
	if err != nil {
		return command.Outcome{}, err
	}
	if dismissing {
		return command.Outcome{Text: lang.T("Dismissed %s. Its session is in the archive.", w.Name)}, t.dismiss(ctx, w)
	}
	stopped, err := t.stop(ctx, w.SessionID)
	if stopped == 0 {
		return command.Outcome{Text: lang.T("Nothing is running.")}, err
	}
	return command.Outcome{Text: lang.T("Stopped.")}, err
}

func (t *Teams) handbooksCommand(ctx context.Context, session journal.Session, args string) (command.Outcome, error) {
	books, err := t.Handbooks(ctx, session.ProjectID)
	switch {
	case err != nil:
		return command.Outcome{}, err
	case args == "":
		return command.Outcome{Text: books.Leader.Describe() + "\n" + books.Slots.Describe()}, nil
	case args == "setup":
		outcome, err := t.SetUp(ctx, session.ProjectID, command.Input(ctx, ""))
		if outcome.Session == session.ID {
			outcome.Session = ""
		}
		return outcome, err
	case args == "never":
		return command.Outcome{Text: lang.T("You will not be offered them again.")}, t.decline(session.ProjectID)
	}
	return command.Outcome{}, command.Misused("/handbooks [setup|never]")
}
