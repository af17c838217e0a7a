package fakemodel

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestProtocolsShareOneNeutralForm(t *testing.T) {
	want := []Message{
		{Role: User, Text: "hi"},
		{Role: Assistant, Calls: []ToolCall{{"a", "f", "{}"}}},
		{Role: User, Results: []Result{{ID: "a", Name: "f", Text: "1"}}},
	}
	withID := strings.NewReplacer(`"name"`, `"id":"a","name"`)
	for name, turns := range map[string]string{
		"openai":           strings.Replace(chatStep("a"), `"content":""`, `"content":"1"`, 1),
		"openai-responses": responsesStep("a", "a"),
		"anthropic":        anthropicStep("a"),
		"gemini":           withID.Replace(list(geminiUser, parts("model", geminiCall), parts(User, geminiResponse))),
	} {
		s := newServer(t, Config{Profile: name})
		post(s, turns)
		got := s.Requests()[0]
		if diff := cmp.Diff(want, got.Messages); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if got.LastUser() != "hi" || got.Step() != 1 || len(got.Results()) != 1 {
			t.Errorf("%s: user %q, step %d, results %v", name, got.LastUser(), got.Step(), got.Results())
		}
	}
}

func TestStepsCountFromTheUsersLastText(t *testing.T) {
	caption := `{"role":"user","content":[{"type":"text","text":"From f:"},` + chatImage[1:] + `}`
	s := newServer(t, Config{Script: Steps(Say("first"), Say("second"))})
	for turns, want := range map[string]string{
		user:                           `"first"`,
		chatStep("a"):                  `"second"`,
		list(chatStep("a"), user):      `"first"`,
		list(chatStep("a"), caption):   `"second"`,
		list(chatStep("a"), assistant): `"second"`,
	} {
		if got := dig(t, post(s, turns), "choices.0.message.content"); got != want {
			t.Errorf("after %s: got %s, want %s", turns, got, want)
		}
	}
}

func TestCacheHitsNeedAnIdenticalPrefix(t *testing.T) {
	other := strings.Replace(marked, "hi", "ho", 1)
	for _, test := range []struct {
		name, profile, first, second string
		want                         Usage
	}{
		{"appended", "openai", user, list(user, assistant, user), Usage{Input: 3, CacheRead: 1}},
		{"edited", "openai", list(user, assistant), list(other, assistant), Usage{Input: 2}},
		{"unmarked", "anthropic", user, list(user, assistant, user), Usage{Input: 3}},
		{"marker moved on", "anthropic", marked, list(user, assistant, marked), Usage{Input: 3, CacheRead: 1, CacheWrite: 2}},
		{"edited", "anthropic", marked, list(other, assistant, marked), Usage{Input: 3, CacheWrite: 3}},
		{"too far back", "anthropic", marked, strings.Repeat(user+",", 21) + marked, Usage{Input: 22, CacheWrite: 22}},
	} {
		s := newServer(t, Config{Profile: test.profile})
		post(s, test.first)
		post(s, test.second)
		if got := s.Requests()[1].Usage; got != test.want {
			t.Errorf("%s, %s: got %+v, want %+v", test.profile, test.name, got, test.want)
		}
	}
}

func TestStreams(t *testing.T) {
	full := Reply{Reasoning: "Hm", Text: "one two"}.Call("f", `{"a":1}`).Call("g", nil)
	failing := func(class Failure) Reply { return Reply{Text: "one", Fail: class, InBand: true} }
	cut := Reply{Text: "one two", CutAfter: 1}
	cutCall := Call("f", `{"path":"a.txt"}`)
	cutCall.Finish = LengthInCall
	for _, test := range []struct {
		profile      string
		reply        Reply
		holds, lacks string
	}{
		{"openai", full, `"finish_reason":"tool_calls"`, `usage`},
		{"deepseek", full, ": keep-alive\n", `prompt_tokens_details`},
		{"kimi", full, `"id":"functions.g:1"`, `"choices":[]`},
		{"qwen", full, `"id":""`, `"reasoning":`},
		{"minimax", full, `"content":"\u003cth"`, `reasoning_content`},
		{"openrouter", full, `"signature"`, `reasoning_content`},
		{"opencode-go", full, "[DONE]\n\ndata: {\"choices\":[],\"cost\"", `usage`},
		{"ollama", full, `"reasoning":"Hm"`, `"index":1`},
		{"mistral", full, `"type":"thinking"`, `"index":1`},
		{"gemini-chat", full, `"thought_signature"`, `"finish_reason":"tool_calls"`},
		{"gemini", full, "}\r\n\r\n", `[DONE]`},

		{"compatible", Reply{}, `"finish_reason":"stop"`, `tool_calls`},
		{"glm", Reply{Finish: Filtered}, `"sensitive"`, `content_filter`},
		{"compatible", cutCall, `"finish_reason":"length"`, `txt`},
		{"openai-responses", cutCall, `response.incomplete`, `txt`},
		{"anthropic", cutCall, `"max_tokens"`, `txt`},
		{"gemini", cutCall, `MAX_TOKENS`, `functionCall`},
		{"gemini", Call("f", "{"), `MALFORMED_FUNCTION_CALL`, `functionCall`},

		{"compatible", cut, "one ", "two"},
		{"openai-responses", cut, "one ", "two"},
		{"anthropic", cut, "one ", "two"},
		{"gemini", cut, "one ", "two"},

		{"openrouter", failing(ServerError), `"code":502`, `"stop"`},
		{"minimax", failing(Quota), `"status_code":1008`, `"stop"`},
		{"openai-responses", failing(Quota), `response.failed`, `response.completed`},
		{"anthropic", failing(Overloaded), "event: error", `message_stop`},
		{"gemini", failing(Quota), `PerDay`, `STOP`},
	} {
		s := newServer(t, Config{Profile: test.profile, Script: Steps(test.reply)})
		w := serve(s, newPost(s, true, hello(s)))
		if got := w.Body.String(); w.Code != http.StatusOK || !strings.Contains(got, test.holds) || strings.Contains(got, test.lacks) {
			t.Errorf("%s: want %q and no %q, got %d:\n%s", test.profile, test.holds, test.lacks, w.Code, got)
		}
	}
}

func TestRateLimitSaysHowLongToWait(t *testing.T) {
	script := Steps(Reply{Fail: RateLimit, RetryAfter: 7 * time.Second})
	s := newServer(t, Config{Script: script})
	if w := post(s, user); w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") != "7" {
		t.Errorf("got %d with %v", w.Code, w.Header())
	}
	wantRefusal(t, s, "")
	w := post(newServer(t, Config{Profile: "gemini", Script: script}), geminiUser)
	if got := dig(t, w, "error.details.1.retryDelay"); got != `"7s"` {
		t.Errorf("Gemini's delay is %s", got)
	}
}

func TestHoldEndsWhenReleasedOrAbandoned(t *testing.T) {
	for _, released := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			hold := make(chan struct{})
			s := newServer(t, Config{Script: Steps(Reply{Text: "one two", Hold: hold, HoldAfter: 1})})
			ctx, leave := context.WithCancel(t.Context())
			defer leave()
			w := httptest.NewRecorder()
			go s.ServeHTTP(w, newPost(s, true, user).WithContext(ctx))
			synctest.Wait()
			if got := w.Body.String(); !strings.Contains(got, "one") || strings.Contains(got, "two") {
				t.Errorf("while held: %s", got)
			}
			if released {
				close(hold)
			} else {
				leave()
			}
			synctest.Wait()
			if got := w.Body.String(); strings.Contains(got, "[DONE]") != released {
				t.Errorf("released is %t, and got %s", released, got)
			}
		})
	}
}

func TestPaceDelaysEachDelta(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, Config{Script: Steps(Reply{Text: "one two three", Pace: time.Second})})
		start := time.Now()
		serve(s, newPost(s, true, user))
		if took := time.Since(start); took != 3*time.Second {
			t.Errorf("three words took %v on the fake clock", took)
		}
	})
}

func TestCloseDropsAHeldStream(t *testing.T) {
	s := Start(Config{Script: Steps(Reply{Text: "one two", Hold: make(chan struct{}), HoldAfter: 1})})
	defer s.Close()
	response, err := http.Post(s.URL+"/chat/completions", "application/json", newPost(s, true, user).Body)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	if line, err := stream.ReadString('\n'); !strings.HasPrefix(line, "data: ") {
		t.Fatalf("the stream opens with %q, %v", line, err)
	}
	s.Close()
	if rest, err := io.ReadAll(stream); err == nil {
		t.Errorf("the stream ended well, with %s", rest)
	}
}

func TestInstantNeitherParsesNorFlushes(t *testing.T) {
	s := newServer(t, Config{Instant: true, Script: Steps(Say("one two"))})
	w := serve(s, newPost(s, true, "not JSON"))
	if got := w.Body.String(); w.Flushed || !strings.Contains(got, `"one two"`) || !strings.HasSuffix(got, "[DONE]\n\n") {
		t.Errorf("flushed is %t, and got %s", w.Flushed, got)
	}
	if got := dig(t, post(s, `{"role":"user","content":"\"stream\":true"}`), "choices.0.message.content"); got != `"one two"` {
		t.Errorf("not streamed: got %s", got)
	}
	if n := len(s.Requests()); n != 0 {
		t.Errorf("%d requests were recorded", n)
	}
}
