package engine

import (
	"slices"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
)

// How many replies in a row may go wrong before the run gives up.
const (
	emptyRetries  = 2
	cutOffRetries = 3
)

// use says what the text of a reply is. Only the reply itself decides that,
// never its position in the run.
func (r *run) use(reply model.Reply, tools []model.ToolSpec) journal.Use {
	text := strings.TrimSpace(reply.Message.Text(model.KindText))
	switch {
	case len(reply.Message.Calls()) > 0:
		return journal.Progress
	case text == "":
		return journal.Empty
	case reply.Stop == model.StopCutCall:
		return journal.Progress
	case isProseCall(text, tools):
		return journal.ProseCall
	}
	return journal.Final
}

// react returns the events that follow from a reply that is not as it should be.
func (r *run) react(reply journal.Reply) []journal.Body {
	switch {
	case reply.Stop == model.StopRefused:
		return fail(lang.T("The provider's content filter ended the reply. Rephrase the request, or use another model."))
	case reply.Use == journal.ProseCall && r.lastResult != nil:
		// Asking again might repeat what was just done.
		return []journal.Body{
			journal.Note{ForUser: lang.T("The model wrote a tool call as text, so the answer is the last tool result.")},
			journal.Halted{Status: journal.Completed, Answer: snip.Ends(r.lastResult.Text, 4096, "\n…\n")},
		}
	case r.windDown != "" && reply.Use != journal.Final:
		return fail("")
	case r.windDown != "":
		return nil
	case reply.Stop != "" && r.spent.cutOff >= cutOffRetries:
		return fail(lang.T("The model keeps reaching its output limit. Ask for less at once, or raise max_output for its provider."))
	case reply.Stop == model.StopCutCall:
		return nudge("Your last tool call was cut off at the output limit and was not run. Do the work in smaller calls.")
	case reply.Stop == model.StopLength && reply.Use != journal.Progress:
		return nudge("Your reply was cut off at the output limit. Go on from exactly where it stopped.")
	case reply.Use == journal.Empty && r.spent.empty >= emptyRetries:
		return fail(lang.T("The model gave %d empty replies in a row. Try again, or use another model.", emptyRetries+1))
	case reply.Use == journal.ProseCall && r.spent.proseCalls > 0:
		return fail(lang.T("The model writes tool calls as text instead of making them. Use a model, or a server setting, that supports tools."))
	case reply.Use == journal.ProseCall:
		return nudge("You wrote a tool call as text, so nothing was run. Make the call through the tool interface.")
	}
	return nil
}

func fail(cause string) []journal.Body {
	return []journal.Body{journal.Halted{Status: journal.Failed, Error: cause}}
}

func nudge(text string) []journal.Body { return []journal.Body{journal.Note{ForModel: text}} }

// candidate returns the first model that the run has not given up, or "".
func (r *run) candidate(models []string) string {
	if slices.Contains(models, r.model) {
		models = slices.Concat([]string{r.model}, models)
	}
	for _, name := range models {
		if !slices.ContainsFunc(r.failures, func(f journal.Failure) bool { return f.Model == name && f.RetryAt.IsZero() }) {
			return name
		}
	}
	return ""
}

// retryAfter returns when to ask a model again after a failure, or zero for never.
func (r *run) retryAfter(failure journal.Failure, now time.Time) time.Time {
	n := 1
	for _, earlier := range r.failures {
		if earlier.Model == failure.Model && earlier.Class == failure.Class && !earlier.Again {
			n++
		}
	}
	if wait, again := model.Retry(&failure.Error, n); again {
		return now.Add(wait)
	}
	return time.Time{}
}

// whyNoModel says why each model was given up.
func (r *run) whyNoModel() string {
	var causes []string
	for _, f := range r.failures {
		if f.RetryAt.IsZero() && !slices.Contains(causes, f.Message) {
			causes = append(causes, f.Message)
		}
	}
	return sentences(causes...)
}

func sentences(each ...string) string { return strings.TrimSpace(strings.Join(each, " ")) }
