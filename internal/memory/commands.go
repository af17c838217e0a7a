package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"keel/internal/command"
	"keel/internal/lang"
	"keel/internal/snip"
)

const (
	memoryArgs = "[WORDS|review|used|keep ID|drop ID|edit ID TEXT|pin ID|unpin ID]"
	// commandLists is how many memories a command lists.
	commandLists = 20
)

// Commands returns those of memory. They show what is private, so chats keep them from guests.
func (s *Shelf) Commands() []command.Command {
	return []command.Command{
		{Name: "remember", Args: "TEXT", Help: lang.T("Save a memory"), Run: inWords(s.rememberCommand)},
		{Name: "memory", Args: memoryArgs, Help: lang.T("List, search, review or change the memories"), Run: inWords(s.memoryCommand)},
		{Name: "forget", Args: "ID", Help: lang.T("Delete a memory for good"), Run: inWords(func(ctx context.Context, _, id string) (string, error) {
			return s.act(ctx, "drop", id, "")
		})},
	}
}

func inWords(run func(ctx context.Context, session, args string) (string, error)) func(context.Context, string, string) (command.Outcome, error) {
	return func(ctx context.Context, session, args string) (command.Outcome, error) {
		text, err := run(ctx, session, args)
		return command.Outcome{Text: text}, err
	}
}

func (s *Shelf) rememberCommand(ctx context.Context, session, text string) (string, error) {
	m, err := s.Save(ctx, Draft{Content: Content{Text: text}, Source: Provenance{Author: ByUser, SessionID: session}})
	return lang.T("Remembered. /forget %s deletes it.", m.ID), err
}

func (s *Shelf) memoryCommand(ctx context.Context, session, args string) (string, error) {
	verb, rest := snip.FirstWord(args)
	id, text := snip.FirstWord(rest)
	chinese := map[string]string{"审阅": "review", "本轮": "used", "保留": "keep", "丢弃": "drop", "编辑": "edit", "置顶": "pin", "取消置顶": "unpin"}
	switch verb = cmp.Or(chinese[verb], strings.ToLower(verb)); verb {
	case "review":
		return s.listInWords(ctx, Selection{State: Candidate}, lang.T("Nothing waits for review."), lang.T("Answer with /memory keep ID, /memory drop ID or /memory edit ID TEXT."))
	case "used":
		return s.usedInWords(ctx, session)
	case "keep", "drop", "edit", "pin", "unpin":
		if id == "" || (text == "") == (verb == "edit") {
			return "", command.Misused("/memory " + memoryArgs)
		}
		return s.act(ctx, verb, id, text)
	}
	census, err := s.Count(ctx)
	var waiting string
	if census.Candidate > 0 {
		waiting = lang.T("Waiting for review: %d. /memory review lists them.", census.Candidate)
	}
	list, failure := s.listInWords(ctx, Selection{Words: args}, strings.TrimSpace(lang.T("No memory was found. /remember TEXT saves one.")+"\n"+waiting), waiting)
	return list, cmp.Or(err, failure)
}

func (s *Shelf) act(ctx context.Context, verb, id, text string) (string, error) {
	a, done := Amendment{Keep: true}, lang.T("Kept.")
	switch id = strings.ToLower(id); verb {
	case "drop":
		return lang.T("Deleted."), s.Delete(ctx, id)
	case "edit":
		a.Text = &text
	case "pin", "unpin":
		a, done = Amendment{Pinned: new(verb == "pin")}, lang.T("Done.")
	}
	_, err := s.Amend(ctx, id, a)
	return done, err
}

func (s *Shelf) listInWords(ctx context.Context, f Selection, empty, ending string) (string, error) {
	page, err := s.List(ctx, f, "", commandLists)
	if len(page.Items) == 0 {
		return empty, err
	}
	var lines []string
	for _, m := range page.Items {
		lines = append(lines, m.ID+"  "+m.Summary())
	}
	if page.Next != "" {
		lines = append(lines, lang.T("There are more, which the web app and `keel memory list` have."))
	}
	return strings.TrimSpace(strings.Join(append(lines, ending), "\n")), nil
}

// Summary returns a memory in plain words, with all that keeping a candidate would do.
func (m Memory) Summary() string {
	var notes []string
	if m.Pinned {
		notes = append(notes, lang.T("pinned"))
	}
	if m.Scope != Owner {
		notes = append(notes, string(m.Scope))
	}
	if !m.ExpiresAt.IsZero() {
		notes = append(notes, lang.T("until %s", m.ExpiresAt.Local().Format("2006-01-02 15:04")))
	}
	if m.State == Candidate && m.ReplacesText != "" {
		notes = append(notes, lang.T("in place of “%s”", m.ReplacesText))
	}
	text := m.Text
	if len(notes) > 0 {
		text += fmt.Sprintf(" (%s)", strings.Join(notes, ", "))
	}
	return strings.TrimSpace(text + "\n" + m.DoubtWords)
}

func (s *Shelf) usedInWords(ctx context.Context, session string) (string, error) {
	run, err := s.Engine.Journal.LastRun(ctx, session)
	if err != nil {
		return "", err
	}
	given, err := s.GivenTo(ctx, run)
	lines := make([]string, len(given))
	for i, g := range given {
		lines[i] = g.ID + "  " + cmp.Or(g.Text, lang.T("(deleted)"))
	}
	return cmp.Or(strings.Join(lines, "\n"), lang.T("The last answer was given no memory.")), err
}
