package chat

import (
	"fmt"
	"slices"
	"strings"

	"keel/internal/cli/view"
	"keel/internal/command"
	"keel/internal/lang"
)

// A menu offers the commands that begin with what has been typed, or the apps and files that match a word after an @.
type menu struct {
	commands []command.Command
	files    fileMenu
	// chosen counts round the matches.
	chosen int
}

func (m *menu) offer(commands []command.Command) {
	m.commands = slices.Concat(commands, []command.Command{{Name: "quit", Help: lang.T("Leave the chat")}})
}

func (m menu) matches(typed string) (found []command.Command) {
	if typed == "" {
		return nil
	}
	for _, c := range m.commands {
		switch name := "/" + c.Name; {
		case name == typed:
			found = append([]command.Command{c}, found...)
		case strings.HasPrefix(name, typed):
			found = append(found, c)
		}
	}
	return found
}

// lines returns what it offers for the input.
func (m menu) lines(typed string) (lines []string) {
	for _, c := range m.matches(typed) {
		lines = append(lines, fmt.Sprintf("/%-9s %s", c.Name, strings.TrimSpace(c.Args+"  "+c.Help)))
	}
	for i, path := range m.files.paths {
		if i < len(m.files.apps) {
			path += "  " + view.Page{}.Line(lang.T("the app %s", m.files.apps[i]))
		}
		lines = append(lines, view.Clean(path))
	}
	return lines
}

// view shows as many matches as there are rows, the chosen one among them.
func (m menu) view(page view.Page, typed string, rows int) string {
	matches := m.lines(typed)
	if len(matches) == 0 {
		return ""
	}
	chosen := m.chosen % len(matches)
	var lines []string
	for i, line := range matches[:min(max(chosen+1, rows), len(matches))] {
		if i == chosen {
			lines = append(lines, page.Paint(view.Accent, page.Fit("› "+line)))
		} else {
			lines = append(lines, page.Paint(view.Dim, page.Fit("  "+line)))
		}
	}
	return view.Tail(view.Stack(lines...), rows)
}
