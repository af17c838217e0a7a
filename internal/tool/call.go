package tool

import (
	"fmt"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
)

// A Call is a call that has no receipt yet.
type Call struct {
	model.Call
	// Step counts the replies of its run before its own, and Index is its position in that.
	Step, Index int
	// Inner counts from 1 among those that another call makes, whose place it then has.
	Inner int
	// ByRule says that a project's file names it, and no model.
	ByRule bool
	// Begun says that its intent is in the journal: an earlier owner may have
	// run it, and made the changes that were Planned.
	Begun   bool
	Planned []journal.Change
	// Made has a line for each of its latest inner calls that could have an effect.
	Made []string
	// Asked is what it last waited for, and Answer is how that ended.
	Asked  *journal.Wait
	Answer *journal.Answer
	// Delegated is the work that it has handed on, and Children is the latest of each task.
	Delegated *journal.Delegated
	Children  []journal.Heard
}

// Key names the call among those of all sessions.
func (c Call) Key(session string, run int) string {
	return fmt.Sprintf("%s-%d-%d-%d-%d", session, run, c.Step, c.Index, c.Inner)
}

// Note takes in one of the call's inner ones. If the call is cut off, that is all that is known of it.
func (c *Call) Note(inner journal.Inner) {
	const listed = 50
	if inner.Receipt == nil {
		c.Planned, c.Made = slices.Concat(c.Planned, inner.Planned), slices.Concat(c.Made[max(0, len(c.Made)+1-listed):], []string{inner.Tool + " " + inner.Subject})
		return
	}
	made := inner.Receipt.Changes
	c.Planned = append(slices.DeleteFunc(slices.Clone(c.Planned), func(planned journal.Change) bool { return slices.Contains(made, planned) }), made...)
}

// approves reports whether the user has approved all that a call would now ask
// for. The approval was for what it showed, and a file may have changed since.
func (c Call) approves(now journal.Wait) bool {
	made := c.Begun && now.Digest == "" // Before a crash, so that nothing is left to change.
	return c.Answer != nil && (made || c.Asked.Digest == now.Digest) &&
		!slices.ContainsFunc(now.Needs, func(t permission.Target) bool { return !slices.Contains(c.Asked.Needs, t) })
}

// Settle returns the receipt of a call that will not be run now. What has
// happened to the call outranks the reason given.
func (c Call) Settle(reason string) journal.Receipt {
	result := model.Result{Text: reason, Failed: true}
	switch {
	case c.Begun:
		result.Text = "Keel was interrupted while this call ran, so its outcome is unknown: it may have done all, part or none " +
			"of its work. It was not run again. Check what happened before you repeat it."
		if len(c.Made) > 0 {
			result.Text += "\nThe last calls that it had begun:\n- " + strings.Join(c.Made, "\n- ")
		}
	case c.Answer == nil:
	case c.Answer.Decision == journal.Answered:
		result = model.Result{Text: "The user answered: " + c.Answer.Text}
	case c.Answer.Decision == journal.Denied && c.Asked.Question != nil:
		result.Text = "The user declined to answer."
	case c.Answer.Decision == journal.Denied:
		result.Text = "The user denied this call, so it was not run. Do not try to get round that."
	case c.Answer.Decision == journal.Expired:
		result.Text = "Nobody answered in time, so the request expired and nothing was done."
	case c.Answer.Decision == journal.Withdrawn:
		result.Text = "The run was stopped while this waited for the user, so nothing was done."
	}
	if c.Answer != nil && c.Answer.Decision == journal.Denied && c.Answer.Text != "" {
		result.Text += " They said: " + c.Answer.Text
	}
	return journal.Receipt{Call: c.Index, Unknown: c.Begun, Planned: c.Planned, Result: result}
}
