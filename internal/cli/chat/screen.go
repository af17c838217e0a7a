package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/transcript"
)

const (
	frameTime      = 100 * time.Millisecond
	frames         = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
	outputLines    = 5
	reasoningLines = 3
	menuLines      = 6
)

// View draws what can still change: the work in progress, the input, and the
// menu or the status line.
func (c *chat) View() tea.View {
	if c.height == 0 || c.leaving {
		return tea.NewView(" ")
	}
	above := ""
	if c.work.busy() {
		above = view.Tail(view.Spaced(c.live(), c.activity())+"\n", c.room()+3) + "\n"
	}
	v := tea.NewView(above + c.input.area.View() + "\n" + c.footer())
	if v.Cursor = c.input.area.Cursor(); v.Cursor != nil {
		v.Cursor.Y += strings.Count(above, "\n")
	}
	return v
}

// room is how many rows are left for the work in progress, over the line that
// says what it is doing and the blank lines around that.
func (c *chat) room() int {
	return max(c.height-printRows(c.height)-c.input.area.Height()-lipgloss.Height(c.footer())-3, -2)
}

func (c *chat) spinner() string {
	all := []rune(frames)
	return c.Page.Paint(view.Accent, string(all[time.Now().UnixMilli()/frameTime.Milliseconds()%int64(len(all))]))
}

// live draws the steps that are not settled, with the draft in its place among them.
func (c *chat) live() string {
	var before, after []string
	for _, step := range c.work.stories[0].Pending {
		switch {
		case step.Kind == transcript.StepSteer:
			after = append(after, c.waiting(lang.T("steering: %s", step.Text)))
		case step.Call != nil && step.Call.Status == transcript.CallRunning:
			output := view.Tail(strings.TrimRight(c.work.draft.output[step.Call.Index], "\n"), outputLines)
			before = append(before, view.Stack(c.Page.Call(c.spinner(), step.Call), c.Page.Children(step.Call, c.work.draft.doing), c.Page.Inner(step.Call.Inner...), c.Page.Output(output)))
		default:
			before = append(before, c.Page.Step(step))
		}
	}
	for _, story := range c.work.stories[1:] {
		after = append(after, c.waiting(lang.T("queued: %s", story.Input.Text)))
	}
	reasoning, text := c.work.draft.unprinted()
	reasoning.Text = end(reasoning.Text)
	return view.Spaced(append(before, view.Tail(c.Page.Step(reasoning), reasoningLines), c.Page.Markdown(text), view.Stack(after...))...)
}

func (c *chat) waiting(text string) string { return c.Page.Paint(view.Dim, c.Page.Line("↳ "+text)) }

func (c *chat) activity() string {
	if wait := c.work.wait(); wait != nil && !c.work.stopping {
		return c.Page.Paint(view.Accent, c.Page.Text(view.Choices(*wait)))
	}
	story, draft := c.work.stories[0], c.work.draft
	doing := lang.T("Thinking")
	switch {
	case c.work.stopping:
		doing = lang.T("Stopping")
	case slices.ContainsFunc(story.Pending, view.Unfinished):
		doing = lang.T("Working")
	case draft.calling != "":
		doing = lang.T("Preparing %s", draft.calling)
	case draft.text != "":
		doing = lang.T("Writing")
	}
	return c.Page.Fit(c.spinner() + " " + c.Page.Line(doing) + c.Page.Paint(view.Dim, " · "+time.Since(story.At).Truncate(time.Second).String()))
}

func (c *chat) footer() string {
	return cmp.Or(c.menu.view(c.Page, c.input.typed(), max(min(menuLines, c.height/4), 1)), c.status())
}

// status leaves out its later parts on a narrow screen.
func (c *chat) status() string {
	w := &c.work
	parts := []string{strings.TrimSpace(cmp.Or(w.asked, w.choice.Model, c.DefaultModel) + " " + string(w.choice.Thinking))}
	if w.busy() {
		parts = []string{lang.T("Esc stops"), parts[0]}
	}
	if w.mode != "" && w.mode != permission.Auto {
		parts = append(parts, lang.T("Mode: %s", w.mode))
	}
	if w.usage.Input > 0 {
		parts = append(parts, lang.T("%s in, %s out", tokens(w.usage.Input), tokens(w.usage.Output)))
	}
	switch {
	case w.wait() != nil:
		parts = append(parts, lang.T("Ctrl-D leaves it waiting"))
	case w.busy():
		parts = append(parts, lang.T("type to steer"))
	default:
		parts = append(parts, lang.T("/ commands"), lang.T("Ctrl-J new line"))
	}
	for len(parts) > 1 && lipgloss.Width("  "+strings.Join(parts, " · ")) > c.Page.Width {
		parts = parts[:len(parts)-1]
	}
	return c.Page.Paint(view.Dim, c.Page.Fit("  "+view.Clean(strings.Join(parts, " · "))))
}

func tokens(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%.1fk", float64(n)/1000)
}
