// Package sdktest checks the fake against the official SDKs, as clients that
// nobody here wrote. It stands apart because they are slow to compile.
package sdktest

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/google/go-cmp/cmp"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"keel/internal/fakemodel"
)

const (
	question = "What is the weather?"
	thought  = "I should look it up."
	progress = "Let me look."
	args     = `{"city":"佛罗伦萨"}`
	forecast = "40 C"
	answer   = "It is hot."
)

// start serves a step with two calls, and then an answer.
func start(t *testing.T, profile string) *fakemodel.Server {
	first := fakemodel.Reply{Reasoning: thought, Redacted: true, Text: progress}.Call("weather", args).Call("clock", "{}")
	server := fakemodel.Start(fakemodel.Config{Profile: profile, Key: "k", Script: fakemodel.Steps(first, fakemodel.Say(answer))})
	t.Cleanup(server.Close)
	return server
}

// bothWays runs a conversation streamed and not. The client returns the final
// text and its input tokens, and what it sent back shows what it understood of
// the first reply.
func bothWays(t *testing.T, profile, reasoning string, converse func(t *testing.T, url string, stream bool) (string, int64)) {
	for name, stream := range map[string]bool{"streamed": true, "whole": false} {
		t.Run(profile+"/"+name, func(t *testing.T) {
			server := start(t, profile)
			text, input := converse(t, server.URL, stream)
			second := server.Requests()[1]
			if text != answer || input != int64(second.Usage.Input) || second.Stream != stream {
				t.Errorf("got %q after %d tokens of %d; streamed is %t", text, input, second.Usage.Input, second.Stream)
			}
			got := second.Messages[1]
			for i := range got.Calls {
				got.Calls[i].ID = ""
			}
			want := fakemodel.Message{
				Role: fakemodel.Assistant, Text: progress, Reasoning: reasoning,
				Calls: []fakemodel.ToolCall{{Name: "weather", Args: args}, {Name: "clock", Args: "{}"}},
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAIClient(url, key string) *openai.Client {
	return new(openai.NewClient(option.WithBaseURL(url), option.WithAPIKey(key), option.WithMaxRetries(0)))
}

func TestChat(t *testing.T) {
	for _, profile := range []string{"compatible", "openai", "qwen", "glm", "openrouter", "vllm", "llamacpp"} {
		bothWays(t, profile, "", converseInChat)
	}
}

func converseInChat(t *testing.T, url string, stream bool) (string, int64) {
	service := openAIClient(url, "k").Chat.Completions
	params := openai.ChatCompletionNewParams{Model: "m", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)}}
	ask := func() *openai.ChatCompletion {
		if !stream {
			reply, err := service.New(t.Context(), params)
			must(t, err)
			return reply
		}
		params.StreamOptions.IncludeUsage = openai.Bool(true)
		var sum openai.ChatCompletionAccumulator
		chunks := service.NewStreaming(t.Context(), params)
		for chunks.Next() {
			sum.AddChunk(chunks.Current())
		}
		must(t, chunks.Err())
		return &sum.ChatCompletion
	}
	step := ask().Choices[0].Message
	params.Messages = append(params.Messages, step.ToParam())
	for _, call := range step.ToolCalls {
		params.Messages = append(params.Messages, openai.ToolMessage(forecast, call.ID))
	}
	last := ask()
	return last.Choices[0].Message.Content, last.Usage.PromptTokens
}

func TestResponses(t *testing.T) {
	bothWays(t, "openai-responses", thought, func(t *testing.T, url string, stream bool) (string, int64) {
		service := openAIClient(url, "k").Responses
		input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(question, responses.EasyInputMessageRoleUser)}
		ask := func() *responses.Response {
			params := responses.ResponseNewParams{
				Model: "m", Store: openai.Bool(false), Input: responses.ResponseNewParamsInputUnion{OfInputItemList: input},
				Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
			}
			if stream {
				return streamResponse(t, &service, params)
			}
			reply, err := service.New(t.Context(), params)
			must(t, err)
			return reply
		}
		var results responses.ResponseInputParam
		for _, item := range ask().Output {
			input = append(input, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.RawJSON())))
			if item.Type == "function_call" {
				results = append(results, param.Override[responses.ResponseInputItemUnionParam](
					map[string]string{"type": "function_call_output", "call_id": item.CallID, "output": forecast}))
			}
		}
		input = append(input, results...)
		last := ask()
		return last.OutputText(), last.Usage.InputTokens
	})
}

func streamResponse(t *testing.T, service *responses.ResponseService, params responses.ResponseNewParams) *responses.Response {
	var reply responses.Response
	text := ""
	events := service.NewStreaming(t.Context(), params)
	for events.Next() {
		switch event := events.Current().AsAny().(type) {
		case responses.ResponseTextDeltaEvent:
			text += event.Delta
		case responses.ResponseCompletedEvent:
			reply = event.Response
		case nil:
			t.Errorf("the SDK does not know %s", events.Current().Type)
		}
	}
	must(t, events.Err())
	if text != reply.OutputText() {
		t.Errorf("the deltas say %q, and the response %q", text, reply.OutputText())
	}
	return &reply
}

func anthropicClient(url, key string) *anthropic.Client {
	return new(anthropic.NewClient(
		anthropicoption.WithBaseURL(strings.TrimSuffix(url, "/v1")), anthropicoption.WithAPIKey(key), anthropicoption.WithMaxRetries(0),
	))
}

func TestAnthropic(t *testing.T) {
	bothWays(t, "anthropic", thought, func(t *testing.T, url string, stream bool) (string, int64) {
		service := anthropicClient(url, "k").Messages
		params := anthropic.MessageNewParams{Model: "m", MaxTokens: 100, Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))}}
		ask := func() *anthropic.Message {
			if !stream {
				reply, err := service.New(t.Context(), params)
				must(t, err)
				return reply
			}
			var sum anthropic.Message
			events := service.NewStreaming(t.Context(), params)
			for events.Next() {
				must(t, sum.Accumulate(events.Current()))
			}
			must(t, events.Err())
			return &sum
		}
		step := ask()
		var results []anthropic.ContentBlockParamUnion
		for _, block := range step.Content {
			if block.Type == "tool_use" {
				results = append(results, anthropic.NewToolResultBlock(block.ID, forecast, false))
			}
		}
		params.Messages = append(params.Messages, step.ToParam(), anthropic.NewUserMessage(results...))
		last := ask()
		return last.Content[0].Text, last.Usage.InputTokens
	})
}

func geminiModels(t *testing.T, url, key string) *genai.Models {
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{
		APIKey: key, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: strings.TrimSuffix(url, "v1beta"), APIVersion: "v1beta"},
	})
	must(t, err)
	return client.Models
}

func TestGemini(t *testing.T) {
	bothWays(t, "gemini", thought, func(t *testing.T, url string, stream bool) (string, int64) {
		models, contents := geminiModels(t, url, "k"), genai.Text(question)
		ask := func() *genai.GenerateContentResponse {
			if stream {
				return streamGemini(t, models, contents)
			}
			reply, err := models.GenerateContent(t.Context(), "m", contents, nil)
			must(t, err)
			return reply
		}
		step := ask()
		said := step.Candidates[0].Content
		said.Parts = slices.DeleteFunc(said.Parts, func(p *genai.Part) bool { return p.Text == "" && p.FunctionCall == nil })
		results := &genai.Content{Role: genai.RoleUser}
		for _, call := range step.FunctionCalls() {
			results.Parts = append(results.Parts, &genai.Part{
				FunctionResponse: &genai.FunctionResponse{ID: call.ID, Name: call.Name, Response: map[string]any{"output": forecast}},
			})
		}
		contents = append(contents, said, results)
		last := ask()
		return last.Text(), int64(last.UsageMetadata.PromptTokenCount)
	})
}

// streamGemini returns the last chunk, with the parts of them all.
func streamGemini(t *testing.T, models *genai.Models, contents []*genai.Content) (last *genai.GenerateContentResponse) {
	var parts []*genai.Part
	for chunk, err := range models.GenerateContentStream(t.Context(), "m", contents, nil) {
		must(t, err)
		last, parts = chunk, append(parts, chunk.Candidates[0].Content.Parts...)
	}
	last.Candidates[0].Content.Parts = parts
	return last
}

func TestModelListsAndErrorEnvelopes(t *testing.T) {
	t.Run("openai", func(t *testing.T) {
		url := start(t, "openai").URL
		list, err := openAIClient(url, "k").Models.List(t.Context())
		must(t, err)
		_, err = openAIClient(url, "wrong").Models.List(t.Context())
		if refusal, ok := errors.AsType[*openai.Error](err); list.Data[0].ID != "m" || !ok || refusal.Code != "invalid_api_key" {
			t.Errorf("got %v, then %v", list.Data, err)
		}
	})
	t.Run("anthropic", func(t *testing.T) {
		url := start(t, "anthropic").URL
		list, err := anthropicClient(url, "k").Models.List(t.Context(), anthropic.ModelListParams{})
		must(t, err)
		_, err = anthropicClient(url, "wrong").Models.List(t.Context(), anthropic.ModelListParams{})
		if refusal, ok := errors.AsType[*anthropic.Error](err); list.Data[0].ID != "m" || !ok || refusal.StatusCode != http.StatusUnauthorized {
			t.Errorf("got %v, then %v", list.Data, err)
		}
	})
	t.Run("gemini", func(t *testing.T) {
		url := start(t, "gemini").URL
		list, err := geminiModels(t, url, "k").List(t.Context(), nil)
		must(t, err)
		_, err = geminiModels(t, url, "wrong").List(t.Context(), nil)
		if refusal, ok := errors.AsType[genai.APIError](err); list.Items[0].Name != "models/m" || !ok || refusal.Status != "INVALID_ARGUMENT" {
			t.Errorf("got %v, then %v", list.Items, err)
		}
	})
}
