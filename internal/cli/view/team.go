package view

import (
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
)

// StepRelay is what another agent said to this one: a line that says who, and then the text.
const StepRelay transcript.StepKind = "relay"

// fromAgent returns the steps of an input that the user did not write.
func fromAgent(input transcript.Message) (steps []transcript.Step) {
	for _, passage := range input.Passages() {
		steps = append(steps, transcript.Step{Kind: StepRelay, Text: passage.Heading + "\n" + passage.Text})
	}
	return steps
}

// Relay renders what another agent said, under a heading.
func (p Page) Relay(heading, text string) string {
	return Stack(p.Fit(p.Paint(Accent, "◆ "+p.Line(heading))), p.Paint(Dim, prefix("┆ ", p.inset(2).Text(text))))
}

// WorkerCard renders a wait of a worker's, for somebody who talks to its leader.
func (p Page) WorkerCard(worker string, wait journal.Wait) string {
	how := lang.T("To answer: /approve %s, or /deny %[1]s", wait.Code)
	if wait.Question != nil {
		how = lang.T("To answer: /answer %s TEXT", wait.Code)
	}
	return Stack(p.Paint(Accent, p.Text(lang.T("From the worker %s:", worker))), p.Card(wait), p.Paint(Dim, p.Text(how)))
}
