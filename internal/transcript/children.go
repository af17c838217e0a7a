package transcript

import (
	"keel/internal/journal"
	"keel/internal/snip"
)

// A Child is a session that works for a call, and how far it has come.
type Child struct {
	Call      int                  `json:"call" doc:"The call's position in its reply."`
	Index     int                  `json:"index" doc:"Its own among the call's children."`
	Name      string               `json:"name"`
	Agent     string               `json:"agent,omitempty" doc:"Set if it answers as an agent of its own."`
	Task      string               `json:"task" doc:"In one line."`
	ReadOnly  bool                 `json:"read_only,omitempty"`
	SessionID string               `json:"session_id,omitempty" doc:"Absent until it starts."`
	RunID     string               `json:"run_id,omitempty"`
	Status    journal.Status       `json:"status" enum:"queued,running,waiting,completed,failed,stopped"`
	Answer    string               `json:"answer,omitempty" doc:"Shortened when long, unless it is part of the turn's own."`
	Error     string               `json:"error,omitempty"`
	Presented []journal.Attachment `json:"presented,omitempty" nullable:"false"`
	Tokens    int                  `json:"tokens,omitempty"`
	Cost      float64              `json:"cost,omitempty"`
	TookMS    int64                `json:"took_ms,omitempty"`
}

func describeDelegation(d journal.Delegated) Update {
	u := Update{Progress: &Progress{Index: d.Call, Status: CallRunning}}
	for i, task := range d.Tasks {
		line := snip.OneLine(shorten(task.Input.Text, shownSubject))
		u.Children = append(u.Children, Child{Call: d.Call, Index: i, Name: task.Name, Agent: task.Agent, Task: line, ReadOnly: task.Input.ReadOnly, Status: journal.Queued})
	}
	return u
}

func describeChild(h journal.Heard) Update {
	child := Child{
		Call: h.Call, Index: h.Task, Status: h.Status, Answer: h.Answer, Error: h.Error, Presented: h.Presented,
		Tokens: h.Usage.Input + h.Usage.Output, Cost: h.Cost, TookMS: h.Took.Milliseconds(),
	}
	if h.Run.Number != 0 {
		child.SessionID, child.RunID = h.Run.Session, h.Run.String()
	}
	if h.Final == "" {
		child.Answer = shorten(h.Answer, shownResult)
	}
	return Update{Children: []Child{child}, Final: h.Final, Usage: h.Usage, Cost: h.Cost}
}

// place adds a child to its call, or else brings it up to date.
func (t *Turn) place(child Child) {
	call := t.Call(child.Call)
	switch t.Presented = append(t.Presented, child.Presented...); {
	case call == nil:
	case child.Index >= len(call.Children):
		call.Children = append(call.Children, child)
	default:
		was := &call.Children[child.Index]
		child.Name, child.Agent, child.Task, child.ReadOnly = was.Name, was.Agent, was.Task, was.ReadOnly
		*was = child
	}
}

// delegates reports whether children are at work for the turn, which then needs no driver of its own.
func (t *Turn) delegates() bool {
	for _, step := range t.Steps {
		if step.Call != nil && step.Call.Status == CallRunning && len(step.Call.Children) > 0 {
			return true
		}
	}
	return false
}
