package prompt

import (
	"encoding/json"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
)

// stored is a history between runs. Its JSON is a storage format.
type stored struct {
	Messages  []*model.Message `json:"messages"`
	Pending   []*model.Message `json:"pending,omitempty"`
	Relayed   []model.Part     `json:"relayed,omitempty"`
	Clock     time.Time        `json:"clock,omitzero"`
	Accepted  int              `json:"accepted,omitempty"`
	Lightened bool             `json:"lightened,omitempty"`
	Blind     map[string]int   `json:"blind,omitempty"`
}

// Snapshot returns the history as a [journal.Snapshot] holds it. No run may be open.
func (h *History) Snapshot() (json.RawMessage, error) {
	return journal.Marshal(stored{h.messages, h.pending, h.relayed, h.clock, h.refusals.accepted, h.refusals.lightened, h.refusals.blind})
}

// Fork returns the snapshot from which a child goes on, in the middle of a run: all before the calls that are open.
func (h *History) Fork() (json.RawMessage, error) {
	var child History
	if n := len(h.messages); h.results != nil {
		child.unsign(append(h.messages[:n-1:n-1], forAssistant("[A part of this work goes to a subagent, which is you from here on.]")))
	}
	return child.Snapshot()
}

// Restore returns the history that a snapshot holds.
func Restore(snapshot journal.Snapshot) (h History, err error) {
	var s stored
	err = json.Unmarshal(snapshot.History, &s)
	h = History{pending: s.Pending, relayed: s.Relayed, clock: s.Clock, refusals: refusals{accepted: s.Accepted, lightened: s.Lightened, blind: s.Blind}}
	h.replace(s.Messages)
	return h, err
}
