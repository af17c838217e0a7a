//go:build linux

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/agent"
	"keel/internal/config"
	"keel/internal/config/configapi"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/permission"
)

func sessionWith(k *harness.Keel, s *harness.Server, name string) string {
	return harness.Call[journal.Session](s, "POST /api/sessions", object{"agent": name, "dir": k.Dir}).ID
}

// systemOf sends a message, and returns the system prompt that went with it.
func systemOf(t *testing.T, k *harness.Keel, s *harness.Server, session string) string {
	t.Helper()
	ends(t, s.Ask(session, "hi"), journal.Completed, "re: hi")
	return last(k.Model.Requests()).System
}

func holdsNone(t *testing.T, what, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("%s holds %q:\n%.2000s", what, text, got)
		}
	}
}

func succeeds(t *testing.T, k *harness.Keel, args ...string) harness.Exit {
	t.Helper()
	exit := k.Run(args...)
	if exit.Code != 0 {
		t.Fatalf("keel %q: %+v", args, exit)
	}
	return exit
}

func TestAnAgentHasItsOwnModelToolsAndRules(t *testing.T) {
	t.Parallel()
	k, s, plain := serve(t, obedient)
	other := harness.Fake(t, fakemodel.Config{Script: obedient})
	k.Configure(`permissions.deny = ["read:global"]
agents.mute = {tools = []}
agents.narrow = {model = "other/m", tools = ["read", "raed"], permissions = {mode = "ask", allow = ["read:global"], deny = ["read:own"]}}
` + harness.Provider("other", other))
	k.Write("global", "first text")
	k.Write("own", "second text")
	narrow := sessionWith(k, s, "narrow")
	equal(t, "its mode", modeOf(s, narrow), permission.Ask)
	for _, denied := range []string{"global", "own"} {
		contains(t, "reading "+denied, s.Ask(narrow, reading(denied)).Answer, "denies")
	}
	equal(t, "the tools that its model got", last(other.Requests()).Tools, []string{"read"})
	contains(t, "a call of another tool", s.Ask(narrow, writing("new", "x")).Answer, `no tool named "write"`)
	contains(t, "what the default agent got", s.Ask(plain, reading("own")).Answer, "second text")
	systemOf(t, k, s, sessionWith(k, s, "mute"))
	equal(t, "the tools of an agent with none", len(last(k.Model.Requests()).Tools), 0)
	contains(t, "the doctor", k.Run("doctor").Stdout, `lists the tool "raed"`)
}

func TestASessionOfARemovedAgentGainsNothing(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	k.Configure("agents.gone.permissions.mode = \"ask\"\n")
	session := sessionWith(k, s, "gone")
	approval := waiting(t, s, s.Send(session, writing("new", "x")))
	succeeds(t, k, "agent", "remove", "gone")
	run := decide(s, approval, "once")
	ends(t, run, journal.Failed, "")
	contains(t, "the cause", run.Error, "keel agent add gone")
	equal(t, "the file", k.Read("new"), "")
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "hi"}), http.StatusConflict, "has been removed")
	systemOf(t, k, s, slash(s, session, "/agent keel").Session)
	succeeds(t, k, "agent", "add", "gone")
	systemOf(t, k, s, session)
}

func TestAgentsFromTheCommandLine(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	piping := func(input string, args ...string) harness.Exit {
		cmd := k.Command(args...)
		cmd.Stdin = strings.NewReader(input)
		return harness.Start(t, cmd)()
	}
	for _, template := range agent.Templates() {
		succeeds(t, k, "agent", "add", template.ID, "--template", template.ID)
		contains(t, "the preview", succeeds(t, k, "agent", "prompt", template.ID).Stdout, strings.TrimSpace(template.Persona))
	}
	holdsNone(t, "the doctor", succeeds(t, k, "doctor").Stdout, "! agent")
	for _, name := range []string{"../up", "Upper", ".hidden", "a b"} {
		equal(t, "adding "+name, k.Run("agent", "add", name, "--template", "coder").Code, 2)
	}
	contains(t, "adding twice", k.Run("agent", "add", "coder").Stderr, "already")
	succeeds(t, k, "agent", "edit", "coder", "--name", "Ada", "--tools=", "--description=")
	equal(t, "piping a persona", piping("Speak in verse.", "agent", "edit", "coder").Code, 0)
	shown := succeeds(t, k, "agent", "show", "coder").Stdout
	contains(t, "the agent", shown, `name = "Ada"`, "tools = []", "Speak in verse.")
	holdsNone(t, "the agent", shown, "description")
	contains(t, "the list", succeeds(t, k, "agent", "list").Stdout, "Ada", "keel")

	chat := piping("one\n/new\ntwo\n/agent writer\nthree\n/agent\n", "chat", "--agent", "coder")
	contains(t, "the chat", chat.Stdout, "re: three", "* writer")
	for _, r := range k.Model.Requests() {
		if want, ok := map[string]string{"one": "Your name is Ada.\nSpeak in verse.", "two": "Ada", "three": "You are a writer"}[words(r)]; ok {
			contains(t, "the prompt of "+words(r), r.System, want)
		}
	}
	succeeds(t, k, "ask", "--agent", "coder", "--continue", "four")
	contains(t, "the session that went on", said(last(k.Model.Requests())), "two", "four")
	contains(t, "an unknown agent", k.Run("ask", "--agent", "nobody", "hi").Stderr, "There is no agent")

	succeeds(t, k, "agent", "remove", "coder")
	contains(t, "a template over a persona", k.Run("agent", "add", "coder", "--template", "coder").Stderr, "is there already")
}

func TestAgentsThroughTheAPI(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, echo)
	full := object{"id": "bold", "persona": "Be bold.", "permissions": object{"mode": "full"}}
	refused(t, s.Do("POST /api/agents", full), http.StatusUnprocessableEntity, "confirm_full")
	full["confirm_full"] = true
	harness.Call[object](s, "POST /api/agents", full)
	changed := harness.Call[agent.Profile](s, "PATCH /api/agents/bold", object{"skills": []string{}, "permissions": nil})
	equal(t, "the agent", changed, agent.Profile{ID: "bold", Agent: config.Agent{Skills: []string{}}})
	refused(t, s.Do("PATCH /api/agents/bold", object{"avatar": "../../secrets.png"}), http.StatusUnprocessableEntity, "avatar")
	refused(t, s.Do("PUT /api/agents/bold/files/other.md", object{"text": "x"}), http.StatusUnprocessableEntity)
	refused(t, s.Do("PUT /api/agents/nobody/files/USER.md", object{"text": "x"}), http.StatusNotFound)

	const image = "GIF89a and so on"
	refused(t, s.Do("PUT /api/agents/bold/avatar", []byte("<svg/>")), http.StatusUnprocessableEntity, "PNG")
	s.Do("PUT /api/agents/bold/avatar", []byte(image))
	avatar := s.Do("GET /api/agents/bold/avatar", nil)
	equal(t, "the avatar", avatar.Header.Get("Content-Type")+" "+avatar.Body, "image/gif "+image)

	s.Do("PUT /api/user", object{"text": "Lives in Oslo."})
	s.Do("PUT /api/agents/bold/files/USER.md", object{"text": "Likes risk."})
	contains(t, "the file", s.Do("GET /api/agents/bold/files/USER.md", nil).Body, "Likes risk.")
	contains(t, "the models", s.Do("GET /v1/models", nil).Body, `"bold"`, `"keel"`)
	complete := func(model string) harness.Response {
		request := s.Request("POST /v1/chat/completions", object{"model": model, "messages": []object{{"role": "user", "content": "hi"}}})
		request.Header.Set("X-Keel-Session", "one")
		response, _ := harness.Try(request)
		return response
	}
	equal(t, "a completion", complete("bold").Status, http.StatusOK)
	contains(t, "its prompt", k.Model.Requests()[0].System, "Be bold.", "Lives in Oslo.", "Likes risk.")
	refused(t, complete("keel"), http.StatusConflict, "keeps its agent")
}

func TestInstructionFilesApplyToTheNextRequest(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	persona := filepath.Join(k.Home, "agents/keel/PERSONA.md")
	k.Write(k.Home+"/secrets.toml", "KEY = \"a-real-secret\"\n")
	k.Write("CLAUDE.md", "\xff\xfeO\x00n\x00e\x00\r\x00\n\x00T\x00w\x00o\x00")
	contains(t, "the prompt", systemOf(t, k, s, session), "One\nTwo")
	for _, word := range []string{"red", "tan", "sky"} { // Each has the same size.
		k.Write("AGENTS.md", "\xef\xbb\xbfUse "+word+" and a-real-secret.")
		k.Write(persona, "Wear "+word+".")
		system := systemOf(t, k, s, session)
		contains(t, "the prompt", system, "\nUse "+word+" and [secret:KEY].", "Wear "+word+".")
		holdsNone(t, "the prompt", system, "One\nTwo")
	}
	k.Write("AGENTS.md", strings.Repeat("长", 1<<20))
	system := systemOf(t, k, s, session)
	contains(t, "the prompt", system, "长\n[AGENTS.md is cut here")
	equal(t, "whether it is bounded", len(system) < 40<<10, true)

	k.Write(persona, "\xc4\xe3\xba\xc3")
	run := s.Ask(session, "hi")
	ends(t, run, journal.Failed, "")
	contains(t, "the cause", run.Error, persona, "UTF-8")
	contains(t, "the doctor", k.Run("doctor").Stdout, "✗ agent")
}

func TestADirectorysInstructionsLeadNowhereElse(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	path := filepath.Join(k.Dir, "AGENTS.md")
	for _, name := range []string{".env", "closed.md", "CLAUDE.md", k.User + "/notes.md"} {
		k.Write(name, "private words")
	}
	k.Configure("agents.keel.permissions.deny = [\"read:closed.md\"]\n")
	link := func(target string) func() error { return func() error { return os.Symlink(target, path) } }
	for what, spoil := range map[string]func() error{
		"a link to keys": link(".env"), "a link outside": link(k.User + "/notes.md"), "a denied file": link("closed.md"), "a dead link": link("gone.md"),
		"a pipe":   func() error { return syscall.Mkfifo(path, 0o600) },
		"a folder": func() error { return os.Mkdir(path, 0o700) },
	} {
		equal(t, what, spoil(), nil)
		system := systemOf(t, k, s, session)
		contains(t, "the prompt with "+what, system, "AGENTS.md could not be loaded")
		holdsNone(t, "the prompt with "+what, system, "private words")
		contains(t, "the preview with "+what, k.Run("agent", "prompt").Stderr, "is left out of the prompt")
		equal(t, what, os.Remove(path), nil)
	}
	equal(t, "linking", link("CLAUDE.md")(), nil)
	contains(t, "the prompt", systemOf(t, k, s, session), "private words")
}

func TestPrimersAreOrderedSwitchedAndPreviewed(t *testing.T) {
	t.Parallel()
	k, s, plain := serve(t, echo)
	k.Configure(`[primer]
sections = [{name = "b", order = 2, text = "Second."}, {name = "a", order = 1, text = "First."}, {name = "c", text = "Never.", enabled = false}]
history = [{user = "Ping?", assistant = "Pong."}, {user = "Off?", assistant = "Off.", enabled = false}]
[[agents.own.primer.sections]]
name = "a"
order = 3
text = "Mine."
`)
	system := systemOf(t, k, s, plain)
	contains(t, "the prompt", system, "First.\n\nSecond.")
	holdsNone(t, "the request", string(last(k.Model.Requests()).Body), "Never.", "Off?")
	equal(t, "the example", last(k.Model.Requests()).Messages[1].Text, "Pong.")

	own := sessionWith(k, s, "own")
	system = systemOf(t, k, s, own)
	contains(t, "the agent's prompt", system, "Second.\n\nMine.")
	preview := harness.Call[agent.Preview](s, "GET /api/agents/own/prompt?dir="+k.Dir, nil)
	var sections, tools []string
	for _, section := range preview.Sections {
		sections = append(sections, section.Text)
	}
	for _, tool := range preview.Tools {
		tools = append(tools, tool.Name)
	}
	equal(t, "the previewed prompt", strings.Join(sections, "\n\n"), system)
	equal(t, "the previewed tools", slices.Sorted(slices.Values(tools)), slices.Sorted(slices.Values(last(k.Model.Requests()).Tools)))

	refused(t, s.Do("PUT /api/primer", object{"history": []object{{"user": "Half?", "assistant": " "}}}), http.StatusUnprocessableEntity, "example 1")
	s.Do("PUT /api/agents/own/primer", object{"history": []object{}, "sections": []object{{"name": "b", "enabled": false}}})
	contains(t, "the changed prompt", systemOf(t, k, s, own), "First.")
	holdsNone(t, "the changed request", string(last(k.Model.Requests()).Body), "Second.", "Mine.", "Ping?")
}

func TestAnEditOfTheConfigNeedsNoRestart(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, echo)
	primer := func(text string) string { return "primer.sections = [{name = \"a\", text = \"" + text + "\"}]\n" }
	for _, word := range []string{"Red.", "Tan.", "Sky."} {
		k.Configure(primer(word))
		contains(t, "the prompt", systemOf(t, k, s, session), word)
	}
	k.Configure("moddel = 1\n")
	const cause = `unknown key "moddel"`
	contains(t, "the last good prompt", systemOf(t, k, s, session), "Sky.")
	contains(t, "the API", harness.Call[configapi.Settings](s, "GET /api/config", nil).Error, cause)
	contains(t, "a command", succeeds(t, k, "session", "list").Stderr, cause, "last good")
	contains(t, "the doctor", k.Run("doctor").Stdout, cause)
	refused(t, s.Do("PATCH /api/config", object{"thinking": "low"}), http.StatusInternalServerError, cause)
	equal(t, "lines in the log", strings.Count(k.Read(k.Home+"/logs/keel.log"), "last good settings"), 1)

	k.Configure("language = \"zh\"\n")
	refused(t, s.Do("GET /api/agents/nobody", nil), http.StatusNotFound, "智能体")
	equal(t, "the error", harness.Call[object](s, "GET /api/config", nil)["error"], nil)
}

func TestTheConfigAPIKeepsKeysAndComments(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, _ := serve(t, echo)
	k.Configure("# Mine.\n[providers.old]\nbase_url = \"http://me:old-password@127.0.0.1:1/v1\"\napi_key = \"sk-old-key\" # Kept.\n")
	path := k.Home + "/config.toml"
	before := k.Read(path)
	holdsNone(t, "the settings", s.Do("GET /api/config", nil).Body+succeeds(t, k, "config", "get").Stdout, "sk-old-key", "old-password")
	harness.Call[object](s, "PATCH /api/config", harness.Call[object](s, "GET /api/config", nil)["config"])
	for cause, patch := range map[string]object{
		"did you mean":   {"budget": object{"stpes": 1}},
		"a whole number": {"budget": object{"steps": 1.5}},
		"confirm_full":   {"permissions": object{"mode": "full"}},
		"value itself":   {"providers": object{"openai": object{"api_key": config.Mask}}},
		"thinking":       {"thinking": "max", "providers": object{"old": object{"api_key": "sk-unsaved"}}},
	} {
		refused(t, s.Do("PATCH /api/config", patch), http.StatusUnprocessableEntity, cause)
	}
	equal(t, "the files", k.Read(path)+k.Read(k.Home+"/secrets.toml"), before)

	request := s.Request("PATCH /api/config", object{
		"providers": object{"old": object{"api_key": "sk-new-key", "context_window": 1000000}}, "permissions": object{"mode": "full"}, "confirm_full": true,
	})
	request.Header.Set("Content-Type", "application/merge-patch+json")
	response, _ := harness.Try(request)
	equal(t, response.Body, response.Status, http.StatusOK)
	contains(t, "the config", k.Read(path), "# Mine.", `api_key = "secret:providers.old.api_key" # Kept.`, "context_window = 1000000")
	contains(t, "the secrets", k.Read(k.Home+"/secrets.toml"), "sk-new-key")
	equal(t, "a new session's mode", modeOf(s, s.Session()), permission.Full)

	for key, value := range map[string]string{"budget.steps": "7", "agents.keel.name": "7", `agents."a.b".tools`: `["read"]`} {
		succeeds(t, k, "config", "set", key, value)
		equal(t, key, succeeds(t, k, "config", "get", key).Stdout, value+"\n")
		succeeds(t, k, "config", "unset", key)
		contains(t, key, k.Run("config", "get", key).Stderr, "is not set")
	}
}
