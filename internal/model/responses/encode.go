// Package responses speaks OpenAI's Responses API without storing anything on
// the server: reasoning comes back encrypted, and is replayed as whole items.
package responses

import (
	"encoding/json"

	"keel/internal/model"
	"keel/internal/model/wire"
)

// leastMaxOutput is the smallest output limit that the API takes.
const leastMaxOutput = 16

// Protocol implements [wire.Protocol].
type Protocol struct{}

// itemState is what goes back with the part that an output item became.
type itemState struct {
	ID    string `json:"id,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Reasoning is the whole of a reasoning item.
	Reasoning json.RawMessage `json:"reasoning,omitempty"`
}

// Envelope implements [wire.Protocol].
func (Protocol) Envelope(target *wire.Target, options wire.Options, tools []model.ToolSpec) wire.Envelope {
	fields := wire.Object{"model": target.Model, "stream": true, "store": false}.
		With("instructions", options.System).
		With("prompt_cache_key", options.CacheKey)
	if target.Rules.Thinking != wire.ThinkingNone {
		fields["include"] = []string{"reasoning.encrypted_content"}
	}
	if target.MaxOutput > 0 {
		fields["max_output_tokens"] = max(target.MaxOutput, leastMaxOutput)
	}
	if options.Effort != "" && options.Effort != model.ThinkingOff {
		fields["reasoning"] = wire.Object{"effort": options.Effort, "summary": "auto"}
	}
	if len(tools) > 0 && !options.NoTools {
		definitions := make([]wire.Object, len(tools))
		for i, tool := range tools {
			// Left unsaid, strict is tried, and makes optional arguments required.
			definitions[i] = wire.Object{"type": "function", "name": tool.Name, "parameters": tool.Schema, "strict": false}.
				With("description", tool.Description)
		}
		fields["tools"] = definitions
	}
	return wire.Envelope{Fields: fields, List: "input"}
}

// Turn implements [wire.Protocol].
func (Protocol) Turn(_ *wire.Target, turn wire.Turn) []any {
	if turn.Parts != nil {
		return assistant(turn.Parts)
	}
	var items []any
	for _, result := range turn.Results {
		var output any = result.Text
		if result.Images != nil {
			output = inputs(append([]wire.Content{{Text: result.Text}}, result.Images...))
		}
		items = append(items, wire.Object{"type": "function_call_output", "call_id": result.ID, "output": output})
	}
	if turn.Content != nil {
		items = append(items, wire.Object{"role": "user", "content": inputs(turn.Content)})
	}
	return items
}

func inputs(pieces []wire.Content) []wire.Object {
	list := make([]wire.Object, len(pieces))
	for i, piece := range pieces {
		if piece.IsImage() {
			list[i] = wire.Object{"type": "input_image", "image_url": piece.DataURL(), "detail": "auto"}
		} else {
			list[i] = wire.Object{"type": "input_text", "text": piece.Text}
		}
	}
	return list
}

// assistant replays output items. The server ties reasoning to the item after
// it, and refuses either the reasoning or that item's id without the other.
func assistant(parts []model.Part) []any {
	var items, waiting []any
	reasoned := false
	for _, part := range parts {
		state := wire.State[itemState](part)
		if !reasoned {
			state.ID = ""
		}
		switch {
		case part.Kind == model.KindReasoning && state.Reasoning != nil:
			waiting, reasoned = append(waiting, state.Reasoning), true
		case part.Kind == model.KindCall:
			call := wire.Object{"type": "function_call", "call_id": part.Call.ID, "name": part.Call.Name, "arguments": part.Call.Arguments}
			items, waiting = append(append(items, waiting...), call.With("id", state.ID)), nil
		case part.Kind == model.KindText && !wire.Blank(part.Text):
			items, waiting = append(append(items, waiting...), message(part.Text, state)), nil
		default: // This item cannot go back, so neither can those tied to it.
			waiting, reasoned = nil, false
		}
	}
	return items
}

func message(text string, state itemState) wire.Object {
	content := []wire.Object{{"type": "output_text", "text": text, "annotations": []any{}}}
	return wire.Object{"type": "message", "role": "assistant", "status": "completed", "content": content}.
		With("id", state.ID).
		With("phase", state.Phase)
}
