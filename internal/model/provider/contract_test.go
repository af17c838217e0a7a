package provider

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/internal/fakemodel"
	"keel/internal/model"
)

// A service is a preset and a model, with the fake's profile for them.
type service struct{ preset, model, profile string }

const testKey = "sk-test-0123456789"

// services lists every preset with its default model, and then the models that
// are spoken to in another way.
func services() []service {
	profiles := map[string]string{
		"openai": "openai-responses", "openai-chat": "openai", "gemini-chat": "gemini-chat", "llama-cpp": "llamacpp",
		"minimax-messages": "anthropic", "minimax-messages-cn": "anthropic",
		"opencode-zen": "deepseek", "opencode-go": "anthropic", "xai": "compatible", "groq": "compatible",
	}
	var all []service
	for _, preset := range Presets() {
		vendor, _, _ := strings.Cut(preset.Name, "-")
		all = append(all, service{preset.Name, cmp.Or(preset.DefaultModel, "m"), cmp.Or(profiles[preset.Name], vendor)})
	}
	return append(all,
		service{"custom", "m", "compatible"},
		service{"anthropic", "claude-haiku-4-5-20251001", "anthropic"},
		service{"anthropic", "claude-opus-4-7", "anthropic"},
		service{"gemini", "gemini-2.5-flash", "gemini"},
		service{"ollama", "gemma3:4b", "ollama"},
		service{"opencode-go", "glm-5.2", "opencode-go"},
		service{"opencode-zen", "claude-sonnet-5", "anthropic"},
		service{"opencode-zen", "gpt-5.5", "openai-responses"},
		service{"opencode-zen", "gemini-3.1-pro", "gemini"},
	)
}

func (s service) String() string { return s.preset + " " + s.model }

func (s service) start(t *testing.T, script fakemodel.Script) (*fakemodel.Server, Settings) {
	t.Helper()
	server := fakemodel.Start(fakemodel.Config{Profile: s.profile, Key: testKey, Models: []string{s.model}, Script: script})
	t.Cleanup(server.Close)
	return server, Settings{BaseURL: server.URL, APIKey: testKey, MaxOutput: 4096, Vision: new(true)}
}

func (s service) client(t *testing.T, replies ...fakemodel.Reply) (*Client, *fakemodel.Server) {
	t.Helper()
	server, settings := s.start(t, fakemodel.Steps(replies...))
	return open(t, s.preset, s.model, settings), server
}

func forEachService(t *testing.T, test func(*testing.T, service)) {
	for _, s := range services() {
		t.Run(s.String(), func(t *testing.T) { test(t, s) })
	}
}

func TestEveryProfileIsUsed(t *testing.T) {
	for _, profile := range fakemodel.Profiles() {
		if !slices.ContainsFunc(services(), func(s service) bool { return s.profile == profile }) {
			t.Errorf("no service runs against %s", profile)
		}
	}
}

func TestToolLoop(t *testing.T) {
	step := fakemodel.Reply{Reasoning: "Look <both> up.", Redacted: true, Text: "One moment."}.
		Call("weather", `{"location":"北京"}`).Call("weather", nil)
	forEachService(t, func(t *testing.T, s service) {
		client, server := s.client(t, step, fakemodel.Say("Hot."))
		request := ask("Weather?")
		request.System, request.Thinking = "Be brief.", model.ThinkingHigh
		reply, deltas, err := exchange(t, client, request)
		if err != nil {
			t.Fatal(err, server.Refusals())
		}
		calls := reply.Message.Calls()
		if len(calls) != 2 || calls[0].Arguments != `{"location":"北京"}` || calls[1].Arguments != "{}" ||
			deltas[model.KindText] != "One moment." || deltas[model.KindCall] != "weatherweather" {
			t.Fatalf("got %+v from the deltas %q", calls, deltas)
		}
		if reply.Usage.Input != server.Requests()[0].Usage.Input || reply.Usage.Output == 0 {
			t.Errorf("usage is %+v, and the server counted %+v", reply.Usage, server.Requests()[0].Usage)
		}

		request.Messages = append(request.Messages, stored(t, reply.Message),
			results(model.Result{Text: "40 C"}, model.Result{Text: "A map.", Images: []model.Image{*picture("small").Image}}))
		if _, _, err = exchange(t, client, request); err != nil {
			t.Fatal(err, server.Refusals())
		}
		seen := server.Requests()[1]
		said, answers := seen.Messages[1], seen.Messages[2].Results
		if hidden := slices.Contains([]string{"openai", "gemini-chat", "mistral"}, s.profile); !hidden && said.Reasoning != step.Reasoning {
			t.Errorf("the reasoning went back as %q", said.Reasoning)
		}
		if seen.System != "Be brief." || said.Text != step.Text || said.Calls[0].ID != calls[0].ID || answers[0].Text != "40 C" {
			t.Errorf("the server saw %+v", seen.Messages)
		}
		if images := seen.Messages[len(seen.Messages)-1].Images; len(images) != 1 || images[0].MediaType != "image/png" {
			t.Errorf("the result's image arrived as %+v", images)
		}
	})
}

func TestCacheIsReadOnTheNextTurn(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		client, server := s.client(t, fakemodel.Say("Yes."))
		request := ask(strings.Repeat("A long question. ", 2000))
		for turn := range 2 {
			reply, _, err := exchange(t, client, request)
			counted := server.Requests()[turn].Usage
			if err != nil || reply.Usage.CacheRead != counted.CacheRead || reply.Usage.Input != counted.Input || turn > 0 && counted.CacheRead < 8000 {
				t.Fatalf("turn %d: got %+v, %v; the server counted %+v", turn, reply.Usage, err, counted)
			}
			request.Messages = append(request.Messages, &reply.Message, user(model.TextPart("Sure?")))
		}
	})
}

func TestUnsetThinkingSendsNothingAndNoToolsForbidsCalls(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		client, server := s.client(t, fakemodel.Say("Done."))
		request := ask("Finish.")
		request.NoTools = true
		if _, _, err := exchange(t, client, request); err != nil {
			t.Fatal(err, server.Refusals())
		}
		want := map[string]string{"openai-chat": "off"}[s.preset] // Its model takes tools in no other way.
		if seen := server.Requests()[0]; seen.Thinking != want || len(seen.Tools) > 0 && !seen.NoCalls {
			t.Errorf("sent %s", seen.Body)
		}
	})
}

func TestEarlyEndings(t *testing.T) {
	twoCalls := fakemodel.Say("Writing it now.").Call("weather", `{"location":"Rome"}`).Call("weather", `{"location":"Florence"}`)
	forEachService(t, func(t *testing.T, s service) {
		for finish, want := range map[fakemodel.Finish]model.Stop{fakemodel.Length: model.StopLength, fakemodel.Filtered: model.StopRefused} {
			client, _ := s.client(t, fakemodel.Reply{Text: "So far", Finish: finish})
			if reply, _, err := exchange(t, client, ask("Go.")); err != nil || reply.Stop != want || reply.Message.Text(model.KindText) != "So far" {
				t.Errorf("%s gave %+v, %v", finish, reply, err)
			}
		}
		cut := twoCalls
		cut.Finish = fakemodel.LengthInCall
		client, _ := s.client(t, cut)
		reply, _, err := exchange(t, client, ask("Go."))
		if calls := reply.Message.Calls(); err != nil || reply.Stop == "" || len(calls) > 1 {
			t.Errorf("a cut call gave %+v, stop %q, %v", calls, reply.Stop, err)
		}
		for deltas := 1; deltas <= 4; deltas++ {
			cut = twoCalls
			cut.CutAfter = deltas
			client, _ = s.client(t, cut)
			_, _, err = exchange(t, client, ask("Go."))
			wantClass(t, err, model.ClassTransient)
		}
	})
}

func TestFailuresInEachServicesWords(t *testing.T) {
	classes := map[fakemodel.Failure]model.Class{
		fakemodel.Overflow: model.ClassOverflow, fakemodel.RateLimit: model.ClassRateLimit, fakemodel.Quota: model.ClassQuota,
		fakemodel.Auth: model.ClassAuth, fakemodel.Overloaded: model.ClassRateLimit, fakemodel.ServerError: model.ClassTransient,
	}
	forEachService(t, func(t *testing.T, s service) {
		for fail, class := range classes {
			t.Run(string(fail), func(t *testing.T) {
				client, _ := s.client(t, fakemodel.Reply{Fail: fail, RetryAfter: 7 * time.Second})
				_, _, err := exchange(t, client, ask("Go."))
				if wait := wantClass(t, err, class).RetryAfter; fail == fakemodel.RateLimit && wait != 7*time.Second {
					t.Errorf("RetryAfter = %v", wait)
				}
				client, _ = s.client(t, fakemodel.Reply{Text: "So far", Fail: fail, InBand: true})
				_, _, err = exchange(t, client, ask("Go."))
				wantClass(t, err, class)
			})
		}
	})
}

func TestProbeAndListNameWhatIsWrong(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		server, settings := s.start(t, nil)
		if err := open(t, s.preset, s.model, settings).Probe(t.Context(), uncounted); err != nil {
			t.Fatal(err, server.Refusals())
		}
		err := open(t, s.preset, s.model+"-typo", settings).Probe(t.Context(), uncounted)
		wantContains(t, wantClass(t, err, model.ClassInvalid).Message, s.preset, `no model "`+s.model+`-typo"`)

		// Each fake speaks one protocol, and the list is asked for in the preset's.
		if open(t, s.preset, "", settings).Target.API == open(t, s.preset, s.model, settings).Target.API {
			if ids, err := ListModels(t.Context(), s.preset, settings); err != nil || !slices.Equal(ids, []string{s.model}) {
				t.Errorf("ListModels = %q, %v", ids, err)
			}
		}

		settings.APIKey = "sk-wrong-key"
		err = open(t, s.preset, s.model, settings).Probe(t.Context(), uncounted)
		wantContains(t, wantClass(t, err, model.ClassAuth).Message, "providers."+s.preset+".api_key", "!sk-wrong-key")
	})
}

func TestProbeSendsTheHeadersOfAChat(t *testing.T) {
	s := service{"opencode-go", "glm-5.2", "opencode-go"}
	server, settings := s.start(t, nil)
	settings.Headers = map[string]string{"X-Team": "blue"}
	client := open(t, s.preset, s.model, settings)
	if _, _, err := exchange(t, client, ask("hi")); cmp.Or(err, client.Probe(t.Context(), uncounted)) != nil {
		t.Fatal(server.Refusals())
	}
	chat, probe := server.Requests()[0].Header, server.Requests()[1].Header
	if len(chat) != len(probe) || probe.Get("X-Team") != "blue" || chat.Get("X-Opencode-Session") != "s1" {
		t.Errorf("a chat sent %v, and the probe %v", chat, probe)
	}
}

func TestRefusedReasoningIsClassedAndCanBeLeftOut(t *testing.T) {
	const modelID = "claude-haiku-4-5"
	step := fakemodel.Reply{Reasoning: "Hm."}.Call("weather", nil)
	server := fakemodel.Start(fakemodel.Config{Profile: "anthropic", Models: []string{modelID}, BindThinking: true, Script: fakemodel.Steps(step)})
	defer server.Close()
	client := open(t, "anthropic", modelID, Settings{BaseURL: server.URL})
	request := ask("Weather?")
	request.Thinking = model.ThinkingLow
	reply, _, err := exchange(t, client, request)
	if err != nil {
		t.Fatal(err)
	}
	request.Messages = []*model.Message{user(model.TextPart("An edited past.")), &reply.Message, results(model.Result{Text: "40 C"})}
	_, _, err = exchange(t, client, request)
	wantClass(t, err, model.ClassReasoning)

	request.NoReasoning = true
	if _, _, err = exchange(t, client, request); err != nil || server.Requests()[2].Thinking != "" {
		t.Errorf("without reasoning: %v, in answer to %s", err, server.Requests()[2].Body)
	}
}

func uncounted(model.Model, model.Usage) {}
