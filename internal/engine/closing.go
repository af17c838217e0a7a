package engine

import (
	"fmt"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/tool"
)

// mostClosings is how often a run's closing calls may fail before it does.
const mostClosings = 3

// A closing is how a run stands with the calls that must succeed before it ends.
// Keel makes them itself, after an answer, and the model hears only of those that fail.
type closing struct {
	// due says that the run may have changed something since they were last made.
	due bool
	// open says that the present calls are they.
	open   bool
	rounds int
	// failures are those that the model has yet to be told of, and failed says that the last round had any.
	failures []string
	failed   bool
}

func (c *closing) apply(body journal.Body, r *run) {
	switch body := body.(type) {
	case journal.Reply:
		if c.open = body.ByRule; c.open {
			c.due, c.failed, c.rounds = false, false, c.rounds+1
		}
	case journal.Intent:
		c.due = c.due || !c.open
	case journal.Delegated:
		c.due = c.due || slices.ContainsFunc(body.Tasks, func(t journal.Task) bool { return !t.Input.ReadOnly })
	case journal.Receipt:
		call := r.calls[r.call(body.Call)]
		if c.open && body.Failed && call.Begun { // One that was refused or denied is the user's business.
			c.failures, c.failed = append(c.failures, fmt.Sprintf("$ %s\n%s", call.Subject(), body.Text)), true
		}
	case journal.Note:
		c.failures = nil
	}
}

// close returns what a run that has its answer must do before it ends, or nil.
func (r *run) close(calls func() []model.Call) journal.Body {
	c := r.closing
	switch {
	case len(c.failures) > 0 && c.rounds < mostClosings && r.windDown == "":
		const told = "The project's checks failed after your answer. Mend what you broke, or say why they fail.\n"
		return journal.Note{ForModel: told + snip.Ends(strings.Join(c.failures, "\n"), tool.MaxResult, "\n…\n")}
	case c.failed && (!c.due || r.windDown != "" || c.rounds >= mostClosings):
		return journal.Halted{Status: journal.Failed, Error: lang.T("The project's checks fail at the end of this turn.")}
	case !c.due || r.windDown != "":
		return nil
	}
	reply := journal.Reply{Use: journal.Progress, ByRule: true}
	for _, call := range calls() {
		reply.Message.Parts = append(reply.Message.Parts, model.Part{Kind: model.KindCall, Call: &call})
	}
	if reply.Message.Role = model.RoleAssistant; len(reply.Message.Parts) == 0 {
		return nil
	}
	return reply
}

// closingCalls are left to the session that the user sees, or to a member of its room.
func (s *session) closingCalls() []model.Call {
	if c := s.state.created; s.Closing == nil || c.Depth > 0 || c.Post == journal.Room || s.state.run.readOnly {
		return nil
	}
	return s.Closing(s.state.created)
}
