package view

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
)

// Card renders a wait. Its command or diff is whole, however long.
func (p Page) Card(wait journal.Wait) string {
	card, inner := transcript.CardOf(wait), p.inset(2)
	parts := []string{inner.Paint(Bold, inner.Text("["+wait.Code+"] "+card.Title)), inner.Text(Stack(card.Lines()...))}
	for line := range strings.Lines(card.Command + card.Diff) {
		shown := p.inset(4).whole(strings.TrimSuffix(line, "\n"))
		if style, styled := diffStyles[line[0]]; styled && card.Diff != "" {
			shown = p.Paint(style, shown)
		}
		parts = append(parts, prefix("│ ", shown+" "))
	}
	return hang(p.Paint(warning, "? "), Stack(append(parts, inner.Paint(Dim, inner.Text(card.Lasting)))...))
}

// whole breaks a line at the edge of the page, and loses not even a space.
func (p Page) whole(line string) string {
	if p.Width == 0 {
		return line
	}
	return ansi.Hardwrap(strings.ReplaceAll(line, "\t", "    "), max(p.Width-1, 2), true)
}

// Choices says what can be typed in answer to a wait.
func Choices(wait journal.Wait) string {
	switch q := wait.Question; {
	case q == nil && len(wait.Grants) == 0:
		return lang.T("y allows, n denies, or say what to do instead")
	case q == nil:
		return lang.T("y allows once, s for this session, a always; n denies, or say what to do instead")
	case len(q.Options) == 0:
		return lang.T("Type your answer")
	case q.Multiple:
		return lang.T("Type one or more numbers, or your own answer")
	}
	return lang.T("Type a number, or your own answer")
}
