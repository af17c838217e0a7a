package fakemodel

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
)

const (
	assistant = `{"role":"assistant","content":"ok"}`
	system    = `{"role":"system","content":"Be brief."}`
	developer = `{"role":"developer","content":"Be brief."}`
	chatImage = `[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]`
	marked    = `{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]}`

	geminiCall     = `{"functionCall":{"name":"f","args":{}},"thoughtSignature":"skip_thought_signature_validator"}`
	unsignedCall   = `{"functionCall":{"name":"f","args":{}}}`
	geminiResponse = `{"functionResponse":{"name":"f","response":{"output":"1"}}}`
)

func calling(id, args string) string {
	return `{"role":"assistant","tool_calls":[{"id":"` + id + `","type":"function","function":{"name":"f","arguments":` + args + `}}]}`
}

func result(id string) string { return `{"role":"tool","tool_call_id":"` + id + `","content":""}` }

func chatStep(id string) string { return list(user, calling(id, `"{}"`), result(id)) }

func blocks(role string, blocks ...string) string {
	return `{"role":"` + role + `","content":[` + list(blocks...) + `]}`
}

func toolUse(id, input string) string {
	return blocks(Assistant, `{"type":"tool_use","id":"`+id+`","name":"f","input":`+input+`}`)
}

func toolResult(id string) string {
	return `{"type":"tool_result","tool_use_id":"` + id + `","content":"1"}`
}

func anthropicStep(id string) string {
	return list(user, toolUse(id, "{}"), blocks(User, toolResult(id)))
}

func responsesStep(callID, resultID string) string {
	return list(user, `{"type":"function_call","id":"fc_1","call_id":"`+callID+`","name":"f","arguments":"{}"}`,
		`{"type":"function_call_output","call_id":"`+resultID+`","output":"1"}`)
}

func parts(role string, parts ...string) string {
	return `{"role":"` + role + `","parts":[` + list(parts...) + `]}`
}

func chatTools(schema string, names ...string) string {
	for i, name := range names {
		names[i] = `{"type":"function","function":{"name":"` + name + `","parameters":` + schema + `}}`
	}
	return `"tools":[` + list(names...) + `]`
}

func withProperty(schema string) string { return `{"type":"object","properties":{"p":` + schema + `}}` }

func geminiTool(fields string) string {
	return `"tools":[{"functionDeclarations":[{"name":"f",` + fields + `}]}]`
}

func anthropicImage(data []byte) string {
	return blocks(User, `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"`+base64.StdEncoding.EncodeToString(data)+`"}}`)
}

func TestRules(t *testing.T) {
	const object, text = `{"type":"object"}`, `{"type":"text","text":"hi"}`
	var wide bytes.Buffer
	if err := png.Encode(&wide, image.NewGray(image.Rect(0, 0, 8001, 1))); err != nil {
		t.Fatal(err)
	}
	var many []string
	for i := range 129 {
		many = append(many, fmt.Sprint("f", i))
	}
	for _, test := range []struct {
		name, profile, turns, more string
		want                       Rule
	}{
		{"unknown model", "openai", user, `"model":"other"`, RuleEndpoint},
		{"not JSON", "openai", "{", "", RuleEndpoint},

		{"a whole step", "openai", chatStep("a"), "", ""},
		{"no result", "compatible", list(user, calling("a", `"{}"`)), "", RulePairing},
		{"orphaned result", "compatible", list(user, result("a")), "", RulePairing},
		{"two results", "compatible", list(chatStep("a"), result("a")), "", RulePairing},
		{"separated result", "compatible", list(user, calling("a", `"{}"`), user, result("a")), "", RulePairing},
		{"text after results", "anthropic", list(user, toolUse("a", "{}"), blocks(User, toolResult("a"), text)), "", ""},
		{"text before results", "anthropic", list(user, toolUse("a", "{}"), blocks(User, text, toolResult("a"))), "", RulePairing},
		{"paired by call id", "openai-responses", responsesStep("a", "a"), "", ""},
		{"paired by item id", "openai-responses", responsesStep("a", "fc_1"), "", RulePairing},
		{"equal counts", "gemini", list(geminiUser, parts("model", geminiCall, unsignedCall), parts(User, geminiResponse, geminiResponse)), "", ""},
		{"unequal counts", "gemini", list(geminiUser, parts("model", geminiCall, unsignedCall), parts(User, geminiResponse)), "", RulePairing},
		{"responses in two turns", "gemini", list(geminiUser, parts("model", geminiCall, unsignedCall), parts(User, geminiResponse), parts(User, geminiResponse)), "", RulePairing},

		{"empty id", "compatible", chatStep(""), "", RuleCallID},
		{"long id", "openai", chatStep(strings.Repeat("a", 41)), "", RuleCallID},
		{"long id", "openai-responses", responsesStep(strings.Repeat("a", 65), ""), "", RuleCallID},
		{"short id", "mistral", chatStep("abc"), "", RuleCallID},
		{"foreign id", "anthropic", anthropicStep("functions.f:0"), "", RuleCallID},
		{"repeated id", "anthropic", list(anthropicStep("a"), anthropicStep("a")), "", RuleCallID},
		{"recurring id", "kimi", list(chatStep("functions.f:0"), chatStep("functions.f:0")), `"thinking":{"type":"disabled"}`, ""},
		{"changed id", "kimi", chatStep("functions_f_0"), `"thinking":{"type":"disabled"}`, RuleCallID},

		{"cut arguments", "compatible", list(user, calling("a", `"{"`), result("a")), "", RuleArguments},
		{"null arguments", "compatible", list(user, calling("a", `"null"`), result("a")), "", RuleArguments},
		{"object for string", "compatible", list(user, calling("a", "{}"), result("a")), "", RuleArguments},
		{"string for object", "anthropic", list(user, toolUse("a", `"{}"`), blocks(User, toolResult("a"))), "", RuleArguments},

		{"no messages", "compatible", "", "", RuleEmpty},
		{"blank block", "anthropic", blocks(User, text, `{"type":"text","text":" "}`), "", RuleEmpty},
		{"blank system", "anthropic", user, `"system":" "`, RuleEmpty},
		{"empty turn", "compatible", list(user, `{"role":"assistant","content":null}`, user), "", RuleEmpty},
		{"no parts", "gemini", parts(User), "", RuleEmpty},

		{"any order", "compatible", list(assistant, user, system, assistant), "", ""},
		{"leading assistant", "anthropic", list(assistant, user), "", RuleOrder},
		{"trailing assistant", "anthropic", list(user, assistant), "", RuleOrder},
		{"system as a role", "anthropic", list(system, user), "", RuleOrder},
		{"second system", "minimax", list(system, system, user), "", RuleOrder},
		{"late system", "qwen", list(user, system), "", RuleOrder},
		{"developer", "openai", list(developer, user), "", ""},
		{"developer", "deepseek", list(developer, user), "", RuleOrder},
		{"no alternation", "llamacpp", list(user, user), `"model":"gemma-3"`, RuleOrder},
		{"call after model", "gemini", list(geminiUser, parts("model", `{"text":"ok"}`), parts("model", geminiCall), parts(User, geminiResponse)), "", RuleOrder},

		{"no reasoning", "deepseek", chatStep("a"), "", RuleReasoningDue},
		{"no reasoning", "kimi", chatStep("a"), "", RuleReasoningDue},
		{"empty reasoning", "deepseek", strings.Replace(chatStep("a"), `"tool_calls"`, `"reasoning_content":"","tool_calls"`, 1), "", ""},

		{"unsigned thinking", "anthropic", list(user, blocks(Assistant, `{"type":"thinking","thinking":"hm"}`, text), user), "", RuleThinking},
		{"foreign signature", "gemini", list(geminiUser, parts("model", `{"text":"ok","thoughtSignature":"AAAA"}`), geminiUser), "", RuleThinking},

		{"bare reasoning id", "openai-responses", list(user, `{"type":"reasoning","id":"rs_1","summary":[]}`, assistant, user), "", RuleItems},

		{"unsigned step", "gemini", list(geminiUser, parts("model", unsignedCall), parts(User, geminiResponse)), "", RuleSignedCall},
		{"unsigned earlier turn", "gemini", list(geminiUser, parts("model", unsignedCall), parts(User, geminiResponse), geminiUser), "", ""},
		{"unsigned step", "gemini-chat", chatStep("a"), "", RuleSignedCall},

		{"image after results", "openai", list(chatStep("a"), `{"role":"user","content":`+chatImage+`}`), "", ""},
		{"image in a result", "openai", list(user, calling("a", `"{}"`), `{"role":"tool","tool_call_id":"a","content":`+chatImage+`}`), "", RuleImages},
		{"heavy image", "anthropic", anthropicImage(make([]byte, 4<<20)), "", RuleImages},
		{"wide image", "anthropic", anthropicImage(wide.Bytes()), "", RuleImages},

		{"dotted name", "compatible", user, chatTools(object, "a.b"), RuleTools},
		{"leading digit", "kimi", user, chatTools(object, "1a"), RuleTools},
		{"repeated name", "compatible", user, chatTools(object, "f", "f"), RuleTools},
		{"too many tools", "openai", user, chatTools(object, many...), RuleTools},
		{"root of another type", "compatible", user, chatTools(`{"type":"string"}`, "f"), RuleTools},
		{"root union", "anthropic", user, `"tools":[{"name":"f","input_schema":{"type":"object","anyOf":[]}}]`, RuleTools},
		{"array without items", "openai", user, chatTools(withProperty(`{"type":"array"}`), "f"), RuleTools},
		{"strict by default", "openai-responses", user, `"tools":[{"type":"function","name":"f","parameters":` + withProperty("{}") + `}]`, RuleTools},
		{"wrapped function", "openai-responses", user, chatTools(object, "f"), RuleTools},
		{"type beside anyOf", "kimi", user, chatTools(withProperty(`{"type":"string","anyOf":[]}`), "f"), RuleTools},
		{"tuple", "kimi", user, chatTools(withProperty(`{"items":[{}]}`), "f"), RuleTools},
		{"far reference", "kimi", user, chatTools(withProperty(`{"$ref":"#/definitions/x"}`), "f"), RuleTools},
		{"pattern escape", "llamacpp", user, chatTools(withProperty(`{"pattern":"\\d"}`), "f"), RuleTools},
		{"const in OpenAPI", "gemini", geminiUser, geminiTool(`"parameters":` + withProperty(`{"const":1}`)), RuleTools},
		{"const in JSON Schema", "gemini", geminiUser, geminiTool(`"parametersJsonSchema":` + withProperty(`{"const":1}`)), ""},
		{"both schemas", "gemini", geminiUser, geminiTool(`"parameters":` + object + `,"parametersJsonSchema":` + object), RuleTools},

		{"old limit", "openai", user, `"max_tokens":9`, RuleParameters},
		{"ignored limit", "deepseek", user, `"max_completion_tokens":9`, RuleParameters},
		{"no limit", "anthropic", user, `"max_tokens":0`, RuleParameters},
		{"temperature", "kimi", user, `"temperature":0.2`, RuleParameters},
		{"own switch", "qwen", user, `"enable_thinking":true`, ""},
		{"foreign switch", "qwen", user, `"thinking":{"type":"enabled"}`, RuleParameters},
		{"unknown effort", "openai", user, `"reasoning_effort":"off"`, RuleParameters},
		{"budget over the limit", "anthropic", user, `"thinking":{"type":"enabled","budget_tokens":2000}`, RuleParameters},
		{"budget for a new model", "anthropic", user, `"model":"claude-opus-4-7","thinking":{"type":"enabled","budget_tokens":1024}`, RuleParameters},
		{"any tool choice", "ollama", user, list(chatTools(object, "f"), `"tool_choice":"none"`), RuleParameters},
		{"forced while thinking", "deepseek", user, list(chatTools(object, "f"), `"tool_choice":"required"`), RuleParameters},

		{"four markers", "anthropic", list(marked, marked, marked, marked), "", ""},
		{"five markers", "anthropic", list(marked, marked, marked, marked, marked), "", RuleBreakpoints},
	} {
		t.Run(test.profile+"/"+test.name, func(t *testing.T) {
			s := newServer(t, Config{Profile: test.profile, Models: []string{"m", "gemma-3", "claude-opus-4-7"}})
			w := post(s, test.turns, test.more)
			wantRefusal(t, s, test.want)
			if (w.Code == http.StatusOK) != (test.want == "") {
				t.Errorf("status %d: %s", w.Code, w.Body)
			}
		})
	}
}

func TestEveryProfileGuardsItsEndpoint(t *testing.T) {
	for _, name := range Profiles() {
		spoilers := map[string]func(*http.Request){
			"path": func(r *http.Request) { r.URL.Path = "/v1" + r.URL.Path },
			"key":  func(r *http.Request) { r.Header.Set(profiles[name].protocol.credential("wrong")) },
		}
		if header := profiles[name].header; header != "" {
			spoilers["header"] = func(r *http.Request) { r.Header.Del(header) }
		}
		for what, spoil := range spoilers {
			t.Run(name+"/"+what, func(t *testing.T) {
				s := newServer(t, Config{Profile: name, Key: "k"})
				post(s, hello(s))
				wantRefusal(t, s, "")
				req := newPost(s, false, hello(s))
				spoil(req)
				serve(s, req)
				wantRefusal(t, s, RuleEndpoint)
			})
		}
	}
}

func TestTextOnlyModelRefusesImages(t *testing.T) {
	s := newServer(t, Config{TextOnly: true})
	post(s, `{"role":"user","content":`+chatImage+`}`)
	wantRefusal(t, s, RuleImages)
}

func TestOverflowIsInTheServicesWords(t *testing.T) {
	for name, want := range map[string]string{
		"openai": "context_length_exceeded", "openai-responses": "exceeds the context window",
		"anthropic": "prompt is too long", "gemini": "input token count", "gemini-chat": `[{"error"`,
		"deepseek": "maximum context length", "openrouter": `"raw"`, "kimi": "exceeded model token limit",
		"qwen": "Range of input length", "glm": `"1261"`, "minimax": "context window exceeds limit",
		"llamacpp": "exceed_context_size_error",
	} {
		s := newServer(t, Config{Profile: name, Window: 1})
		post(s, hello(s))
		if w := post(s, list(hello(s), hello(s))); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %s, want %s", name, w.Code, w.Body, want)
		}
		wantRefusal(t, s, RuleWindow)
	}
}

func TestReasoningMustComeBackIntact(t *testing.T) {
	const chatResult, output = `{"role":"tool","tool_call_id":"a","content":"1"}`, `{"type":"function_call_output","call_id":"a","output":"1"}`
	reply := Reply{Reasoning: "Let me see", Redacted: true, Calls: []ToolCall{{ID: "a", Name: "f"}}}
	for _, test := range []struct {
		name, profile string
		// The pieces of the first reply go back, followed by after.
		pieces   []string
		after    string
		old, new string
		want     Rule
	}{
		{name: "intact", profile: "anthropic", pieces: []string{"content.0", "content.1", "content.2"}},
		{name: "edited", profile: "anthropic", pieces: []string{"content.0", "content.2"}, old: "see", new: "look", want: RuleThinking},
		{name: "reordered", profile: "anthropic", pieces: []string{"content.1", "content.0", "content.2"}, want: RuleThinking},
		{name: "after an edit", profile: "anthropic", pieces: []string{"content.0", "content.2"}, old: `"hi"`, new: `"ho"`, want: RuleThinking},
		{name: "intact", profile: "openai-responses", pieces: []string{"output.0", "output.1"}, after: output},
		{name: "edited", profile: "openai-responses", pieces: []string{"output.0", "output.1"}, after: output, old: "see", new: "look", want: RuleThinking},
		{name: "without its call", profile: "openai-responses", pieces: []string{"output.0"}, after: user, want: RuleItems},
		{name: "call without it", profile: "openai-responses", pieces: []string{"output.1"}, after: output, want: RuleItems},
		{name: "intact", profile: "openrouter", pieces: []string{"choices.0.message"}, after: chatResult},
		{name: "edited", profile: "openrouter", pieces: []string{"choices.0.message"}, after: chatResult, old: "see", new: "look", want: RuleThinking},
		{name: "intact", profile: "gemini-chat", pieces: []string{"choices.0.message"}, after: chatResult},
		{name: "moved", profile: "gemini-chat", pieces: []string{"choices.0.message"}, after: chatResult, old: `"f"`, new: `"g"`, want: RuleThinking},
	} {
		t.Run(test.profile+"/"+test.name, func(t *testing.T) {
			config := Config{Profile: test.profile, BindThinking: true, Script: Steps(reply)}
			first := post(newServer(t, config), user)
			var pieces []string
			for _, path := range test.pieces {
				pieces = append(pieces, dig(t, first, path))
			}
			turns := list(user, list(pieces...), test.after)
			if test.profile == "anthropic" {
				turns = list(user, blocks(Assistant, pieces...), blocks(User, toolResult("a")))
			}
			restarted := newServer(t, config)
			post(restarted, strings.ReplaceAll(turns, test.old, test.new))
			wantRefusal(t, restarted, test.want)
		})
	}
}
