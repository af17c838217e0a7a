package transcript

import (
	"encoding/json"
	"slices"
)

// ChecklistTool is the name of the tool whose items are a [Checklist].
const ChecklistTool = "checklist"

// A Checklist is the model's own account of the steps of a turn.
type Checklist []Todo

// A Todo is one of them.
type Todo struct {
	Text  string    `json:"text" minLength:"1" maxLength:"200"`
	State TodoState `json:"state" enum:"todo,doing,done"`
}

// A TodoState says how far one has come.
type TodoState string

// The states.
const (
	TodoAhead TodoState = "todo"
	TodoDoing TodoState = "doing"
	TodoDone  TodoState = "done"
)

// Mark returns the sign of a state, for surfaces that show only text.
func (s TodoState) Mark() string {
	return map[TodoState]string{TodoAhead: "○", TodoDoing: "▸", TodoDone: "✓"}[s]
}

// checklistOf returns the one that a call gives, which the gate has yet to validate.
func checklistOf(tool, arguments string) Checklist {
	if tool != ChecklistTool {
		return nil
	}
	var args struct{ Items Checklist }
	_ = json.Unmarshal([]byte(arguments), &args) // Then the call fails.
	return args.Items
}

// Accepted returns the checklist that a call has given, unless it failed or has yet to run.
func (c *Call) Accepted() Checklist {
	if c == nil || c.Status != CallDone {
		return nil
	}
	return c.Checklist
}

// latestChecklist goes by the order of the calls, since those of one reply finish in any.
func (t *Turn) latestChecklist() Checklist {
	for _, step := range slices.Backward(t.Steps) {
		if list := step.Call.Accepted(); list != nil {
			return list
		}
	}
	return nil
}
