package chat

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

// scrollback prints finished text above what is redrawn, in order. Bubble Tea
// runs commands side by side, and garbles a print that does not fit on the
// screen along with the view, so lines go out a few at a time.
type scrollback struct {
	waiting []string
	busy    bool
}

// printed says that the last lines are out.
type printed struct{}

// printRows is the part of a screen that the view leaves free for printing.
func printRows(height int) int { return max(height/5, 1) }

// add queues a text, and a blank line after it.
func (s *scrollback) add(text string) {
	if text != "" {
		s.waiting = append(s.waiting, strings.Split(text+"\n ", "\n")...)
	}
}

func (s *scrollback) idle() bool { return !s.busy && len(s.waiting) == 0 }

func (s *scrollback) next(height int) tea.Cmd {
	if s.busy || len(s.waiting) == 0 || height == 0 {
		return nil
	}
	n := min(printRows(height), len(s.waiting))
	text := strings.Join(s.waiting[:n], "\n")
	if text == "" { // Which would not be printed.
		text = " "
	}
	s.waiting, s.busy = s.waiting[n:], true
	return tea.Sequence(tea.Println(text), func() tea.Msg { return printed{} })
}
