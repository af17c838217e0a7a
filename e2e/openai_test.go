//go:build linux

package e2e

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func sdk(s *harness.Server, options ...option.RequestOption) *openai.Client {
	client := openai.NewClient(append([]option.RequestOption{option.WithBaseURL(s.URL + "/v1"), option.WithAPIKey(harness.Token)}, options...)...)
	return &client
}

func chat(messages ...openai.ChatCompletionMessageParamUnion) openai.ChatCompletionNewParams {
	return openai.ChatCompletionNewParams{Model: "keel", Messages: messages, Temperature: openai.Float(0.2)}
}

func TestOpenAISDK(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(say("Let me see.").Call("bash", object{"command": "echo 42"}), say("It is 42.")))
	client := sdk(s)

	models, err := client.Models.List(t.Context())
	if err != nil || len(models.Data) != 1 || models.Data[0].ID != "keel" {
		t.Fatalf("models: %v, %v", models, err)
	}
	picture := noise(8)
	completion, err := client.Chat.Completions.New(t.Context(), chat(
		openai.SystemMessage("Speak like a pirate."), openai.UserMessage("Hello"), openai.AssistantMessage("Ahoy"),
		openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
			openai.TextContentPart("What is it?"),
			openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture)}),
		}),
	))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "choice", []string{completion.Choices[0].Message.Content, completion.Choices[0].FinishReason}, []string{"It is 42.", "stop"})
	equal(t, "usage", completion.Usage.TotalTokens > completion.Usage.PromptTokens && completion.Usage.PromptTokens > 0, true)
	request := k.Model.Requests()[0]
	contains(t, "the system prompt", request.System, "You are Keel", "pirate")
	equal(t, "the history", []string{request.Messages[0].Text, request.Messages[1].Text, words(request)}, []string{"Hello", "Ahoy", "What is it?"})
	equal(t, "the image", request.Messages[2].Images[0].Data, picture)
	equal(t, "conversations listed", len(titles(s, "")), 1)
}

// guarantee: status-is-not-content
func TestOpenAISDKStreams(t *testing.T) {
	t.Parallel()
	hold, answer := make(chan struct{}), strings.Repeat("word ", 100)+"end"
	_, s, _ := serve(t, steps(say("Let me see.").Call("bash", object{"command": "true"}), fakemodel.Reply{Text: answer, Hold: hold, HoldAfter: 90}))
	params := chat(openai.UserMessage("go"))
	params.StreamOptions.IncludeUsage = openai.Bool(true)

	stream := sdk(s).Chat.Completions.NewStreaming(t.Context(), params)
	var whole openai.ChatCompletionAccumulator
	for stream.Next() {
		if !whole.AddChunk(stream.Current()) {
			t.Fatalf("the SDK refused %s", stream.Current().RawJSON())
		}
		if hold != nil && whole.Choices[0].Message.Content != "" {
			close(hold) // Text has come while the model was still writing.
			hold = nil
		}
	}
	if err := stream.Err(); err != nil {
		t.Fatal(err)
	}
	equal(t, "choice", []string{whole.Choices[0].Message.Content, whole.Choices[0].FinishReason}, []string{answer, "stop"})
	equal(t, "usage", whole.Usage.CompletionTokens > 0, true)
}

func TestOpenAISessionsAndRetries(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, echo)
	ask := func(header, value string, messages ...openai.ChatCompletionMessageParamUnion) {
		t.Helper()
		if _, err := sdk(s, option.WithHeader(header, value)).Chat.Completions.New(t.Context(), chat(messages...)); err != nil {
			t.Fatal(err)
		}
	}
	ask("X-Keel-Session", "a/b c", openai.UserMessage("one"))
	ask("X-Keel-Session", "other", openai.UserMessage("elsewhere"))
	s.Kill()
	s = k.Serve()
	ask("X-Keel-Session", "a/b c", openai.UserMessage("ignored"), openai.AssistantMessage("ignored"), openai.UserMessage("two"))
	request := last(k.Model.Requests())
	equal(t, "the session", []string{request.Messages[1].Text, words(request)}, []string{"re: one", "two"})
	equal(t, "its messages", len(request.Messages), 3)

	ask("Idempotency-Key", "k", openai.UserMessage("once"))
	ask("Idempotency-Key", "k", openai.UserMessage("once"))
	equal(t, "requests", len(k.Model.Requests()), 4)
}

func TestOpenAIErrors(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(bash("echo x >> log"), fakemodel.Reply{Fail: fakemodel.Quota}))
	fails := func(client *openai.Client, params openai.ChatCompletionNewParams, status int, cause string) {
		t.Helper()
		_, err := client.Chat.Completions.New(t.Context(), params)
		if failure, ok := errors.AsType[*openai.Error](err); !ok || failure.StatusCode != status || !strings.Contains(failure.Message, cause) {
			t.Errorf("got %v; want %d with %q", err, status, cause)
		}
	}
	params := chat(openai.UserMessage("go"))
	fails(sdk(s, option.WithAPIKey("wrong")), params, http.StatusUnauthorized, "keel token")
	fails(sdk(s), chat(openai.SystemMessage("alone")), http.StatusUnprocessableEntity, "no user message")
	fails(sdk(s), openai.ChatCompletionNewParams{Model: "gpt-4o", Messages: params.Messages}, http.StatusNotFound, `"keel"`)
	fails(sdk(s, option.WithHeader("X-Keel-Session", "a")), chat(openai.UserMessage(" ")), http.StatusUnprocessableEntity, "empty")
	fails(sdk(s), chat(openai.UserMessage(strings.Repeat("x", 2<<20)), openai.UserMessage("go")), http.StatusRequestEntityTooLarge, "1 MB")
	equal(t, "sessions left behind", len(titles(s, ""))+len(titles(s, "?archived=true")), 1)
	fails(sdk(s), params, http.StatusBadGateway, "fake")
	equal(t, "effects, which the SDK must not retry", k.Read(k.Home+"/workspace/log"), "x\n")

	stream := sdk(s).Chat.Completions.NewStreaming(t.Context(), params)
	for stream.Next() {
		equal(t, "content", stream.Current().Choices[0].Delta.Content, "")
	}
	if err := stream.Err(); err == nil || !strings.Contains(err.Error(), "fake") {
		t.Errorf("the stream ended with %v", err)
	}
}
