package chat

import (
	"math"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/snip"
)

// Text past either limit is shown as a label.
const (
	editableLines = 20
	editableBytes = 4000
)

// An editor is the input, with its history.
type editor struct {
	area    textarea.Model
	history *history
	// pastes holds pairs of a label and the text that it stands for.
	pastes []string
}

func newEditor(page view.Page, history *history) editor {
	area := textarea.New()
	area.SetStyles(textarea.Styles{Cursor: textarea.CursorStyle{Blink: true}})
	area.SetVirtualCursor(false) // An input method puts its window at the real one.
	area.SetPromptFunc(2, func(line textarea.PromptInfo) string {
		if line.LineNumber > 0 {
			return "  "
		}
		return page.Paint(view.Accent, "❯ ")
	})
	area.ShowLineNumbers, area.DynamicHeight, area.MinHeight = false, true, 1
	area.MaxWidth, area.MaxContentHeight = 0, math.MaxInt32
	area.Focus()
	return editor{area: area, history: history}
}

func (e *editor) resize(width, height int) {
	e.area.MaxHeight = max(height, 1)
	e.area.SetWidth(width)
}

// text returns the message, with its pastes in place.
func (e *editor) text() string { return strings.NewReplacer(e.pastes...).Replace(e.area.Value()) }

// typed returns what the input shows, unless it was recalled: a menu for that
// would take the arrows away from the history.
func (e *editor) typed() string {
	if e.history.showing(e.area.Value()) {
		return ""
	}
	return e.area.Value()
}

// insert adds text at the cursor. What the text area would alter, as it does
// tabs, or be slow with, is kept aside.
func (e *editor) insert(text string) {
	text = snip.Newlines(text)
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; lines > editableLines || len(text) > editableBytes || strings.Contains(text, "\t") {
		label := lang.T("[paste %d, lines: %d]", len(e.pastes)/2+1, lines)
		e.pastes, text = append(e.pastes, label, text), label
	}
	e.area, _ = e.area.Update(tea.PasteMsg{Content: view.Clean(text)})
}

func (e *editor) set(text string) {
	e.area.Reset()
	e.pastes = nil
	e.insert(text)
}

func (e *editor) clear() {
	e.set("")
	e.history.rewind()
}

// take empties the input into the history, and returns what it held.
func (e *editor) take() string {
	text := strings.TrimRight(e.text(), " \n")
	e.history.add(text)
	e.clear()
	return text
}

// continueLine turns a backslash at the cursor into a line break, if there is one.
func (e *editor) continueLine() bool {
	line := []rune(strings.Split(e.area.Value(), "\n")[e.area.Line()])
	if len(line) == 0 || e.area.Column() != len(line) || line[len(line)-1] != '\\' {
		return false
	}
	e.press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	e.insert("\n")
	return true
}

// press edits. Moving off the top or the bottom moves through the history.
func (e *editor) press(key tea.KeyPressMsg) {
	at, step := e.area.LineInfo(), 0
	switch name := key.String(); {
	case (name == "up" || name == "ctrl+p") && e.area.Line() == 0 && at.RowOffset == 0:
		step = -1
	case (name == "down" || name == "ctrl+n") && e.area.Line() == e.area.LineCount()-1 && at.RowOffset == at.Height-1:
		step = 1
	default:
		e.edit(key)
		return
	}
	if text, moved := e.history.move(step, e.text()); moved {
		e.set(text)
	}
}
