package fakemodel

import (
	"cmp"
	"fmt"
	"maps"
)

// An output is one item of a response, with the events that build it.
type output struct {
	// opening holds the fields that differ while the item is in progress.
	item, opening obj
	events        []event
}

func (p responses) whole(a *answer) obj {
	items := []obj{}
	for _, out := range p.outputs(a) {
		items = append(items, out.item)
	}
	response := p.response(a, "completed")
	response["output"] = items
	response["usage"] = obj{
		"input_tokens": a.Usage.Input, "input_tokens_details": obj{"cached_tokens": a.Usage.CacheRead},
		"output_tokens": a.output, "output_tokens_details": obj{"reasoning_tokens": a.thought},
		"total_tokens": a.Usage.Input + a.output,
	}
	if reason := a.finish("", "", "max_output_tokens", "content_filter"); reason != "" {
		response["status"], response["incomplete_details"] = "incomplete", obj{"reason": reason}
	}
	return response
}

func (p responses) stream(a *answer) []event {
	events := []event{
		typed("response.created", obj{"response": p.response(a, "in_progress")}),
		typed("response.in_progress", obj{"response": p.response(a, "in_progress")}),
	}
	for i, out := range p.outputs(a) {
		opened := maps.Clone(out.item)
		maps.Copy(opened, out.opening)
		events = append(events, typed("response.output_item.added", obj{"output_index": i, "item": opened}))
		for _, e := range out.events {
			maps.Copy(e.data.(obj), obj{"output_index": i, "item_id": out.item["id"]})
			events = append(events, e)
		}
		events = append(events, typed("response.output_item.done", obj{"output_index": i, "item": out.item}))
	}
	response := p.whole(a)
	events = append(events, typed(fmt.Sprint("response.", response["status"]), obj{"response": response}))
	for i, e := range events {
		e.data.(obj)["sequence_number"] = i
	}
	return events
}

func (p responses) abort(a *answer, failure wording) []event {
	response := p.response(a, "failed")
	response["error"] = obj{"code": failure.code, "message": failure.message}
	return []event{typed("error", obj{"error": failure.openAI()}), typed("response.failed", obj{"response": response})}
}

func (responses) response(a *answer, status string) obj {
	return obj{"id": a.id("resp_"), "object": "response", "created_at": created, "model": a.Model, "status": status, "output": []obj{}, "error": nil}
}

func (p responses) outputs(a *answer) []output {
	var outputs []output
	suffix := ""
	if a.Reasoning != "" || a.Redacted {
		outputs, suffix = append(outputs, p.reasoning(a)), reasoned
	}
	if a.Text != "" {
		outputs = append(outputs, p.message(a, a.id("msg_")+suffix))
	}
	for i, call := range a.Calls {
		out := p.call(a, call, fmt.Sprint(a.id("fc_"), i, suffix))
		if a.Finish == LengthInCall && i == len(a.Calls)-1 {
			out.item["status"] = "incomplete"
		}
		outputs = append(outputs, out)
	}
	return outputs
}

func (responses) reasoning(a *answer) output {
	out := output{item: obj{"id": a.id("rs_"), "type": "reasoning", "summary": []obj{}}, opening: obj{"summary": []obj{}}}
	if a.wantsCiphertext {
		// Only the finished item's ciphertext is good.
		out.item["encrypted_content"], out.opening["encrypted_content"] = a.profile.sign(a.Reasoning), a.profile.sign()
	}
	if a.Reasoning != "" {
		part := obj{"type": "summary_text", "text": a.Reasoning}
		out.item["summary"] = []obj{part}
		out.events = partEvents(a, part, "reasoning_summary_part", "reasoning_summary_text", "summary_index")
	}
	return out
}

func (responses) message(a *answer, id string) output {
	part := obj{"type": "output_text", "text": a.Text, "annotations": []obj{}}
	phase := "final_answer"
	if len(a.Calls) > 0 {
		phase = "commentary"
	}
	return output{
		item:    obj{"id": id, "type": "message", "role": Assistant, "status": "completed", "phase": phase, "content": []obj{part}},
		opening: obj{"status": "in_progress", "content": []obj{}},
		events:  partEvents(a, part, "content_part", "output_text", "content_index"),
	}
}

// partEvents streams the one part of a message or of a reasoning summary.
func partEvents(a *answer, part obj, partName, textName, index string) []event {
	text := part["text"].(string)
	events := []event{typed("response."+partName+".added", obj{index: 0, "part": obj{"type": part["type"], "text": ""}})}
	for _, word := range a.words(text) {
		events = append(events, typed("response."+textName+".delta", obj{index: 0, "delta": word}))
	}
	return append(events,
		typed("response."+textName+".done", obj{index: 0, "text": text}),
		typed("response."+partName+".done", obj{index: 0, "part": part}),
	)
}

func (responses) call(a *answer, call ToolCall, id string) output {
	args := cmp.Or(call.Args, "{}")
	out := output{
		item:    obj{"id": id, "type": "function_call", "status": "completed", "call_id": call.ID, "name": call.Name, "arguments": args},
		opening: obj{"status": "in_progress", "arguments": ""},
	}
	for _, fragment := range a.fragments(args) {
		out.events = append(out.events, typed("response.function_call_arguments.delta", obj{"delta": fragment}))
	}
	out.events = append(out.events, typed("response.function_call_arguments.done", obj{"arguments": args}))
	return out
}
