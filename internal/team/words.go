package team

import (
	"cmp"
	"fmt"
	"strings"

	"keel/internal/lang"
)

// Row returns the card's number, status, title and workers, for a list.
func (c ProjectCard) Row() []string {
	names, status := make([]string, len(c.Slots)), c.Status.Words()
	for i, w := range c.Slots {
		names[i] = fmt.Sprintf("%s (%s)", w.Name, w.Light.Words())
	}
	if c.Pinned {
		status = lang.T("%s, pinned", status)
	}
	return []string{fmt.Sprintf("#%d", c.Number), status, c.Title, strings.Join(names, ", ")}
}

// Describe returns all of the card, for people.
func (c ProjectCard) Describe() string {
	lines := []string{fmt.Sprintf("#%d %s", c.Number, c.Title), lang.T("%s, revision %d", c.Row()[1], c.Revision)}
	for _, w := range c.Slots {
		w.Card = 0
		lines = append(lines, w.describe())
	}
	for _, link := range c.Links {
		lines = append(lines, strings.TrimSpace(link.Title+" "+link.URL))
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + c.Spec)
}

func (w Teammate) describe() string {
	text := w.Name
	if w.Role != "" {
		text += " (" + w.Role + ")"
	}
	if w.Card != 0 {
		text += fmt.Sprintf(" #%d", w.Card)
	}
	return text + "  " + w.Light.Words() + "  " + w.SessionID
}

// Describe returns the team's members and what is amiss, for people.
func (t Team) Describe() string {
	lines := []string{t.Leader.describe()}
	for _, w := range t.Workers {
		lines = append(lines, "  "+w.describe())
	}
	if len(t.Workers) == 0 {
		lines = append(lines, lang.T("There are no workers; the leader adds them as it needs."))
	}
	if t.Undelivered > 0 {
		lines = append(lines, lang.T("Reports that wait for the leader: %d", t.Undelivered))
	}
	return strings.TrimSpace(strings.Join(append(lines, t.RolesProblem), "\n"))
}

// Describe says where the handbook is, and whether it is in use.
func (h Handbook) Describe() string {
	if !h.Exists {
		return lang.T("%s does not exist; /handbooks setup has the leader write it.", h.Path)
	}
	return cmp.Or(h.Problem, lang.T("%s is in use.", h.Path))
}
