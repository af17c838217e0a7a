package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"keel/internal/fakemodel"
	"keel/internal/fuzztest"
	"keel/internal/model"
	"keel/internal/model/wire"
)

// received reads a stream with no connection. It returns the text of its deltas too.
func received(client *Client, body io.Reader) (reply model.Reply, shown string, err error) {
	builder := wire.NewBuilder(func(delta model.Delta) {
		if delta.Kind == model.KindText {
			shown += delta.Text
		}
	})
	watchdog := time.NewTimer(time.Hour)
	defer watchdog.Stop()
	if err := client.read(&http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, builder, watchdog); err != nil {
		return reply, shown, err
	}
	reply, err = builder.Reply(&client.Target)
	return reply, shown, err
}

// streamOf returns what a service's fake sends for a request, and what it refused.
func streamOf(t fataler, s service, request model.Request, reply fakemodel.Reply) ([]byte, []fakemodel.Refusal) {
	server, _ := fakemodel.New(fakemodel.Config{Profile: s.profile, Models: []string{s.model}, Script: fakemodel.Steps(reply)}) // The profile is known.
	client := open(t, s.preset, s.model, Settings{BaseURL: "http://fake.test" + server.BasePath(), APIKey: testKey})
	post := httptest.NewRequest(http.MethodPost, client.endpoint(client.api.path, client.api.query).String(), bytes.NewReader(encode(t, client, request, nil)))
	post.Header.Set("Anthropic-Version", "2023-06-01")
	post.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	server.ServeHTTP(response, post)
	return response.Body.Bytes(), server.Refusals()
}

// protocols has a service for each.
var protocols = []service{{"custom", "m", "compatible"}, {"openai", "gpt-5.5", "openai-responses"}, {"anthropic", "claude-opus-4-7", "anthropic"}, {"gemini", "gemini-2.5-flash", "gemini"}}

func FuzzAnyStreamIsReadAlikeInAnyPiecesAndCanBeSentBack(f *testing.F) {
	for i, s := range protocols {
		body, refusals := streamOf(f, s, ask("hi"), fakemodel.Reply{Reasoning: "Hm.", Text: "It is 晴."}.Call("weather", `{"location":"Oslo"}`))
		if refusals != nil {
			f.Fatal(refusals)
		}
		f.Add(uint8(i), body)
	}
	f.Fuzz(func(t *testing.T, protocol uint8, body []byte) {
		s := protocols[int(protocol)%len(protocols)]
		client := open(t, s.preset, s.model, Settings{BaseURL: "http://fake.test", APIKey: testKey})
		whole, shown, err := received(client, bytes.NewReader(body))
		pieces, _, other := received(client, iotest.OneByteReader(bytes.NewReader(body)))
		if summary(whole) != summary(pieces) || fmt.Sprint(err) != fmt.Sprint(other) {
			t.Fatalf("whole it is %q, %v; in pieces %q, %v", summary(whole), err, summary(pieces), other)
		}
		if err != nil {
			return
		}
		if s.preset != "openai" && whole.Message.Text(model.KindText) != shown { // There, an item's final form has the last word.
			t.Errorf("it showed %q, and is %q", shown, summary(whole))
		}
		next := ask("hi")
		next.Messages = append(next.Messages, &whole.Message, user(model.TextPart("Go on.")))
		_, refusals := streamOf(t, s, next, fakemodel.Say("Yes."))
		for _, refusal := range refusals {
			if refusal.Rule != fakemodel.RuleThinking && refusal.Rule != fakemodel.RuleItems && refusal.Rule != fakemodel.RuleSignedCall { // Only the service can make a signature that it takes.
				t.Errorf("after %q: %v", summary(whole), refusal)
			}
		}
	})
}

func FuzzAReplyArrivesWholeOrIsKnownToBeCut(f *testing.F) {
	for i := range protocols {
		f.Add(uint8(i), "It is\n\ndata: [DONE]\n\n晴.", "Oslo \"S\"", uint16(700))
	}
	f.Fuzz(func(t *testing.T, protocol uint8, said, place string, cut uint16) {
		if fuzztest.OnlyText(t, said, place); strings.Contains(said, "<think>") {
			t.Skip()
		}
		s, sent := protocols[int(protocol)%len(protocols)], fakemodel.Say("A "+said).Call("weather", map[string]string{"location": place})
		client := open(t, s.preset, s.model, Settings{BaseURL: "http://fake.test", APIKey: testKey})
		body, _ := streamOf(t, s, ask("hi"), sent)
		for _, end := range []int{len(body), int(cut) % len(body)} {
			reply, _, err := received(client, bytes.NewReader(body[:end]))
			if want := "text:" + sent.Text + "|call:weather" + sent.Calls[0].Args; summary(reply) != want && (err == nil || end == len(body)) {
				t.Errorf("%d of %d bytes are %q, %v; want %q", end, len(body), summary(reply), err, want)
			}
		}
	})
}

func FuzzThinkTagsAreFoundWhereverDeltasEnd(f *testing.F) {
	f.Add("\n<think>a<b</think>\n\nHi </think>", uint8(3), false)
	f.Add("Hm</think>\n\nUse `</think>`, or <", uint8(1), true)
	f.Fuzz(func(t *testing.T, content string, size uint8, unopened bool) {
		fuzztest.OnlyText(t, content)
		client := open(t, cmp.Or(map[bool]string{true: "vllm"}[unopened], "custom"), "m", Settings{BaseURL: "http://fake.test"})
		read := func(size int) string {
			var events []string
			for piece := range slices.Chunk([]rune(content), size) {
				quoted, _ := json.Marshal(string(piece)) // A string always encodes.
				events = append(events, delta(`"content":`+string(quoted)))
			}
			reply, _, _ := received(client, strings.NewReader(framed(append(events, finish("stop"))...)))
			return summary(reply)
		}
		whole, pieces := read(len(content)+1), read(int(size)+1)
		if words := strings.NewReplacer("<think>", "", "</think>", "").Replace(content); whole != pieces || !fuzztest.Within(whole, fuzztest.Letters(words)) {
			t.Errorf("whole it is %q, and in pieces %q", whole, pieces)
		}
	})
}
