package transcript

import (
	"cmp"
	"slices"

	"keel/internal/journal"
)

// shownInner is how many of its latest inner calls a call shows.
const shownInner = 50

// An Inner call is one that another makes: a script, or a project's rule.
type Inner struct {
	Call    int        `json:"call" doc:"The outer call's position in its reply."`
	Number  int        `json:"number" doc:"Counts the outer call's from 1."`
	Tool    string     `json:"tool"`
	Subject string     `json:"subject"`
	Status  CallStatus `json:"status" enum:"running,done,failed"`
	Result  string     `json:"result,omitempty" doc:"Shortened when long."`
}

func describeInner(event journal.Inner) Update {
	inner := Inner{Call: event.Call, Number: event.Number, Tool: event.Tool, Subject: event.Subject, Status: CallRunning}
	if event.Receipt == nil {
		return Update{Inner: &inner}
	}
	if inner.Status, inner.Result = CallDone, cmp.Or(event.Receipt.Shown, event.Receipt.Text); event.Receipt.Failed {
		inner.Status = CallFailed
	}
	return Update{Inner: &inner, Presented: event.Receipt.Presented}
}

func (c *Call) placeInner(inner Inner) {
	if i := slices.IndexFunc(c.Inner, func(other Inner) bool { return other.Number == inner.Number }); i >= 0 {
		c.Inner[i] = inner
	} else {
		c.Inner = append(c.Inner[max(0, len(c.Inner)+1-shownInner):], inner)
	}
}
