package fakemodel

import (
	"encoding/json"
	"time"
)

// A block is one content block of a reply: whole, as it opens, and its deltas.
type block struct {
	whole, opening obj
	deltas         []obj
}

func (anthropic) models(names []string) obj {
	var list []obj
	for _, name := range names {
		list = append(list, obj{"type": "model", "id": name, "display_name": name, "created_at": time.Unix(created, 0).UTC()})
	}
	return obj{"data": list, "has_more": false, "first_id": names[0], "last_id": names[len(names)-1]}
}

func (p anthropic) whole(a *answer) obj {
	blocks := []obj{}
	for _, b := range p.blocks(a) {
		blocks = append(blocks, b.whole)
	}
	return p.message(a, blocks, p.finish(a), a.output)
}

func (p anthropic) stream(a *answer) []event {
	events := []event{typed("message_start", obj{"message": p.message(a, []obj{}, nil, 1)}), typed("ping", obj{})}
	for i, b := range p.blocks(a) {
		events = append(events, typed("content_block_start", obj{"index": i, "content_block": b.opening}))
		for _, delta := range b.deltas {
			events = append(events, typed("content_block_delta", obj{"index": i, "delta": delta}))
		}
		events = append(events, typed("content_block_stop", obj{"index": i}))
	}
	return append(events,
		typed("message_delta", obj{"delta": obj{"stop_reason": p.finish(a), "stop_sequence": nil}, "usage": p.usage(a, a.output)}),
		typed("message_stop", obj{}),
	)
}

func (anthropic) abort(a *answer, failure wording) []event {
	return []event{{name: "error", data: a.profile.wrap(failure)}}
}

func (anthropic) finish(a *answer) string {
	return a.finish("end_turn", "tool_use", "max_tokens", "refusal")
}

func (p anthropic) message(a *answer, blocks []obj, stop any, output int) obj {
	return obj{
		"id": a.id("msg_"), "type": "message", "role": Assistant, "model": a.Model,
		"content": blocks, "stop_reason": stop, "stop_sequence": nil, "usage": p.usage(a, output),
	}
}

func (anthropic) usage(a *answer, output int) obj {
	u := a.Usage
	return obj{
		"input_tokens": u.Input - u.CacheRead - u.CacheWrite, "output_tokens": output,
		"cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite,
	}
}

func (anthropic) blocks(a *answer) []block {
	var blocks []block
	if a.Reasoning != "" || a.Redacted {
		signature := a.thinkingSignature(len(a.Messages), 0, a.Reasoning)
		blocks = append(blocks, block{
			whole:   obj{"type": "thinking", "thinking": a.Reasoning, "signature": signature},
			opening: obj{"type": "thinking", "thinking": "", "signature": ""},
			deltas:  append(blockDeltas("thinking_delta", "thinking", a.words(a.Reasoning)), obj{"type": "signature_delta", "signature": signature}),
		})
	}
	if a.Redacted {
		redacted := obj{"type": "redacted_thinking", "data": a.thinkingSignature(len(a.Messages), 1, "")}
		blocks = append(blocks, block{whole: redacted, opening: redacted})
	}
	if a.Text != "" {
		blocks = append(blocks, block{
			whole:   obj{"type": "text", "text": a.Text},
			opening: obj{"type": "text", "text": ""},
			deltas:  blockDeltas("text_delta", "text", a.words(a.Text)),
		})
	}
	for _, call := range a.Calls {
		use := func(input any) obj { return obj{"type": "tool_use", "id": call.ID, "name": call.Name, "input": input} }
		b := block{whole: use(obj{}), opening: use(obj{})}
		b.deltas = blockDeltas("input_json_delta", "partial_json", append([]string{""}, a.fragments(call.Args)...))
		if isObject(call.Args) {
			b.whole = use(json.RawMessage(call.Args))
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func blockDeltas(kind, field string, pieces []string) []obj {
	var deltas []obj
	for _, piece := range pieces {
		deltas = append(deltas, obj{"type": kind, field: piece})
	}
	return deltas
}
