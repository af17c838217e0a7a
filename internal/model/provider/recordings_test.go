package provider

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"keel/internal/model"
)

const recordings = "../../../../shared/data/streams"

func readRecording(t *testing.T, name string) []byte {
	t.Helper()
	if _, err := os.Stat(recordings); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the recordings are absent: ../shared/data/streams is not beside the repository")
	}
	data, err := os.ReadFile(filepath.Join(recordings, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A decoded is what a recorded stream holds. Text is known by its length and
// its opening, so that the recordings are not copied here.
type decoded struct {
	text, reasoning int
	opening         string
	calls           []model.Call
	usage           model.Usage
}

func (want decoded) check(t *testing.T, preset, modelID, stream string) model.Reply {
	t.Helper()
	url := canned(t, http.StatusOK, stream, "Content-Type", "text/event-stream")
	reply, deltas, err := exchange(t, open(t, preset, modelID, Settings{BaseURL: url}), ask("hi"))
	if err != nil {
		t.Fatal(err)
	}
	text, reasoning := reply.Message.Text(model.KindText), reply.Message.Text(model.KindReasoning)
	if len(text) != want.text || len(reasoning) != want.reasoning || !strings.HasPrefix(reasoning+text, want.opening) {
		t.Errorf("got reasoning %q and text %q, want %+v", reasoning, text, want)
	}
	if !slices.Equal(reply.Message.Calls(), want.calls) || reply.Usage != want.usage || reply.Stop != "" {
		t.Errorf("got %+v, %+v and stop %q, want %+v", reply.Message.Calls(), reply.Usage, reply.Stop, want)
	}
	var names string
	for _, call := range want.calls {
		names += call.Name
	}
	if deltas[model.KindText] != text || deltas[model.KindReasoning] != reasoning || deltas[model.KindCall] != names {
		t.Errorf("the deltas %q do not add up to the reply", deltas)
	}
	return reply
}

func call(id, name, arguments string) model.Call {
	return model.Call{ID: id, Name: name, Arguments: arguments}
}

var exchanges = []struct {
	file, preset, model string
	first, second       decoded
	// lost restores what the recording's own client failed to send back.
	lost func(t *testing.T, firstStream string, recorded map[string][]any)
}{
	{
		file: "claude-sonnet-4-thinking-streaming.yaml", preset: "anthropic", model: "claude-sonnet-4-20250514",
		first:  decoded{0, 301, "The user is", []model.Call{call("toolu_01Js4AMfx5qpTLhwTusnvT68", "weather", `{"location": "Florence, Italy"}`)}, model.Usage{Input: 424, Output: 119}},
		second: decoded{204, 0, "The current", nil, model.Usage{Input: 558, Output: 51}},
	},
	{
		file: "gemini-3-pro-preview-thinking-streaming.yaml", preset: "gemini", model: "gemini-3-pro-preview",
		first:  decoded{0, 0, "", []model.Call{call("9d532gc9", "weather", `{"location": "Florence, Italy"}`)}, model.Usage{Input: 65, Output: 110, Reasoning: 94}},
		second: decoded{84, 0, "The current", nil, model.Usage{Input: 189, Output: 97, Reasoning: 68}},
	},
	{
		file: "kimi-multi_tool_streaming.yaml", preset: "openrouter", model: "moonshotai/kimi-k2.5",
		first: decoded{0, 240, " The user", []model.Call{
			call("functions.add:0", "add", `{"a": 2, "b": 3}`), call("functions.multiply:1", "multiply", `{"a": 2, "b": 3}`),
		}, model.Usage{Input: 125, CacheRead: 64, Output: 97, Reasoning: 56}},
		second: decoded{112, 104, " Here are", nil, model.Usage{Input: 197, Output: 80, Reasoning: 39}},
		lost: func(_ *testing.T, _ string, recorded map[string][]any) { // The first fragment.
			recorded["text"][0] = " The" + recorded["text"][0].(string)
		},
	},
	{
		file: "llama-cpp-gpt-oss-thinking-streaming.yaml", preset: "llama-cpp", model: "openai/gpt-oss-20b",
		first:  decoded{0, 67, "We need", []model.Call{call("1wNpqrejg1FCTjf6xq8JRCGKgWZO74AL", "weather", `{"location":"Florence, Italy"}`)}, model.Usage{Input: 139, CacheRead: 138, Output: 42}},
		second: decoded{55, 0, "The current", nil, model.Usage{Input: 197, CacheRead: 161, Output: 18}},
	},
	{
		file: "openai-gpt-4o-multi_tool_streaming.yaml", preset: "openai-chat", model: "gpt-4o",
		first: decoded{0, 0, "", []model.Call{
			call("call_ehIWdjL1abZk1h8FWGLQ0Hie", "add", `{"a": 2, "b": 3}`), call("call_fBSgA47J5VeONggizTIvl7AH", "multiply", `{"a": 2, "b": 3}`),
		}, model.Usage{Input: 106, Output: 50}},
		second: decoded{46, 0, "The sum", nil, model.Usage{Input: 172, Output: 20}},
	},
	{
		file: "openai-gpt-5-thinking-streaming.yaml", preset: "openai", model: "gpt-5",
		first:  decoded{0, 424, "**Getting", []model.Call{call("call_zgUaIBRPTwxxOusyyKw5NVMH", "weather", `{"location":"Florence, Italy"}`)}, model.Usage{Input: 63, Output: 121, Reasoning: 64}},
		second: decoded{119, 423, "**Finalizing", nil, model.Usage{Input: 92, Output: 456, Reasoning: 384}},
		lost: func(t *testing.T, stream string, recorded map[string][]any) { // The reasoning item, and with it the call's id.
			for line := range strings.Lines(stream) {
				if strings.HasPrefix(line, `data: {"type":"response.output_item.done"`) {
					item := carried(t, []byte(strings.TrimPrefix(line, "data: ")))
					for _, key := range []string{"id", "encrypted_content", "text"} {
						recorded[key] = append(recorded[key], item[key]...)
					}
				}
			}
		},
	},
	{
		file: "zai-glm-4-7-flash-thinking-streaming.yaml", preset: "glm-coding", model: "glm-4.7-flash",
		first:  decoded{50, 298, "The user is", []model.Call{call("call_330c741a86144cb7a385bc6d", "weather", `{"location":"Florence"}`)}, model.Usage{Input: 173, CacheRead: 172, Output: 87, Reasoning: 63}},
		second: decoded{75, 249, "The weather", nil, model.Usage{Input: 266, CacheRead: 177, Output: 71, Reasoning: 49}},
	},
}

// carried collects the reasoning and call data in a request, by field name.
func carried(t *testing.T, body []byte) map[string][]any {
	t.Helper()
	var request map[string]any
	if err := json.Unmarshal(body, &request); err != nil {
		t.Fatal(err)
	}
	fields := strings.Fields(`id call_id tool_call_id tool_use_id name arguments args input format index
		thinking signature thoughtSignature encrypted_content reasoning reasoning_content`)
	found := map[string][]any{}
	var walk func(value any)
	walk = func(value any) {
		list, _ := value.([]any)
		for _, element := range list {
			walk(element)
		}
		object, _ := value.(map[string]any)
		isThought := object["type"] == "reasoning.text" || object["type"] == "summary_text"
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if slices.Contains(fields, key) || key == "text" && isThought {
				found[key] = append(found[key], object[key])
			} else {
				walk(object[key])
			}
		}
	}
	walk([]any{request["messages"], request["contents"], request["input"], request["item"]})
	return found
}

func TestRecordedExchanges(t *testing.T) {
	for _, test := range exchanges {
		t.Run(test.file, func(t *testing.T) {
			var cassette struct {
				Interactions []struct {
					Request  struct{ URL, Body string }
					Response struct{ Body string }
				}
			}
			if err := yaml.Unmarshal(readRecording(t, "fantasy/"+test.file), &cassette); err != nil {
				t.Fatal(err)
			}
			first, second := cassette.Interactions[0], cassette.Interactions[1]
			reply := test.first.check(t, test.preset, test.model, first.Response.Body)
			test.second.check(t, test.preset, test.model, second.Response.Body)

			client := open(t, test.preset, test.model, Settings{})
			if got := client.endpoint(client.api.path, client.api.query).String(); got != second.Request.URL {
				t.Errorf("the preset's URL is %s, want %s", got, second.Request.URL)
			}
			request := ask("hi")
			request.Messages = append(request.Messages, stored(t, reply.Message), results(make([]model.Result, len(test.first.calls))...))
			want := carried(t, []byte(second.Request.Body))
			if test.lost != nil {
				test.lost(t, first.Response.Body, want)
			}
			if diff := cmp.Diff(want, carried(t, encode(t, client, request, nil))); diff != "" {
				t.Errorf("the follow-up differs from the recorded one:\n%s", diff)
			}
		})
	}
}

// stored returns a message as the journal would give it back.
func stored(t fataler, message model.Message) *model.Message {
	t.Helper()
	var loaded model.Message
	data, err := json.Marshal(message)
	if err = errors.Join(err, json.Unmarshal(data, &loaded)); err != nil {
		t.Fatalf("store a message: %v", err)
	}
	return &loaded
}

func TestRecordedEvents(t *testing.T) {
	stream := func(name string) string {
		return framed(strings.Split(strings.TrimSpace(string(readRecording(t, "vercel-ai/"+name+".chunks.txt"))), "\n")...)
	}
	decoded{
		35, 0, "I'll update",
		[]model.Call{call("toolu_01QE1WLsSVp5hy5Q3GmGTmjP", "updateIssueList", "{}")},
		model.Usage{Input: 565, Output: 48},
	}.check(t, "anthropic", "claude-sonnet-4-5", stream("anthropic-tool-no-args"))
	decoded{
		0, 191, "The user is",
		[]model.Call{call("call_00_ioIn7yN9p1ZOMNpDLwd4MgAF", "weather", `{"location": "San Francisco"}`)},
		model.Usage{Input: 339, CacheRead: 320, Output: 83, Reasoning: 39},
	}.check(t, "deepseek", "deepseek-reasoner", stream("deepseek-tool-call"))

	client := open(t, "openai", "gpt-5-nano", Settings{BaseURL: canned(t, http.StatusOK, stream("openai-error.1"))})
	_, _, err := exchange(t, client, ask("hi"))
	wantClass(t, err, model.ClassQuota)
}

func TestEveryRecordingHasATest(t *testing.T) {
	readRecording(t, "fantasy/NOTICE")
	for pattern, want := range map[string]int{"*/*.yaml": len(exchanges), "*/*.chunks.txt": 3} {
		if files, _ := filepath.Glob(filepath.Join(recordings, pattern)); len(files) != want {
			t.Errorf("%d recordings match %s, and %d are tested", len(files), pattern, want)
		}
	}
}
