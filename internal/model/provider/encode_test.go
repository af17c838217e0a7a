package provider

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"keel/internal/model"
)

func TestThinkingLevelsAndLimits(t *testing.T) {
	const off, high = model.ThinkingOff, model.ThinkingHigh
	for _, test := range []struct {
		preset, model string
		level         model.Thinking
		want          []string
	}{
		{"anthropic", "claude-opus-4-7", high, []string{`"type":"adaptive"`, `"output_config":{"effort":"high"}`, `"max_tokens":4000`}},
		{"anthropic", "claude-sonnet-4-20250514", high, []string{`"thinking":{"budget_tokens":3000,"type":"enabled"}`}},
		{"anthropic", "claude-sonnet-4-6", off, []string{`"thinking":{"type":"disabled"}`}},
		{"openai", "gpt-5.6-sol", off, []string{`"effort":"none"`, `"max_output_tokens":4000`, `"prompt_cache_key":"s1"`, `"store":false`}},
		{"openai", "gpt-4o", high, []string{"!reasoning"}},
		{"openai-chat", "gpt-5", off, []string{`"reasoning_effort":"low"`, `"max_completion_tokens":4000`}},
		{"gemini", "gemini-3.1-pro", off, []string{`"thinkingLevel":"LOW"`, `"maxOutputTokens":4000`}},
		{"gemini", "gemini-2.5-flash", off, []string{`{"thinkingBudget":0}`}},
		{"gemini", "gemini-2.5-pro", high, []string{`"thinkingBudget":16384`}},
		{"deepseek", "deepseek-v4-pro", off, []string{`"thinking":{"type":"disabled"}`, `"max_tokens":4000`}},
		{"glm", "glm-5.2", high, []string{`"thinking":{"type":"enabled"}`}},
		{"qwen", "qwen3.6-plus", off, []string{`"enable_thinking":false`}},
		{"vllm", "m", high, []string{`"chat_template_kwargs":{"enable_thinking":true,"reasoning_effort":"high"}`}},
		{"ollama", "m", off, []string{`"reasoning_effort":"none"`}},
		{"minimax", "MiniMax-M2.7", high, []string{`"reasoning_split":true`, "!thinking", "!effort"}},
		{"openrouter", "anthropic/claude-sonnet-4.6", high, []string{`"reasoning":{"effort":"high"}`, "cache_control"}},
		{"openai-chat", "gpt-5.6-sol", "", []string{`"reasoning_effort":"none"`}},
		{"openai-chat", "gpt-5.6-sol", high, []string{`"reasoning_effort":"none"`}},
		{"openai-chat", "gpt-5.4", high, []string{"!reasoning"}},
		{"openai", "gpt-5.6-sol", high, []string{`"effort":"high"`}},
		{"openai", "gpt-5.4-pro", model.ThinkingLow, []string{`"effort":"medium"`}},
		{"gemini", "gemini-3-pro-preview", model.ThinkingMedium, []string{`"thinkingLevel":"HIGH"`}},
		{"kimi", "kimi-k3", off, []string{`"reasoning_effort":"low"`, "!thinking"}},
		{"kimi", "kimi-k2.6", off, []string{`"thinking":{"type":"disabled"}`}},
		{"kimi-coding", "kimi-for-coding", off, []string{"!disabled"}},
		{"glm", "glm-5.3", off, []string{`"reasoning_effort":"low"`, "!disabled"}},
		{"glm", "glm-5.3", model.ThinkingMedium, []string{`"reasoning_effort":"high"`}},
		{"custom", "m", high, []string{`"reasoning_effort":"high"`}},
		{"custom", "m", off, []string{"!reasoning", "!cache", "!tool_choice", "!strict", `{"content":"hi","role":"user"}`}},
	} {
		t.Run(fmt.Sprint(test.preset, " ", test.model, " ", test.level), func(t *testing.T) {
			request := ask("hi")
			request.Thinking = test.level
			client := open(t, test.preset, test.model, Settings{BaseURL: "http://models.test", MaxOutput: 4000})
			wantContains(t, string(encode(t, client, request, nil)), test.want...)
		})
	}
}

func TestRulesOverrideThePreset(t *testing.T) {
	request := ask("hi")
	request.Thinking = model.ThinkingLow
	client := open(t, "deepseek", "m", Settings{MaxOutput: 9, Rules: Rules{Thinking: "effort", OutputField: "max_completion_tokens", StreamUsage: "omit"}})
	wantContains(t, string(encode(t, client, request, nil)), `"reasoning_effort":"low"`, `"max_completion_tokens":9`, "!stream_options")
}

func TestUnsendableImagesBecomeNotes(t *testing.T) {
	for _, test := range []struct{ model, hash, want string }{
		{"gpt-4o", "small", "data:image/png;base64,"},
		{"gpt-3.5-turbo", "small", "text-only"},
		{"gpt-4o", "missing", "could not be read"},
		{"gpt-4o", "wide", "8,000 pixels"},
		{"gpt-4o", "heavy", "3.75 MB"},
		{"gpt-4o", "corrupt", "reads only png"},
	} {
		request := model.Request{Messages: []*model.Message{user(model.TextPart("See:"), picture(test.hash))}}
		body := string(encode(t, open(t, "openai-chat", test.model, Settings{}), request, nil))
		if wantContains(t, body, test.want); test.hash != "small" {
			wantContains(t, body, `"content":"See:\n\n[Image omitted: `)
		}
	}
}

func TestARequestHoldsOnlyTheNewestImages(t *testing.T) {
	for _, test := range []struct {
		preset, model, hash string
		given, sent         int
	}{
		{"anthropic", "claude-sonnet-5", "small", 20, 20},
		{"anthropic", "claude-sonnet-5", "small", 21, 16},
		{"anthropic", "claude-sonnet-5", "small", 25, 20},
		{"anthropic", "claude-sonnet-5", "large", 6, 3},
		{"mistral", "pixtral-large", "small", 30, 8},
	} {
		client, request, memo := open(t, test.preset, test.model, Settings{}), ask("Look."), new(model.Memo)
		var body string
		for range test.given {
			request.Messages = append(request.Messages,
				&model.Message{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.KindCall, Call: new(call("a", "weather", "{}"))}}},
				results(model.Result{Images: []model.Image{*picture(test.hash).Image}}))
			body = string(encode(t, client, request, memo))
		}
		sent, notes := strings.Count(body, "image/png"), strings.Count(body, "Image omitted")
		if sent != test.sent || sent+notes != test.given || strings.LastIndex(body, "Image omitted") > strings.Index(body, "image/png") {
			t.Errorf("%+v: got %d images and %d notes, which must come first", test, sent, notes)
		}
		if body != string(encode(t, client, request, nil)) {
			t.Errorf("%+v: the memo changed the body", test)
		}
	}
}

func TestReasoningGoesOnlyToItsOrigin(t *testing.T) {
	thought := model.Part{Kind: model.KindReasoning, Text: "private", Opaque: []byte(`{"openai":{"place":"reasoning"}}`)}
	request := ask("hi")
	request.Messages = append(request.Messages,
		&model.Message{Role: model.RoleAssistant, Origin: "ollama/a", Parts: []model.Part{thought, model.TextPart("Hello.")}})
	body := func(name, modelID string, s Settings) string {
		return string(encode(t, open(t, name, modelID, s), request, nil))
	}
	wantContains(t, body("ollama", "a", Settings{}), `"reasoning":"private"`)
	wantContains(t, body("ollama", "b", Settings{}), "!private")
	wantContains(t, body("ollama", "a", Settings{API: "anthropic"}), "!private")
	wantContains(t, body("deepseek", "a", Settings{}), "!private", `"reasoning_content":""`)
}

func TestToolsAreSortedBoundedAndOtherwiseUntouched(t *testing.T) {
	const schema = `{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}}}`
	request := ask("hi")
	request.Tools = nil
	for i := 200; i > 0; i-- {
		request.Tools = append(request.Tools, model.ToolSpec{Name: fmt.Sprintf("t%03d", i), Schema: []byte(schema)})
	}
	body := encode(t, open(t, "openai-chat", "m", Settings{}), request, nil)
	if n := bytes.Count(body, []byte(schema)); n != 128 {
		t.Errorf("sent %d schemas as written, want 128", n)
	}
	wantContains(t, string(body), `"tools":[{"function":{"name":"t073"`)
}

func longHistory(turns int) model.Request {
	request := ask("Begin.")
	for i := range turns {
		request.Messages = append(request.Messages,
			&model.Message{Role: model.RoleAssistant, Parts: []model.Part{model.TextPart(fmt.Sprint("This is answer ", i))}},
			user(model.TextPart(fmt.Sprint("And here is question ", i))))
	}
	return request
}

func TestMemoEncodesOnlyNewMessages(t *testing.T) {
	for _, preset := range []string{"openai", "openai-chat", "anthropic", "gemini"} {
		allocations := func(turns int) float64 {
			const runs = 20
			whole := longHistory(turns + runs + 1)
			request, memo := whole, new(model.Memo)
			client := open(t, preset, "m", Settings{})
			return testing.AllocsPerRun(runs, func() {
				turns++
				request.Messages = whole.Messages[:2*turns+1]
				encode(t, client, request, memo)
			})
		}
		// The margin is for the race detector, which empties pools at random.
		if short, long := allocations(10), allocations(1000); long > 2*short {
			t.Errorf("%s: a turn takes %v allocations after 1,000 turns, and %v after 10", preset, long, short)
		}
	}
}

func TestMemoHoldsNoImages(t *testing.T) {
	data := pictures()["small"]
	client, err := Open("anthropic", "m", Settings{}, func(string) ([]byte, error) {
		if data == nil {
			return nil, fs.ErrNotExist
		}
		return data, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	request, memo := longHistory(5), new(model.Memo)
	request.Messages[0] = user(picture("small"))
	wantContains(t, string(encode(t, client, request, memo)), "base64")
	data = nil
	wantContains(t, string(encode(t, client, request, memo)), "!base64", "Image omitted")
}
