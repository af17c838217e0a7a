package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"keel/internal/cli/view"
	"keel/internal/eval"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/usage"
)

// showProgress gives each task a line on stderr, which begins when the task does.
func showProgress(e *eval.Eval) {
	width := 0
	for _, task := range e.Tasks {
		width = max(width, len(task.Name))
	}
	e.Begun = func(score eval.Score, task eval.Task) {
		if len(score.Results) == 0 {
			fmt.Fprintln(os.Stderr, view.Clean(score.Model))
		}
		fmt.Fprintf(os.Stderr, "%3d/%d  %-*s  ", len(score.Results)+1, len(e.Tasks), width, task.Name)
	}
	e.Ended = func(r eval.Result) {
		line := statusInWords(r.Status)
		if r.Steps > 0 {
			line += "  " + inSeconds(r.Seconds) + "  " + usage.Describe(r.Usage, r.Cost)
		}
		if r.Reason != "" {
			line += "\n        " + view.Clean(r.Reason)
		}
		fmt.Fprintln(os.Stderr, line)
	}
}

func statusInWords(status eval.Status) string {
	return map[eval.Status]string{
		eval.Passed: "✓ " + lang.T("passed"), eval.Failed: "✗ " + lang.T("failed"), eval.Unanswered: "! " + lang.T("no answer"),
		eval.Skipped: "- " + lang.T("skipped"), eval.Stopped: "- " + lang.T("stopped"),
	}[status]
}

func inSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(100 * time.Millisecond).String()
}

// describeReport has the totals last, where they stay on the screen.
func describeReport(report eval.Report) string {
	var parts, notes []string
	for _, score := range report.Models {
		parts = append(parts, reasonsOf(score))
		if score.Unreached != "" {
			notes = append(notes, lang.T("%s could not be reached, so it was given no more tasks. %s", score.Model, score.Unreached))
		}
	}
	if report.Interrupted {
		notes = append(notes, lang.T("Stopped early. These are the results so far."))
	}
	if report.Dir != "" {
		notes = append(notes, lang.T("Each task's files and transcript are in %s.", report.Dir))
	} else if slices.ContainsFunc(report.Models, func(s eval.Score) bool { return s.Failed > 0 }) {
		notes = append(notes, lang.T("To see what the model did in a task, run `keel eval TASK --keep`."))
	}
	return view.Clean(view.Spaced(append(parts, scoreboard(report), view.Stack(notes...))...))
}

func reasonsOf(score eval.Score) string {
	var rows [][]string
	for _, r := range score.Results {
		if r.Reason != "" && r.Reason != score.Unreached {
			rows = append(rows, []string{"", r.Task, statusInWords(r.Status), snip.OneLine(r.Reason)})
		}
	}
	if rows == nil {
		return ""
	}
	return score.Model + "\n" + columns(rows)
}

// scoreboard has a column for each model, and a row for each task that any of them got to.
func scoreboard(report eval.Report) string {
	var rows [][]string
	add := func(label string, cell func(eval.Score) string) {
		row := []string{label}
		for _, score := range report.Models {
			row = append(row, cell(score))
		}
		rows = append(rows, row)
	}
	add(lang.T("Task"), func(s eval.Score) string { return s.Model })
	for i, task := range report.Tasks {
		if !slices.ContainsFunc(report.Models, func(s eval.Score) bool { return i < len(s.Results) }) {
			break
		}
		add(task, func(s eval.Score) string {
			if i >= len(s.Results) {
				return ""
			}
			return statusInWords(s.Results[i].Status)
		})
	}
	rows = append(rows, nil)
	add(lang.T("Passed"), func(s eval.Score) string {
		if left := len(report.Tasks) - s.Passed - s.Failed; left > 0 {
			return lang.T("%d of %d (%d not judged)", s.Passed, s.Passed+s.Failed, left)
		}
		return lang.T("%d of %d", s.Passed, len(report.Tasks))
	})
	add(lang.T("Steps"), func(s eval.Score) string { return strconv.Itoa(s.Steps) })
	add(lang.T("Tokens in"), func(s eval.Score) string {
		return lang.T("%s (%s cached)", humanize.Comma(int64(s.Usage.Input)), humanize.Comma(int64(s.Usage.CacheRead)))
	})
	add(lang.T("Tokens out"), func(s eval.Score) string { return humanize.Comma(int64(s.Usage.Output)) })
	add(lang.T("Cost"), func(s eval.Score) string {
		if !s.Priced {
			return lang.T("no price known")
		}
		return fmt.Sprintf("$%.4f", s.Cost)
	})
	add(lang.T("Time"), func(s eval.Score) string { return inSeconds(s.Seconds) })
	return columns(rows)
}
