package fakemodel

import (
	"cmp"
	"maps"
	"slices"
)

// A reasoningStyle is where a Chat service puts its reasoning.
type reasoningStyle int

const (
	reasoningContent reasoningStyle = iota
	reasoningField
	hiddenReasoning
	signedDetails // reasoning and reasoning_details, whose last piece is signed
	thinkTags     // in the content, unless the client asks for reasoning_details
	thinkingParts // in content that is an array
)

// A callStyle is how a Chat service streams calls.
type callStyle int

const (
	fragmented         callStyle = iota
	blankContinuations           // later fragments have an empty id and name
	wholeAtIndexZero
	wholeWithoutIndex // and the finish reason is "stop"
	wholeWithFinish   // without an index, in the finishing chunk
)

// A usagePlace is where a Chat service streams usage.
type usagePlace int

const (
	usageIfAsked usagePlace = iota // in a chunk without choices
	usageOnFinish
	usageInChoice
	usageOnSecondFinish
)

// A cachedField is how a Chat service reports cache hits.
type cachedField int

const (
	inDetails cachedField = iota
	hitsAndMisses
	besideTotals
	inTimings
)

func (c chat) whole(a *answer) obj {
	message := obj{"role": Assistant, "content": nil}
	if a.Text != "" || len(a.Calls) == 0 {
		message["content"] = a.Text
	}
	if a.Reasoning != "" {
		maps.Copy(message, c.thought(a, a.Reasoning, a.profile.sign(a.Reasoning)))
		if c.inlineThoughts(a) {
			message["content"] = "<think>" + a.Reasoning + "</think>\n\n" + a.Text
		} else if parts, ok := message["content"].([]obj); ok && a.Text != "" {
			message["content"] = append(parts, obj{"type": "text", "text": a.Text})
		}
	}
	if len(a.Calls) > 0 {
		message["tool_calls"] = c.calls(a)
	}
	body := c.body(a, "chat.completion", obj{"index": 0, "message": message, "finish_reason": c.finish(a)})
	maps.Copy(body, c.usage(a))
	return body
}

func (c chat) stream(a *answer) []event {
	events := []event{{data: c.chunk(a, obj{"role": Assistant, "content": ""}, nil)}}
	for _, delta := range slices.Concat(c.thoughtDeltas(a), textDeltas(a.words(a.Text)), c.callDeltas(a)) {
		events = append(events, event{data: c.chunk(a, delta, nil), delta: true})
	}
	for _, chunk := range c.lastChunks(a) {
		events = append(events, event{data: chunk})
	}
	events = append(events, event{data: "[DONE]"})
	if a.profile.trailer != nil {
		events = append(events, event{data: a.profile.trailer})
	}
	return events
}

func (chat) abort(a *answer, failure wording) []event {
	chunk := a.profile.wrap(failure)
	if list, ok := chunk.([]any); ok {
		chunk = list[0] // Gemini wraps an error in an array only as a whole body.
	}
	return []event{{data: chunk}, {data: "[DONE]"}}
}

func (chat) body(a *answer, object string, choices ...obj) obj {
	return obj{"id": a.id("chatcmpl-"), "object": object, "created": created, "model": a.Model, "choices": append([]obj{}, choices...)}
}

func (c chat) chunk(a *answer, delta obj, finish any) obj {
	return c.body(a, "chat.completion.chunk", obj{"index": 0, "delta": delta, "finish_reason": finish})
}

func textDeltas(words []string) []obj {
	var deltas []obj
	for _, word := range words {
		deltas = append(deltas, obj{"content": word})
	}
	return deltas
}

func (chat) inlineThoughts(a *answer) bool {
	return a.profile.reasoning == thinkTags && !a.wantsSplitReasoning
}

// thought returns the fields that carry some reasoning outside the text.
func (c chat) thought(a *answer, text, signature string) obj {
	detail := obj{"type": "reasoning.text", "text": text, "format": "unknown", "index": 0}
	switch style := a.profile.reasoning; {
	case style == reasoningContent:
		return obj{"reasoning_content": text}
	case style == reasoningField:
		return obj{"reasoning": text}
	case style == thinkingParts:
		return obj{"content": []obj{{"type": "thinking", "thinking": []obj{{"type": "text", "text": text}}}}}
	case style == signedDetails:
		if signature != "" {
			detail["signature"] = signature
		}
		return obj{"reasoning": text, "reasoning_details": []obj{detail}}
	case style == thinkTags && !c.inlineThoughts(a):
		return obj{"reasoning_details": []obj{detail}}
	}
	return nil
}

func (c chat) thoughtDeltas(a *answer) []obj {
	if a.Reasoning == "" || a.profile.reasoning == hiddenReasoning {
		return nil
	}
	if c.inlineThoughts(a) {
		return textDeltas(slices.Concat([]string{"<th", "ink>"}, a.words(a.Reasoning), []string{"</thi", "nk>\n\n"}))
	}
	var deltas []obj
	for _, word := range a.words(a.Reasoning) {
		deltas = append(deltas, c.thought(a, word, ""))
	}
	if a.profile.reasoning == signedDetails {
		deltas = append(deltas, c.thought(a, "", a.profile.sign(a.Reasoning)))
	}
	return deltas
}

func (chat) calls(a *answer) []obj {
	var calls []obj
	for i, call := range a.Calls {
		calls = append(calls, obj{"id": call.ID, "type": "function", "function": obj{"name": call.Name, "arguments": cmp.Or(call.Args, "{}")}})
		if i == 0 && a.profile.signsCalls {
			calls[0]["extra_content"] = obj{"google": obj{"thought_signature": a.profile.thoughtSignature(call)}}
		}
	}
	return calls
}

func (c chat) callDeltas(a *answer) []obj {
	var deltas []obj
	add := func(piece obj) { deltas = append(deltas, obj{"tool_calls": []obj{piece}}) }
	for i, call := range c.calls(a) {
		switch a.profile.calls {
		case wholeWithFinish:
		case wholeWithoutIndex:
			add(call)
		case wholeAtIndexZero:
			call["index"] = 0
			add(call)
		case fragmented, blankContinuations:
			call["index"], call["function"] = i, obj{"name": a.Calls[i].Name, "arguments": ""}
			add(call)
			for _, fragment := range a.fragments(a.Calls[i].Args) {
				if a.profile.calls == blankContinuations {
					add(obj{"index": i, "id": "", "type": "function", "function": obj{"name": "", "arguments": fragment}})
				} else {
					add(obj{"index": i, "function": obj{"arguments": fragment}})
				}
			}
		}
	}
	return deltas
}

func (chat) finish(a *answer) string {
	afterCalls := "tool_calls"
	if a.profile.calls == wholeWithoutIndex {
		afterCalls = "stop"
	}
	return a.finish("stop", afterCalls, "length", cmp.Or(a.profile.filtered, "content_filter"))
}

// lastChunks returns the finishing chunk, and the usage wherever it goes.
func (c chat) lastChunks(a *answer) []obj {
	delta := obj{}
	if a.profile.calls == wholeWithFinish && len(a.Calls) > 0 {
		delta["tool_calls"] = c.calls(a)
	}
	chunks := []obj{c.chunk(a, delta, c.finish(a))}
	holder := chunks[0]
	switch a.profile.usage {
	case usageOnFinish:
	case usageInChoice:
		holder = holder["choices"].([]obj)[0]
	case usageOnSecondFinish:
		holder = c.chunk(a, obj{"content": ""}, c.finish(a))
		chunks = append(chunks, holder)
	case usageIfAsked:
		if !a.wantsUsage {
			return chunks
		}
		holder = c.body(a, "chat.completion.chunk")
		chunks = append(chunks, holder)
	}
	maps.Copy(holder, c.usage(a))
	return chunks
}

func (chat) usage(a *answer) obj {
	input, hits := a.Usage.Input, a.Usage.CacheRead
	usage := obj{
		"prompt_tokens": input, "completion_tokens": a.output, "total_tokens": input + a.output,
		"completion_tokens_details": obj{"reasoning_tokens": a.thought},
	}
	fields := obj{"usage": usage}
	switch a.profile.cached {
	case inDetails:
		usage["prompt_tokens_details"] = obj{"cached_tokens": hits}
	case hitsAndMisses:
		usage["prompt_cache_hit_tokens"], usage["prompt_cache_miss_tokens"] = hits, input-hits
	case besideTotals:
		usage["cached_tokens"] = hits
	case inTimings:
		fields["timings"] = obj{"cache_n": hits, "prompt_n": input - hits}
	}
	return fields
}
