// Package chat speaks OpenAI's Chat Completions and the dialects of the many
// services that imitate it. With no rules set, it sends only what all of them
// accept, and reads whatever any of them sends.
package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"keel/internal/model"
	"keel/internal/model/wire"
)

// Protocol implements [wire.Protocol].
type Protocol struct{}

// The places in which services put reasoning.
const (
	inContent = "reasoning_content"
	inPlain   = "reasoning"
	inDetails = "reasoning_details"
	inTags    = "tags"
)

// reasoningState says how reasoning came, so that it can go back the same way.
type reasoningState struct {
	Place   string          `json:"place"`
	Details json.RawMessage `json:"details,omitempty"`
}

// Envelope implements [wire.Protocol].
func (Protocol) Envelope(target *wire.Target, options wire.Options, tools []model.ToolSpec) wire.Envelope {
	rules := target.Rules
	fields := wire.Object{"model": target.Model, "stream": true}.With("prompt_cache_key", options.CacheKey)
	if rules.StreamUsage != wire.StreamUsageOmit {
		fields["stream_options"] = wire.Object{"include_usage": true}
	}
	if rules.Reasoning == wire.ReasoningSplit {
		fields["reasoning_split"] = true
	}
	if target.MaxOutput > 0 {
		fields[cmp.Or(rules.OutputField, "max_tokens")] = target.MaxOutput
	}
	if options.Effort != "" {
		setThinking(fields, rules.Thinking, options.Effort)
	}
	if len(tools) > 0 && (!options.NoTools || rules.NoTools == wire.NoToolsChoice) {
		fields["tools"] = definitions(tools)
		if options.NoTools {
			fields["tool_choice"] = "none"
		}
	}
	envelope := wire.Envelope{Fields: fields, List: "messages"}
	if options.System != "" {
		system := content([]wire.Content{{Text: options.System}}, rules.Cache == wire.CacheMarkers)
		envelope.Lead = []any{wire.Object{"role": "system", "content": system}}
	}
	return envelope
}

func setThinking(fields wire.Object, style string, effort model.Thinking) {
	on := effort != model.ThinkingOff
	switch {
	case style == wire.ThinkingType && on:
		fields["thinking"] = wire.Object{"type": "enabled"}
	case style == wire.ThinkingType:
		fields["thinking"] = wire.Object{"type": "disabled"}
	case style == wire.ThinkingEnable:
		fields["enable_thinking"] = on
	case style == wire.ThinkingTemplate:
		arguments := wire.Object{"enable_thinking": on}
		if on {
			arguments["reasoning_effort"] = effort
		}
		fields["chat_template_kwargs"] = arguments
	case style == wire.ThinkingOpenRouter && on:
		fields["reasoning"] = wire.Object{"effort": effort}
	case style == wire.ThinkingOpenRouter:
		fields["reasoning"] = wire.Object{"enabled": false}
	case on:
		fields["reasoning_effort"] = effort
	}
}

func definitions(tools []model.ToolSpec) []wire.Object {
	var list []wire.Object
	for _, tool := range tools {
		function := wire.Object{"name": tool.Name, "parameters": tool.Schema}.With("description", tool.Description)
		list = append(list, wire.Object{"type": "function", "function": function})
	}
	return list
}

// Turn implements [wire.Protocol].
func (Protocol) Turn(target *wire.Target, turn wire.Turn) []any {
	if turn.Parts != nil {
		return []any{assistant(target.Rules, turn.Parts)}
	}
	var messages []any
	for i, result := range turn.Results {
		marked := turn.Marked && turn.Content == nil && i == len(turn.Results)-1
		text := content([]wire.Content{{Text: result.Text}}, marked)
		messages = append(messages, wire.Object{"role": "tool", "tool_call_id": result.ID, "content": text})
	}
	if turn.Content == nil {
		return messages
	}
	if turn.Results != nil && target.Rules.AfterResults == wire.AfterResultsAssistant {
		messages = append(messages, assistant(target.Rules, []model.Part{model.TextPart("(results received)")}))
	}
	return append(messages, wire.Object{"role": "user", "content": content(turn.Content, turn.Marked)})
}

// content is a plain string where it can be, as some servers read nothing else.
func content(pieces []wire.Content, marked bool) any {
	var blocks []wire.Object
	if slices.ContainsFunc(pieces, wire.Content.IsImage) {
		for _, piece := range pieces {
			blocks = append(blocks, block(piece))
		}
	} else {
		paragraphs := make([]string, len(pieces))
		for i, piece := range pieces {
			paragraphs[i] = piece.Text
		}
		text := strings.Join(paragraphs, "\n\n")
		if !marked {
			return text
		}
		blocks = append(blocks, block(wire.Content{Text: text}))
	}
	if marked {
		wire.Mark(blocks)
	}
	return blocks
}

func block(piece wire.Content) wire.Object {
	if piece.IsImage() {
		return wire.Object{"type": "image_url", "image_url": wire.Object{"url": piece.DataURL()}}
	}
	return wire.Object{"type": "text", "text": piece.Text}
}

func assistant(rules wire.Rules, parts []model.Part) wire.Object {
	message := wire.Object{"role": "assistant"}
	if rules.Reasoning == wire.ReasoningRequired {
		message[inContent] = ""
	}
	var text strings.Builder
	var calls []wire.Object
	for _, part := range parts {
		switch part.Kind {
		case model.KindCall:
			calls = append(calls, toolCall(part, rules.Reasoning == wire.ReasoningSigned && calls == nil))
		case model.KindReasoning:
			switch state := wire.State[reasoningState](part); state.Place {
			case inContent, inPlain:
				message[state.Place] = part.Text
			case inDetails:
				message[inDetails] = state.Details
			case inTags:
				text.WriteString(openTag + part.Text + closeTag + "\n\n")
			}
		default:
			text.WriteString(part.Text)
		}
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message.With("content", text.String())
}

func toolCall(part model.Part, mustBeSigned bool) wire.Object {
	function := wire.Object{"name": part.Call.Name, "arguments": part.Call.Arguments}
	call := wire.Object{"id": part.Call.ID, "type": "function", "function": function}
	if part.Opaque != nil {
		call["extra_content"] = part.Opaque
	} else if mustBeSigned {
		call["extra_content"] = wire.Object{"google": wire.Object{"thought_signature": wire.ForeignSignature}}
	}
	return call
}
