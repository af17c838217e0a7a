// Package anthropic speaks Anthropic's Messages API. Thinking blocks go back
// with their signatures, unedited and in their order.
package anthropic

import (
	"cmp"
	"encoding/json"

	"keel/internal/model"
	"keel/internal/model/wire"
)

const (
	// defaultMaxOutput stands in where no limit is set, as the API demands one.
	defaultMaxOutput = 16384
	leastBudget      = 1024
)

// Protocol implements [wire.Protocol].
type Protocol struct{}

// thinkingState is what vouches for a thinking block.
type thinkingState struct {
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
}

// Envelope implements [wire.Protocol].
func (Protocol) Envelope(target *wire.Target, options wire.Options, tools []model.ToolSpec) wire.Envelope {
	limit := cmp.Or(target.MaxOutput, defaultMaxOutput)
	fields := wire.Object{"model": target.Model, "stream": true, "max_tokens": limit}
	if options.System != "" {
		system := []wire.Object{block(wire.Content{Text: options.System})}
		if fields["system"] = system; target.Rules.Cache == wire.CacheMarkers {
			wire.Mark(system)
		}
	}
	var definitions []wire.Object
	for _, tool := range tools {
		definition := wire.Object{"name": tool.Name, "input_schema": tool.Schema}
		definitions = append(definitions, definition.With("description", tool.Description))
	}
	if definitions != nil {
		// A history with calls needs its tools, even when no more are allowed.
		if fields["tools"] = definitions; options.NoTools {
			fields["tool_choice"] = wire.Object{"type": "none"}
		}
	}
	switch budget := max(min(wire.Budget(options.Effort), limit*3/4), leastBudget); {
	case options.Effort == "":
	case options.Effort == model.ThinkingOff:
		fields["thinking"] = wire.Object{"type": "disabled"}
	case target.Rules.Thinking == wire.ThinkingAdaptive:
		fields["thinking"] = wire.Object{"type": "adaptive", "display": "summarized"}
		fields["output_config"] = wire.Object{"effort": options.Effort}
	case budget < limit && !options.Unreasoned: // A tool loop cannot start thinking halfway.
		fields["thinking"] = wire.Object{"type": "enabled", "budget_tokens": budget}
	}
	return wire.Envelope{Fields: fields, List: "messages"}
}

// Turn implements [wire.Protocol].
func (Protocol) Turn(_ *wire.Target, turn wire.Turn) []any {
	if turn.Parts != nil {
		return []any{wire.Object{"role": "assistant", "content": assistant(turn.Parts)}}
	}
	var content []wire.Object
	for _, result := range turn.Results {
		inner := appendBlocks([]wire.Object{block(wire.Content{Text: result.Text})}, result.Images)
		answer := wire.Object{"type": "tool_result", "tool_use_id": result.ID, "content": inner}
		if result.Failed {
			answer["is_error"] = true
		}
		content = append(content, answer)
	}
	if content = appendBlocks(content, turn.Content); turn.Marked {
		wire.Mark(content)
	}
	return []any{wire.Object{"role": "user", "content": content}}
}

func assistant(parts []model.Part) []wire.Object {
	var blocks []wire.Object
	for _, part := range parts {
		switch state := wire.State[thinkingState](part); {
		case part.Kind == model.KindCall:
			input := json.RawMessage(part.Call.Arguments)
			blocks = append(blocks, wire.Object{"type": "tool_use", "id": part.Call.ID, "name": part.Call.Name, "input": input})
		case part.Kind == model.KindText && !wire.Blank(part.Text):
			blocks = append(blocks, block(wire.Content{Text: part.Text}))
		case state.Redacted != "":
			blocks = append(blocks, wire.Object{"type": "redacted_thinking", "data": state.Redacted})
		case state.Signature != "":
			blocks = append(blocks, wire.Object{"type": "thinking", "thinking": part.Text, "signature": state.Signature})
		}
	}
	return blocks
}

func appendBlocks(blocks []wire.Object, pieces []wire.Content) []wire.Object {
	for _, piece := range pieces {
		blocks = append(blocks, block(piece))
	}
	return blocks
}

func block(piece wire.Content) wire.Object {
	if piece.IsImage() {
		source := wire.Object{"type": "base64", "media_type": piece.MediaType, "data": piece.Base64}
		return wire.Object{"type": "image", "source": source}
	}
	return wire.Object{"type": "text", "text": piece.Text}
}
