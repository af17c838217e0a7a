//go:build linux

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/transcript"
)

// A service is a preset, and the fake that imitates it.
type service struct{ preset, profile, model string }

func (s service) name() string { return s.preset + "/" + s.model }

var services = []service{
	{"anthropic", "anthropic", "claude-sonnet-4-5"},
	{"openai", "openai-responses", "gpt-5"},
	{"gemini", "gemini", "gemini-3-pro-preview"},
	{"deepseek", "deepseek", "deepseek-flash"},
	{"kimi", "kimi", "kimi-k2.5"},
	{"mistral", "mistral", "mistral-large-latest"},
	{"openrouter", "openrouter", "anthropic/claude-sonnet-4.5"},
}

func withServices(t *testing.T, script fakemodel.Script) (*harness.Keel, map[service]*fakemodel.Server) {
	t.Helper()
	k, fakes, config := harness.Bare(t), map[service]*fakemodel.Server{}, fmt.Sprintf("model = %q\ntitles = false\n", services[0].name())
	for _, s := range services {
		fakes[s] = harness.Fake(t, fakemodel.Config{Profile: s.profile, Models: []string{s.model}, Script: script})
		config += harness.Provider(s.preset, fakes[s])
	}
	k.WriteConfig(config)
	return k, fakes
}

func TestEachProtocolCarriesToolsImagesReasoningAndUsage(t *testing.T) {
	t.Parallel()
	k, fakes := withServices(t, func(r *fakemodel.Request) fakemodel.Reply {
		if len(r.Messages) > 1 {
			return fakemodel.Reply{Reasoning: "It is noise.", Text: "Noise."}
		}
		return fakemodel.Reply{Reasoning: "I should look."}.Call("read", object{"path": "a.png"})
	})
	k.Write("a.png", string(noise(32)))
	s := k.Serve()
	for _, service := range services[:4] {
		session := s.Session()
		events := follow(t, s, session, 0)
		ends(t, s.Await(s.Post(session, object{"text": "look", "model": service.name(), "thinking": "high"})), journal.Completed, "Noise.")
		events.until(ofDelta(journal.DeltaReasoning))
		events.until(ofDelta(journal.DeltaText))

		request, turn := last(fakes[service].Requests()), s.Turns(session)[0]
		equal(t, service.name()+" reasoning sent back", request.Messages[1].Reasoning != "" || service.preset == "gemini", true)
		equal(t, service.name()+" thinking", request.Thinking != "" && request.Thinking != "off", true)
		equal(t, service.name()+" images", len(last(request.Messages).Images), 1)
		equal(t, service.name()+" reasoning shown", texts(turn, transcript.StepReasoning), []string{"I should look.", "It is noise."})
		if turn.Model != service.name() || turn.Usage.Input <= request.Usage.Input || turn.Usage.Output == 0 || turn.Usage.CacheRead == 0 {
			t.Errorf("%s: the turn shows %s with %+v", service.name(), turn.Model, turn.Usage)
		}
	}
}

// guarantee: history-fits-provider
func TestAnyHistoryFitsEveryProvider(t *testing.T) {
	t.Parallel()
	think := fakemodel.Reply{Reasoning: "Hm.", Redacted: true}
	k, _ := withServices(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch text := r.LastUser(); {
		case r.Step() > 0:
		case strings.HasPrefix(text, "tools"):
			reply := think.Call("read", object{"path": "a.png"}).Call("no.such tool", nil).Call("bash", object{"command": `printf '\xff\0'`})
			if !strings.HasPrefix(r.Model, "gemini") { // It cannot send arguments that are not JSON.
				reply = reply.Call("glob", "{bad}")
			}
			return reply
		case strings.HasPrefix(text, "hang"):
			return think.Call("bash", object{"command": "echo x > begun; sleep 300"}).Call("glob", object{"pattern": "*"})
		case strings.HasPrefix(text, "fail"):
			return fakemodel.Reply{Fail: fakemodel.Quota}
		case strings.HasPrefix(text, "prose"):
			return say(`<tool_call>{"name":"bash"}</tool_call>`)
		case strings.HasPrefix(text, "mute"):
			return think
		}
		return fakemodel.Reply{Reasoning: "So.", Text: "ok"}
	})
	k.Write("a.png", string(noise(32)))
	s := k.Serve()
	session := s.Session()
	hang := func() string {
		k.Write("begun", "")
		run := s.Send(session, "hang")
		awaitBegun(t, k)
		s.Post(session, steer("a steer between a call and its result"))
		return run
	}
	for _, service := range append(services, services...) {
		harness.Call[object](s, "PATCH /api/sessions/"+session, object{"model": service.name(), "thinking": "medium"})
		ends(t, s.Ask(session, "tools"), journal.Completed, "ok")
		for _, text := range []string{"fail", "prose", "mute"} {
			s.Ask(session, text)
		}
		s.Do("POST /api/runs/"+hang()+"/stop", nil)
		run := hang()
		s.Kill()
		s = k.Serve()
		ends(t, s.Await(run), journal.Completed, "ok")
		equal(t, "model", last(s.Turns(session)).Model, service.name())
	}
}

// guarantee: history-fits-provider
func TestOneEntryThatIsRefusedDoesNotKillTheSession(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = fakemodel.Start(fakemodel.Config{Key: harness.Key, Window: 4000, TextOnly: true, Script: func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "write" {
			return call("write", object{"path": "long", "content": strings.Repeat("long ", 10_000)})
		}
		return echo(r)
	}})
	t.Cleanup(k.Model.Close)
	sighted := harness.Fake(t, fakemodel.Config{Script: echo})
	k.Configure(harness.Provider("sighted", sighted))
	s := k.Serve()
	session := s.Session()
	image := harness.Call[model.Image](s, "POST /api/blobs", noise(8))

	ends(t, s.Ask(session, strings.Repeat("long ", 50_000)), journal.Failed, "")
	ends(t, s.Ask(session, "hello"), journal.Completed, "re: hello")

	ends(t, s.Await(s.Post(session, object{"text": "see", "images": []string{image.Hash}})), journal.Completed, "re: see")
	contains(t, "what the model is told", last(k.Model.Requests()).LastUser(), "image was left out")
	contains(t, "what the user is told", texts(last(s.Turns(session)), transcript.StepNote)[0], "refused an image")
	ends(t, s.Ask(session, "hello"), journal.Completed, "re: hello")
	s.Await(s.Post(session, object{"text": "look", "model": "sighted/m"}))
	equal(t, "images for another model", len(sighted.Requests()[0].Messages[4].Images), 1)
	equal(t, "refusals", len(k.Model.Refusals()), 3)
	equal(t, "what is stored", len(s.Turns(session)[0].Input.Text), 250_000)

	// Nor does a call of the model's own that is longer than its window.
	s.Ask(session, "write")
	equal(t, "the next run", s.Ask(session, "hello").Status, journal.Completed)
}

func TestAMistypedModelCostsTheHistoryNothing(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = fakemodel.Start(fakemodel.Config{Key: harness.Key, Script: echo})
	t.Cleanup(k.Model.Close)
	k.Configure("")
	s := k.Serve()
	session, image := s.Session(), harness.Call[model.Image](s, "POST /api/blobs", noise(8))
	for range 2 {
		ends(t, s.Await(s.Post(session, object{"text": "see", "images": []string{image.Hash}, "model": "fake/typo"})), journal.Failed, "")
	}
	s.Ask(session, "try again")
	equal(t, "images", len(last(k.Model.Requests()).Messages[0].Images), 1)
}

func TestAChangeOfModelAppliesToTheNextStep(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{
		Models: []string{"m", "spare", "chosen"},
		Script: inOrder(fakemodel.Reply{Fail: fakemodel.Quota}, fakemodel.Reply{Hold: hold}.Call("glob", object{"pattern": "*"}), say("ok")),
	})
	k.Configure(`fallback = ["fake/spare"]`)
	s := k.Serve()
	session := s.Session()
	run := s.Send(session, "go")
	k.AwaitRequests(2)
	s.Do("PATCH /api/sessions/"+session, object{"model": "fake/chosen"})
	close(hold)
	s.Await(run)
	equal(t, "the last model asked", last(k.Model.Requests()).Model, "chosen")
}

// guarantee: absent-stays-absent
func TestChoicesAreResolvedAtEachRequestInOneOrder(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{Models: []string{"m", "later", "project", "session", "request"}, Script: echo})
	k.Configure("")
	s := k.Serve()
	used := func(session string, message object) string {
		message["text"] = "hi"
		s.Await(s.Post(session, message))
		request := last(k.Model.Requests())
		return strings.TrimSpace(request.Model + " " + request.Thinking)
	}
	plain := s.Session()
	equal(t, "with no choice", used(plain, object{}), "m")
	equal(t, "the exit code of keel ask", k.Run("ask", "hi").Code, 0)
	for _, session := range harness.Call[struct{ Items []object }](s, "GET /api/sessions", nil).Items {
		equal(t, "what a session stores", []any{session["model"], session["thinking"]}, []any{nil, nil})
	}

	s.Stop()
	k.WriteConfig("model = \"fake/later\"\ntitles = false\nthinking = \"low\"\n" + harness.Provider("fake", k.Model))
	s = k.Serve()
	equal(t, "an old session after the default changed", used(plain, object{}), "later low")

	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir, "model": "fake/project"})
	session := harness.Call[object](s, "POST /api/sessions", object{"project_id": project["id"]})["id"].(string)
	equal(t, "the project's", used(session, object{}), "project low")
	s.Do("PATCH /api/sessions/"+session, object{"model": "fake/session", "thinking": "high"})
	equal(t, "the session's", used(session, object{}), "session high")
	equal(t, "the request's", used(session, object{"model": "fake/request"}), "request high")
	equal(t, "the request's, only once", used(session, object{"thinking": "medium"}), "session medium")
	s.Do("PATCH /api/sessions/"+session, object{"model": "", "thinking": ""})
	equal(t, "after a reset", used(session, object{}), "project low")
	refused(t, s.Do("PATCH /api/sessions/"+session, object{"model": "nobody/m"}), http.StatusUnprocessableEntity, "nobody")
}

// guarantee: probe-is-a-real-request
func TestAConnectionTestIsSentLikeAChat(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{Profile: "opencode-go", Models: []string{"glm-5.2"}, Script: echo})
	k.WriteConfig("titles = false\n" + harness.Provider("opencode-go", k.Model) + "headers = { X-Team = \"blue\" }\n")
	s := k.Serve()

	refused(t, s.Do("POST /api/sessions", object{"model": "half"}), http.StatusUnprocessableEntity, "provider/model")
	harness.Call[object](s, "POST /api/setup", object{"provider": "opencode-go", "model": "glm-5.2"})
	equal(t, "the doctor's exit code", k.Run("doctor").Code, 0)
	s.Ask(s.Session(), "hi")

	requests := k.Model.Requests()
	equal(t, "requests", len(requests), 3)
	for _, r := range requests {
		if r.Header.Get("X-Opencode-Session") == "" || !r.Stream || len(r.Tools) == 0 {
			t.Errorf("a request is unlike a chat: %v %s", r.Header, r.Body)
		}
		r.Header.Del("X-Opencode-Session")
		r.Header.Del("Content-Length")
	}
	equal(t, "setup's headers", requests[0].Header, requests[2].Header)
	equal(t, "the doctor's headers", requests[1].Header, requests[2].Header)
	equal(t, "the configured header", requests[0].Header.Get("X-Team"), "blue")
}

func TestSetupSavesOnlyWhatWorks(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	k.Model = fakemodel.Start(fakemodel.Config{Key: harness.Key, Script: echo})
	t.Cleanup(k.Model.Close)
	s := k.Serve()
	session, config := s.Session(), filepath.Join(k.Home, "config.toml")
	contains(t, "a run with no model", s.Ask(session, "hi").Error, "keel setup")

	choice := object{"provider": "office", "base_url": k.Model.URL, "api_key": "wrong", "model": "m"}
	refused(t, s.Do("POST /api/setup", choice), http.StatusForbidden, "key")
	equal(t, "the config", k.Read(config), "")

	choice["api_key"] = harness.Key
	equal(t, "the default", harness.Call[object](s, "POST /api/setup", choice)["model"], any("office/m"))
	ends(t, s.Ask(session, "hi"), journal.Completed, "re: hi")
	equal(t, "the key is in config.toml", strings.Contains(k.Read(config), harness.Key), false)
	s.Stop()
	ends(t, k.Serve().Ask(session, "again"), journal.Completed, "re: again")
}

func TestFailuresGiveOnePlainSentence(t *testing.T) {
	t.Parallel()
	fake := fakemodel.Start(fakemodel.Config{Key: harness.Key})
	t.Cleanup(fake.Close)
	// Nothing listens on a client's port, and no other test's server is given it.
	client, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(fake.URL, "http://"), "/v1"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	for name, c := range map[string]struct{ model, url, key, remedy string }{
		"a wrong key":      {"m", fake.URL, "sk-wrong", "api_key"},
		"an unknown model": {"mm", fake.URL, harness.Key, "mm"},
		"a dead endpoint":  {"m", "http://" + client.LocalAddr().String() + "/v1", harness.Key, "base_url"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := harness.Bare(t)
			k.WriteConfig(fmt.Sprintf("model = \"office/%s\"\n[providers.office]\nbase_url = %q\napi_key = %q\n", c.model, c.url, c.key))
			exit := k.Run("ask", "hi")
			equal(t, "exit code", exit.Code, 1)
			equal(t, "stdout", exit.Stdout, "")
			contains(t, "stderr", exit.Stderr, "office", c.remedy)
			exit.Stderr = strings.TrimPrefix(exit.Stderr, "Trying again with office/m…\n")
			if strings.Count(exit.Stderr, "\n") != 1 || strings.ContainsAny(exit.Stderr, "{}") || strings.Contains(exit.Stderr, c.key) {
				t.Errorf("stderr is not one plain sentence: %q", exit.Stderr)
			}
			doctor := k.Run("doctor")
			equal(t, "the doctor's exit code", doctor.Code, 1)
			contains(t, "the doctor", doctor.Stdout, "✓ store", "✗ model", c.remedy)
		})
	}
}

func TestFallbacksAreTriedInOrderAndKeptForTheRun(t *testing.T) {
	t.Parallel()
	k := harness.New(t, steps(fakemodel.Reply{Hold: make(chan struct{})}))
	broke := harness.Fake(t, fakemodel.Config{Script: steps(fakemodel.Reply{Fail: fakemodel.Quota})})
	spare := harness.Fake(t, fakemodel.Config{Script: steps(call("glob", object{"pattern": "*"}), say("ok"))})
	k.Configure("fallback = [\"broke/m\", \"spare/m\"]\n" + harness.Provider("broke", broke) + harness.Provider("spare", spare))
	k.WriteConfig(k.Read(filepath.Join(k.Home, "config.toml")) + "idle_timeout = 1\n")
	s := k.Serve()
	session := s.Session()

	ends(t, s.Ask(session, "go"), journal.Completed, "ok")
	equal(t, "requests", []int{len(k.Model.Requests()), len(broke.Requests()), len(spare.Requests())}, []int{5, 1, 2})
	turn := s.Turns(session)[0]
	equal(t, "model", turn.Model, "spare/m")
	contains(t, "notes", strings.Join(texts(turn, transcript.StepNote), "\n"), "idle_timeout", "broke")
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	var tunnels atomic.Int32
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = strings.Split(k.Model.URL, "/")[2] }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
		} else if w.WriteHeader(http.StatusForbidden); r.Host == "model.invalid:443" {
			tunnels.Add(1)
		}
	}))
	t.Cleanup(proxy.Close)
	k.Env = append(k.Env, "HTTPS_PROXY="+proxy.URL, "HTTP_PROXY="+proxy.URL)
	k.WriteConfig(fmt.Sprintf(`model = "secure/m"
fallback = ["plain/m"]
providers.secure.base_url = "https://model.invalid/v1"
providers.plain = { base_url = "http://model.invalid/v1", api_key = %q }`, harness.Key))

	equal(t, "the answer", k.Run("ask", "hi").Stdout, "re: hi\n")
	equal(t, "a tunnel was asked for", tunnels.Load() > 0, true)
}
