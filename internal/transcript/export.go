package transcript

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
)

// Markdown returns a whole session as a document: what was asked, what was
// called, and what was answered.
func Markdown(ctx context.Context, j *journal.Journal, session journal.Session) (string, error) {
	runs, err := j.Runs(ctx, session.ID, session.Seq, "", math.MaxInt32)
	if err != nil {
		return "", err
	}
	var document strings.Builder
	fmt.Fprintf(&document, "# %s\n", cmp.Or(session.Title, session.ID))
	for _, number := range slices.Backward(runs.Items) {
		turn, err := readTurn(ctx, j, journal.RunID{Session: session.ID, Number: number}, session.Seq)
		if err != nil {
			return "", err
		}
		for _, block := range turn.blocks(session.Agent) {
			if block != "" {
				fmt.Fprintf(&document, "\n%s\n", strings.TrimRight(block, "\n"))
			}
		}
	}
	return document.String(), nil
}

func (t Turn) blocks(agent string) []string {
	var sent, done strings.Builder
	for _, file := range t.Input.Files {
		fmt.Fprintf(&sent, "- %s\n", code(file.Name()))
	}
	for range t.Input.Images {
		fmt.Fprintf(&sent, "- %s\n", lang.T("An image"))
	}
	heading := func(speaker string) string { return fmt.Sprintf("## %s · %s", speaker, t.At.Format(time.DateTime)) }
	if t.Input.Relayed != nil {
		for _, file := range t.Presented {
			fmt.Fprintf(&sent, "- %s\n", code(file.Name()))
		}
		return []string{heading(code(t.Input.Text)), t.Answer, sent.String()}
	}
	for _, step := range t.Steps {
		switch step.Kind {
		case StepCall:
			fmt.Fprintf(&done, "- %s %s\n", code(step.Call.Tool), code(step.Call.Subject))
		case StepSteer:
			fmt.Fprintf(&done, "- **%s:** %s\n", lang.T("You"), strings.ReplaceAll(step.Text, "\n", "\n  "))
		}
	}
	failure := ""
	if t.Error != "" {
		failure = snip.Quoted(t.Error)
	}
	if call := t.Call(0); t.Input.To != nil && call != nil {
		blocks := []string{heading(lang.T("You")), t.Input.Text, sent.String()}
		for _, member := range call.Children {
			blocks = append(blocks, "## "+oneLine(member.Name), member.Answer)
		}
		return append(blocks, failure)
	}
	if t.Input.Check {
		return []string{heading(lang.T("Check")), done.String(), failure}
	}
	said := []string{heading(lang.T("You")), t.Input.Text}
	if t.Input.ByAgent {
		said = nil
		for _, passage := range t.Input.Passages() {
			said = append(said, heading(code(passage.Heading)), passage.Text)
		}
	}
	return append(said, sent.String(), "## "+strings.TrimSuffix(agent+" · "+t.Model, " · "), done.String(), t.Answer, failure)
}

// code makes one line a code span, whatever backticks it holds.
func code(line string) string {
	if !strings.Contains(line, "`") {
		return strings.TrimPrefix("`"+line+"`", "``")
	}
	fence := "``"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	return fence + " " + line + " " + fence
}
