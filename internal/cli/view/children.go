package view

import (
	"cmp"
	"strings"

	"keel/internal/journal"
	"keel/internal/transcript"
)

// childMarks gives a child the mark of a call that stands as it does.
var childMarks = map[journal.Status]transcript.CallStatus{
	journal.Waiting: transcript.CallWaiting, journal.Completed: transcript.CallDone, journal.Failed: transcript.CallFailed, journal.Stopped: transcript.CallFailed,
}

// Child renders how one stands, to go under the line of its call. What it is doing may be empty.
func (p Page) Child(child transcript.Child, doing string) string {
	mark := p.mark(childMarks[child.Status])
	if child.Status == journal.Running {
		mark = p.Paint(Accent, "→")
	}
	if child.Agent != "" { // A member's task is the message, which is just above.
		child.Task = ""
	}
	return p.Fit(strings.TrimRight("  "+mark+" "+p.Paint(Bold, p.Line(child.Name))+" "+p.Paint(Dim, p.Line(cmp.Or(child.Error, doing, child.Task))), " "))
}

// Children renders all those of a call.
func (p Page) Children(call *transcript.Call, doing map[[2]int]string) string {
	lines := make([]string, len(call.Children))
	for i, child := range call.Children {
		if lines[i] = p.Child(child, ""); child.Status == journal.Running {
			lines[i] = p.Child(child, doing[[2]int{call.Index, i}])
		}
	}
	return Stack(lines...)
}
