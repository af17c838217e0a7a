package chat

import (
	"cmp"
	"encoding/json"
	"slices"

	"keel/internal/model"
	"keel/internal/model/wire"
)

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name string `json:"name"`
		// Arguments is a string, though some servers send the object itself.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

type openCall struct {
	*wire.Draft
	index *int
}

// calls sorts deltas into the calls that they belong to. No one field can be
// trusted for that: indexes may be absent or all zero, and ids may be absent
// or repeated.
type calls []openCall

func (c *calls) add(reply *wire.Builder, delta callDelta) {
	var fragment string
	if raw := delta.Function.Arguments; json.Unmarshal(raw, &fragment) != nil {
		fragment = string(raw)
	}
	draft := c.continued(delta, fragment)
	if draft == nil {
		if delta.ID == "" && delta.Function.Name == "" && fragment == "" {
			return
		}
		draft = reply.Open(model.KindCall)
		*c = append(*c, openCall{draft, delta.Index})
	}
	draft.ID = cmp.Or(draft.ID, delta.ID)
	draft.SetName(delta.Function.Name)
	draft.Write(fragment)
	if wire.Present(delta.ExtraContent) {
		draft.State = delta.ExtraContent
		reply.Count(len(delta.ExtraContent))
	}
}

// continued returns the call that a delta adds to, or nil if it opens one.
func (c calls) continued(delta callDelta, fragment string) *wire.Draft {
	named := delta.Function.Name != ""
	var latest *wire.Draft
	for _, call := range slices.Backward(c) {
		if delta.ID != "" && delta.ID != call.ID {
			continue
		}
		latest = cmp.Or(latest, call.Draft)
		if delta.Index != nil && call.index != nil && *delta.Index != *call.index {
			continue
		}
		// Without an id to tell them apart, a name after whole arguments is a new call.
		if named && (delta.ID == "" || !wire.Blank(fragment)) && json.Valid([]byte(call.Text())) {
			return nil
		}
		return call.Draft
	}
	if named {
		return nil
	}
	return latest
}
