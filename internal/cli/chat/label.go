package chat

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

// edit gives a key to the text area, and then mends what that did to the label
// of a paste. A label is one unit, since a part of one would stand for nothing.
func (e *editor) edit(key tea.KeyPressMsg) {
	before, from := e.area.Value(), e.cursor()
	e.area, _ = e.area.Update(key) // Its commands only blink a cursor or reach for a clipboard.
	after, to := e.area.Value(), e.cursor()

	removed := len(before) - len(after)
	start, end, cut := e.widen(before, to, to+removed)
	switch {
	case removed == 0 && len(e.labelsIn(after)) < len(e.labelsIn(before)): // Letters changed their case or their order.
		e.place(before[:from], before[from:])
	case !cut:
	case removed == 0 && to > from: // The cursor moved into a label.
		e.place(after[:end], after[end:])
	case removed == 0:
		e.place(after[:start], after[start:])
	case removed > 0 && before[:to] == after[:to]:
		e.place(before[:start], before[end:])
	}
}

// A span is a range of bytes.
type span struct{ start, end int }

func (e *editor) labelsIn(text string) (found []span) {
	for i := 0; i < len(e.pastes); i += 2 {
		if start := strings.Index(text, e.pastes[i]); start >= 0 {
			found = append(found, span{start, start + len(e.pastes[i])})
		}
	}
	return found
}

// widen grows a range of a text to hold the labels that it cuts, and reports whether there were any.
func (e *editor) widen(text string, start, end int) (_, _ int, cut bool) {
	for _, label := range e.labelsIn(text) {
		if label.start < start && start < label.end {
			start, cut = label.start, true
		}
		if label.start < end && end < label.end {
			end, cut = label.end, true
		}
	}
	return start, end, cut
}

// cursor returns how many bytes of the input are before the cursor.
func (e *editor) cursor() int {
	lines := strings.SplitAfter(e.area.Value(), "\n")
	row := e.area.Line()
	return len(strings.Join(lines[:row], "")) + len(string([]rune(lines[row])[:e.area.Column()]))
}

// place sets the input to two texts, with the cursor between them.
func (e *editor) place(head, tail string) {
	e.area.SetValue(tail)
	e.area.MoveToBegin()
	e.area, _ = e.area.Update(tea.PasteMsg{Content: head})
}
