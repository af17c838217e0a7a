package plan

import (
	"fmt"
	"strings"

	"keel/internal/snip"
)

// maxReport limits the bytes that a briefing has of each earlier step's report.
const maxReport = 1500

// briefing returns all that the current attempt is told. It is for a model, and so in English.
func (r *record) briefing() string {
	a, step := r.current(), r.step()
	var earlier StepAttempt
	if a.Number > 1 && !r.Attempts[a.Number-2].done() {
		earlier = r.Attempts[a.Number-2]
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Step %d of %d: %s\n\n", a.Step, len(r.latest.Steps), step.Title)
	if earlier.Session == a.Session {
		b.WriteString("Your work was stopped, with any background jobs, and may now go on. Repeat nothing that you have done already.\n\n")
	}
	fmt.Fprintf(&b, "%s\n\n", step.Instructions)
	if step.Check == "" {
		b.WriteString("The user will judge this step by your report.\n\n")
	} else {
		fmt.Fprintf(&b, "When you end your turn Keel runs this check, and the step is done only if it exits 0. Do the work; never bend the check.\n%s\n\n", quoted("    ", step.Check))
	}
	b.WriteString("Do this step and no other. End with a short report of what you did and what later steps need to know.\n")
	if earlier.Number != 0 && earlier.Session != a.Session {
		earlier.recap(&b)
	}

	fmt.Fprintf(&b, "\n# The plan, which the user approved: %s\n%s\n\n", r.latest.Title, r.latest.Goal)
	for i, s := range r.latest.Steps {
		fmt.Fprintf(&b, "%d. %s\n", i+1, s.Title)
	}
	for _, done := range r.Attempts {
		if done.done() && done.Answer != "" {
			fmt.Fprintf(&b, "\nStep %d is done, and reported:\n%s\n", done.Step, quoted("> ", snip.Ends(done.Answer, maxReport, " […] ")))
		}
	}
	return b.String()
}

func (a StepAttempt) recap(b *strings.Builder) {
	b.WriteString("\n# The attempt before this one\nWhat it changed is still there. Look before you repeat anything that has an effect.\n")
	if a.CutOff {
		b.WriteString("It was cut off in the middle of a call.\n")
	}
	for _, part := range [][2]string{{"It reported", a.Answer}, {"It failed", a.Error}, {"Its check said", a.Checked.Output}, {"The user says", a.Note}} {
		if part[1] != "" {
			fmt.Fprintf(b, "\n%s:\n%s\n", part[0], quoted("> ", part[1]))
		}
	}
}
