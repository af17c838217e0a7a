package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"keel/internal/model"
)

func delta(fields string) string  { return `{"choices":[{"delta":{` + fields + `}}]}` }
func text(content string) string  { return delta(fmt.Sprintf(`"content":%q`, content)) }
func finish(reason string) string { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }

func callDelta(fields, name, arguments string) string {
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]`, fields, name, arguments))
}

// summary spells a reply as "kind:content" for each part, and then its stop.
func summary(reply model.Reply) string {
	var words []string
	for _, part := range reply.Message.Parts {
		if part.Call != nil {
			part.Text = part.Call.Name + part.Call.Arguments
		}
		words = append(words, string(part.Kind)+":"+part.Text)
	}
	return strings.Trim(strings.Join(append(words, string(reply.Stop)), "|"), "|")
}

func TestStreamQuirks(t *testing.T) {
	stop, long := finish("stop"), strings.Repeat("x", 200<<10)
	for _, test := range []struct {
		name, preset, body, want string
	}{
		{"interleaved calls from index 1", "", framed(
			callDelta(`"index":1,"id":"a",`, "f", `{"x"`), callDelta(`"index":2,"id":"b",`, "g", `{`),
			callDelta(`"index":1,"id":"",`, "", `:1}`), callDelta(`"index":2,`, "", `}`), stop), `call:f{"x":1}|call:g{}`},
		{"no index", "", framed(callDelta(`"id":"a",`, "f", `{`), callDelta("", "", `}`), callDelta(`"id":"b",`, "g", ""), stop), "call:f{}|call:g{}"},
		{"no ids, always index 0", "", framed(callDelta(`"index":0,`, "f", `{"x":1}`), callDelta(`"index":0,`, "f", `{"x":2}`), stop), `call:f{"x":1}|call:f{"x":2}`},
		{"one id for two calls", "", framed(callDelta(`"index":0,"id":"a",`, "f", ""), callDelta(`"index":1,"id":"a",`, "g", ""), stop), "call:f{}|call:g{}"},
		{"id and name on every fragment", "", framed(callDelta(`"id":"a",`, "f", `{`), callDelta(`"id":"a",`, "f", `}`), callDelta(`"id":"a",`, "f", ""), stop), "call:f{}"},
		{"arguments as an object", "", framed(delta(`"tool_calls":[{"function":{"name":"f","arguments":{"x":1}}}]`), stop), `call:f{"x":1}`},
		{"invalid arguments are the tool's to refuse", "", framed(callDelta("", "f", `{x}`), stop), "call:f{x}"},
		{"a cut call labelled as finished", "", framed(callDelta(`"id":"a",`, "f", "{}"), callDelta(`"id":"b",`, "g", `{"x":"`), finish("tool_calls")), "call:f{}|cut_call"},
		{"a call cut before its arguments", "", framed(callDelta("", "f", ""), finish("length")), "cut_call"},
		{"an unknown finish reason", "", framed(text("Hi"), finish("eos")), "text:Hi"},
		{"only reasoning", "", framed(delta(`"reasoning":"Hm"`), stop), "reasoning:Hm"},
		{"split tags", "", framed(text("\n<thi"), text("nk>a<b</th"), text("ink>\n"), text("\nHi </think>"), stop), "reasoning:a<b|text:Hi </think>"},
		{"an unopened tag", "vllm", framed(text("Hm</th"), text("ink>"), text("\n\nHi"), stop), "reasoning:Hm|text:Hi"},
		{"a mentioned tag", "vllm", framed(text("Use `</think>`, or <"), stop), "text:Use `</think>`, or <"},
		{"text that starts like a tag", "", framed(text("<t"), stop), "text:<t"},
		{"content as a list", "", framed(delta(`"content":[{"thinking":[{"text":"Hm"}]},{"text":"Hi"}]`), stop), "reasoning:Hm|text:Hi"},
		{"noise", "", ": hello\n\nevent: ping\ndata: alive\n\n" + framed(`{"choices":[]}`, text("Hi"), stop, "[DONE]", `{"cost":"0"}`), "text:Hi"},
		{"no last blank line", "", strings.TrimSpace(framed(text("Hi"), stop)), "text:Hi"},
		{"a long line", "", framed(text(long), stop), "text:" + long},
		{"not streamed", "", "\n\n" + `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`, "text:Hi"},
		{"a blocked prompt", "gemini", framed(`{"promptFeedback":{"blockReason":"SAFETY"}}`), "refused"},
		{"an empty stop", "gemini", framed(`{"candidates":[{"finishReason":"STOP"}]}`), ""},
		{"a signed part stays apart", "gemini", framed(
			`{"candidates":[{"content":{"parts":[{"text":"a"},{"text":"b"},{"text":"c","thoughtSignature":"s"},{"text":"d"}]},"finishReason":"STOP"}]}`,
		), "text:ab|text:c|text:d"},
		{"signed thinking without text", "anthropic", framed(
			`{"type":"content_block_start","content_block":{"type":"thinking"}}`, `{"type":"content_block_delta","delta":{"signature":"s"}}`,
			`{"type":"new_event","delta":7}`, `{"type":"message_delta","delta":{"stop_reason":"pause_turn"}}`, `{"type":"message_stop"}`,
		), "reasoning:|length"},
	} {
		t.Run(test.name, func(t *testing.T) {
			client := open(t, cmp.Or(test.preset, "custom"), "m", Settings{BaseURL: canned(t, http.StatusOK, test.body)})
			reply, _, err := exchange(t, client, ask("hi"))
			if got := summary(reply); err != nil || got != test.want {
				t.Errorf("got %.100q, %v; want %.100q", got, err, test.want)
			}
			for _, call := range reply.Message.Calls() {
				if call.ID == "" {
					t.Error("a call has no id")
				}
			}
		})
	}
}

func TestStateGoesBackAsItCame(t *testing.T) {
	item := func(fields string) string { return `{"type":"response.output_item.done",` + fields + `}` }
	for _, test := range []struct {
		name, preset, body string
		want               []string
	}{
		{"tags", "vllm", framed(text("<think>Hm</think>Hi"), finish("stop")), []string{`"content":"<think>Hm</think>\n\nHi"`}},
		{"details", "openrouter", framed(
			delta(`"reasoning_details":[{"type":"reasoning.text","text":"a","signature":"","index":0}]`),
			delta(`"reasoning_details":[{"type":"reasoning.text","text":"b","signature":"s","index":0},{"type":"reasoning.encrypted","data":"e"}]`),
			text("Hi"), finish("stop"),
		), []string{`[{"index":0,"signature":"s","text":"ab","type":"reasoning.text"},{"data":"e","type":"reasoning.encrypted"}]`}},
		{"phase, and no ids without ciphertext", "openai", framed(
			item(`"output_index":0,"item":{"type":"reasoning","id":"rs_1"}`),
			item(`"output_index":1,"item":{"type":"message","id":"msg_1","phase":"commentary","content":[{"text":"Hi"}]}`),
			`{"type":"response.completed"}`,
		), []string{`"phase":"commentary"`, `"text":"Hi"`, "!rs_1", "!msg_1"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			client, request := open(t, test.preset, "m", Settings{BaseURL: canned(t, http.StatusOK, test.body)}), ask("hi")
			reply, _, err := exchange(t, client, request)
			if err != nil {
				t.Fatal(err)
			}
			request.Messages = append(request.Messages, stored(t, reply.Message))
			wantContains(t, string(encode(t, client, request, nil)), test.want...)
		})
	}
}

func TestReasoningCountedOnlyInTheTotalIsOutput(t *testing.T) {
	body := framed(text("Hi"), finish("stop"),
		`{"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":42,"completion_tokens_details":{"reasoning_tokens":30}}}`)
	url := canned(t, http.StatusOK, body)
	reply, _, err := exchange(t, open(t, "xai", "m", Settings{BaseURL: url}), ask("hi"))
	if want := (model.Usage{Input: 10, Output: 32, Reasoning: 30}); err != nil || reply.Usage != want {
		t.Errorf("got %+v, %v; want %+v", reply.Usage, err, want)
	}
}
