package fakemodel

import (
	"cmp"
	"encoding/json"
)

func (gemini) models(names []string) obj {
	var list []obj
	for _, name := range names {
		list = append(list, obj{"name": "models/" + name, "displayName": name, "supportedGenerationMethods": []string{"generateContent"}})
	}
	return obj{"models": list}
}

func (g gemini) whole(a *answer) obj {
	parts, finish := g.parts(a, nonEmpty(a.Reasoning), nonEmpty(a.Text))
	return g.chunk(a, finish, parts...)
}

func (g gemini) stream(a *answer) []event {
	var events []event
	parts, finish := g.parts(a, a.words(a.Reasoning), a.words(a.Text))
	for _, part := range parts[:len(parts)-1] {
		events = append(events, event{data: g.chunk(a, "", part), delta: true})
	}
	return append(events, event{data: g.chunk(a, finish, parts[len(parts)-1])})
}

func (gemini) abort(a *answer, failure wording) []event {
	return []event{{data: a.profile.wrap(failure)}}
}

// parts returns a reply's parts and its finish reason. The last part is empty
// text, which carries the signature when there is no call to do so.
func (gemini) parts(a *answer, thoughts, words []string) (parts []obj, finish string) {
	for _, thought := range thoughts {
		parts = append(parts, obj{"text": thought, "thought": true})
	}
	for _, word := range words {
		parts = append(parts, obj{"text": word})
	}
	normal := "STOP"
	for i, call := range a.Calls {
		args := cmp.Or(call.Args, "{}")
		if !isObject(args) {
			normal = "MALFORMED_FUNCTION_CALL" // Calls arrive whole or not at all.
			break
		}
		part := obj{"functionCall": obj{"id": call.ID, "name": call.Name, "args": json.RawMessage(args)}}
		if i == 0 {
			part["thoughtSignature"] = a.profile.thoughtSignature(call)
		}
		parts = append(parts, part)
	}
	last := obj{"text": ""}
	if len(a.Calls) == 0 && a.Reasoning != "" {
		last["thoughtSignature"] = a.profile.thoughtSignature(ToolCall{})
	}
	return append(parts, last), a.finish(normal, normal, "MAX_TOKENS", "SAFETY")
}

// chunk repeats the totals, which a client must not add up.
func (gemini) chunk(a *answer, finish string, parts ...obj) obj {
	candidate := obj{"index": 0, "content": obj{"role": "model", "parts": parts}}
	if finish != "" {
		candidate["finishReason"] = finish
	}
	return obj{
		"candidates": []obj{candidate}, "modelVersion": a.Model, "responseId": a.id(""),
		"usageMetadata": obj{
			"promptTokenCount": a.Usage.Input, "cachedContentTokenCount": a.Usage.CacheRead,
			"candidatesTokenCount": a.output - a.thought, "thoughtsTokenCount": a.thought,
			"totalTokenCount": a.Usage.Input + a.output,
		},
	}
}
