package transcript

import (
	"fmt"
	"strings"

	"keel/internal/journal"
	"keel/internal/lang"
)

// A Passage is what one other agent said in a message.
type Passage struct{ Heading, Text string }

// Passages returns the parts of a message that the user did not write: each report, or else the whole of it.
func (m Message) Passages() (all []Passage) {
	for _, r := range m.Reports {
		heading := lang.T("Report from %s", r.Worker)
		if r.Card != 0 {
			heading += fmt.Sprintf(" · #%d", r.Card)
		}
		switch r.Status {
		case journal.Failed:
			heading += " · " + lang.T("it failed")
		case journal.Stopped:
			heading += " · " + lang.T("it was stopped")
		default:
		}
		all = append(all, Passage{heading, strings.TrimSpace(r.Text + "\n" + r.Error)})
	}
	switch {
	case len(all) > 0 || !m.ByAgent:
		return all
	case m.Source == string(journal.Leader):
		return []Passage{{lang.T("From the leader"), m.Text}}
	}
	return []Passage{{lang.T("From another agent"), m.Text}}
}
