package provider

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"keel/internal/fakemodel"
	"keel/internal/model"
)

var (
	anyText = rapid.OneOf(rapid.SampledFrom([]string{"", " ", "\n\t", "hi", "你好", "\xff\xfe", "a\x00b", `"},`}), rapid.String())
	anyID   = rapid.SampledFrom([]string{
		"", "call_1", "functions.add:0", "toolu_1", "c00000000", "c00000001", "abcDEF123", "有 空格", "\xff", strings.Repeat("x", 41), strings.Repeat("x", 200),
	})
	anyName      = rapid.SampledFrom([]string{"weather", "", "mcp.server/tool", "1st", "天气", strings.Repeat("n", 100)})
	anyArguments = rapid.SampledFrom([]string{
		"", "{}", `{"a":1}`, "null", "[1]", `"text"`, `{"a":`, "{} {}", "{'a':1}", "{\"a\":\"\xff\"}", `{"a":"\ud800"}`, " {\n} ",
	})
	anyImage  = rapid.SampledFrom([]string{"small", "wide", "corrupt", "missing"})
	anySchema = rapid.SampledFrom([]string{
		``, `null`, `true`, `{`, `{"type":"string"}`,
		`{"oneOf":[{"properties":{"a":{"type":"array"}}},{"properties":{"b":{"const":1}}}]}`,
		`{"type":"object","properties":{"a":{"type":"string","anyOf":[{"pattern":"^\\d+$"},{"enum":["x"]}]}}}`,
		`{"type":"object","properties":{"a":{"type":"array","anyOf":[{"minItems":1}]},"b":{"type":"array","items":[{"type":"array"}]}}}`,
		`{"definitions":{"d":{"type":"array"}},"properties":{"a":{"$ref":"#/definitions/d"},"b":{"$ref":"#/properties/a"}}}`,
	})
	anyTool = rapid.Custom(func(t *rapid.T) model.ToolSpec {
		return model.ToolSpec{Name: anyName.Draw(t, "name"), Description: anyText.Draw(t, "description"), Schema: []byte(anySchema.Draw(t, "schema"))}
	})
	anyPart = rapid.Custom(func(t *rapid.T) model.Part {
		part := model.Part{
			Kind:   rapid.SampledFrom([]model.Kind{model.KindText, model.KindReasoning, model.KindImage, model.KindCall, model.KindResult}).Draw(t, "kind"),
			Opaque: []byte(rapid.SampledFrom([]string{"", `"sig"`, `{"elsewhere":{"signature":"x"}}`, "{"}).Draw(t, "opaque")),
		}
		switch part.Kind {
		case model.KindImage:
			part.Image = picture(anyImage.Draw(t, "image")).Image
		case model.KindCall:
			part.Call = new(call(anyID.Draw(t, "id"), anyName.Draw(t, "name"), anyArguments.Draw(t, "arguments")))
		case model.KindResult:
			part.Result = &model.Result{Text: anyText.Draw(t, "text"), Failed: rapid.Bool().Draw(t, "failed")}
			for _, hash := range rapid.SliceOfN(anyImage, 0, 2).Draw(t, "images") {
				part.Result.Images = append(part.Result.Images, *picture(hash).Image)
			}
		default:
			part.Text = anyText.Draw(t, "text")
		}
		return part
	})
	anyReply = rapid.Custom(func(t *rapid.T) *fakemodel.Reply {
		reply := fakemodel.Reply{
			Reasoning: rapid.SampledFrom([]string{"", "Let me <think> about it."}).Draw(t, "reasoning"),
			Redacted:  rapid.Bool().Draw(t, "redacted"),
			Text:      rapid.SampledFrom([]string{"", " ", "Here it is."}).Draw(t, "text"),
			Finish:    rapid.SampledFrom([]fakemodel.Finish{"", "", fakemodel.Length, fakemodel.Filtered}).Draw(t, "finish"),
		}
		for range rapid.IntRange(0, 2).Draw(t, "calls") {
			reply = reply.Call("weather", `{"location":"Rome"}`)
		}
		return &reply
	})
)

// A session goes on whatever is in its history: real replies from any of the
// services, between messages that break every rule.
func TestAnyHistoryFitsAnyProvider(t *testing.T) {
	var next atomic.Pointer[fakemodel.Reply]
	var clients []*Client
	servers := map[*Client]*fakemodel.Server{}
	for _, s := range services() {
		server, settings := s.start(t, func(*fakemodel.Request) fakemodel.Reply { return *next.Load() })
		client := open(t, s.preset, s.model, settings)
		clients, servers[client] = append(clients, client), server
	}
	for _, usual := range clients {
		t.Run(usual.Name(), func(t *testing.T) {
			rapid.Check(t, func(t *rapid.T) {
				var memo model.Memo
				request := model.Request{Session: "s", System: anyText.Draw(t, "system"), Tools: rapid.SliceOfN(anyTool, 0, 3).Draw(t, "tools")}
				for range rapid.IntRange(1, 4).Draw(t, "requests") {
					client := usual
					if rapid.IntRange(0, 3).Draw(t, "switch") == 3 {
						client = clients[rapid.IntRange(0, len(clients)-1).Draw(t, "to")]
					}
					disturb(t, &request, usual.Name())
					body := encode(t, client, request, &memo)
					if fresh := encode(t, client, request, nil); !bytes.Equal(body, fresh) {
						t.Fatalf("with a memo:\n%s\nwithout:\n%s", body, fresh)
					}
					next.Store(anyReply.Draw(t, "reply"))
					reply, err := client.Stream(t.Context(), request.Session, body, nil)
					if refusals := servers[client].Refusals(); err != nil {
						t.Fatalf("%v\n%v\n%s", err, refusals[max(len(refusals)-1, 0):], body)
					}
					request.Messages = append(request.Messages, stored(t, reply.Message))
				}
			})
		})
	}
}

// disturb adds arbitrary messages to a request, and may change its options or
// cut its beginning.
func disturb(t *rapid.T, request *model.Request, origin string) {
	for range rapid.IntRange(0, 4).Draw(t, "messages") {
		request.Messages = append(request.Messages, &model.Message{
			Role:   rapid.SampledFrom([]model.Role{model.RoleUser, model.RoleAssistant, model.RoleTool}).Draw(t, "role"),
			Origin: rapid.SampledFrom([]string{"", origin, "other/model"}).Draw(t, "origin"),
			Parts:  rapid.SliceOfN(anyPart, 0, 4).Draw(t, "parts"),
		})
	}
	request.Thinking = rapid.SampledFrom(append([]model.Thinking{""}, model.ThinkingLevels...)).Draw(t, "thinking")
	switch rapid.IntRange(0, 9).Draw(t, "change") {
	case 6:
		request.Tools = slices.Concat(weather, request.Tools)
	case 7:
		request.NoTools = !request.NoTools
	case 8:
		request.NoReasoning = !request.NoReasoning
	case 9:
		request.Messages = request.Messages[min(len(request.Messages), 1):]
	}
}
