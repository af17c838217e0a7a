//go:build linux

package mcp

import (
	"bufio"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/mcp"
)

func TestServerStartsOnlyWhenNeededAndItsResultsReachTheModel(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain")+"description = \"The user's\\n notes\"\n"+local("off", "plain")+"disabled = true")
	r.api.Ask(r.session, "hello")
	contains(t, "the first request", string(r.lastRequest().Body), `notes: The user's notes`)
	lacks(t, "the first request", string(r.lastRequest().Body), "mcp__", "off:")
	contains(t, "the list", r.run(0, "mcp", "list"), "not started", "switched off")
	equal(t, "programs started", r.noted(), "")

	equal(t, "a direct call", r.call("mcp__notes__echo", object{"text": "你好"}), "re: 你好")
	contains(t, "the tools", fmt.Sprint(r.lastRequest().Tools), "mcp__notes__echo", "mcp__notes__whoami")
	const script = `return (await Promise.all(["a", "b"].map((text) => tools.mcp__notes__echo({text})))).join()`
	equal(t, "from a script", r.call("codemode", object{"code": script}), "re: a,re: b")
	contains(t, "a call with no text", r.call("mcp__notes__echo", nil), "bad arguments", "text is missing")
	contains(t, "a mixed result", r.call("mcp__notes__mixed", nil), "Mild.", "note://week", "Sun all day.", `{"degrees":21}`, "Audio was left out")
	equal(t, "its image", slices.ContainsFunc(r.lastRequest().Messages, func(m fakemodel.Message) bool { return len(m.Images) == 1 }), true)
	contains(t, "a refusal", r.call("mcp__notes__refuse", nil), "No such city")
	contains(t, "its receipt", r.api.Do("GET /api/sessions/"+r.session+"/transcript?limit=1", nil).Body, `"failed"`)
	contains(t, "a switched-off tool", r.call("mcp__off__echo", nil), "there is no tool")

	r.call("mcp__notes__grow", nil)
	harness.Eventually(t, "the new tool works", func() bool { return r.call("mcp__notes__grown", nil) == "new" })
	equal(t, "programs started", r.noted(), "started plain\n")
	equal(t, "the state", r.status("notes").State, mcp.Ready)
}

func TestResourcesAndPromptsServeTheModelAndTheUser(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain"))
	contains(t, "loading", r.call("load_tools", object{"group": "notes"}), "mcp__notes__resources", "mcp__notes__prompts")
	contains(t, "the resources", r.call("mcp__notes__resources", nil), "note://week (Week)")
	contains(t, "a resource", r.call("mcp__notes__resources", object{"uri": "note://week"}), "Rain on Friday.")
	contains(t, "a missing one", r.call("mcp__notes__resources", object{"uri": "note://year"}), "notes failed", "not found")
	contains(t, "the prompts", r.call("mcp__notes__prompts", nil), "plan city=… [wish=…]")
	contains(t, "a prompt", r.call("mcp__notes__prompts", object{"name": "plan", "arguments": object{"city": "Oslo"}}), "Plan a day in <Oslo>")

	contains(t, "/mcp", r.slash("/mcp").Body, "notes  ready")
	contains(t, "/mcp notes", r.slash("/mcp notes").Body, "mcp__notes__echo", "note://week", "plan city=")
	contains(t, "a prompt with no city", r.slash("/mcp notes plan").Body, "Write it as: /mcp notes plan city=")
	equal(t, "an unknown prompt", r.slash("/mcp notes dream").Status, http.StatusNotFound)
	const line = `/mcp notes plan "New York" what's open late`
	outcome := harness.Call[command.Outcome](r.api, "POST /api/sessions/"+r.session+"/commands", object{"line": line})
	r.api.Await(outcome.RunID)
	contains(t, "what the model was sent", r.lastRequest().LastUser(), "Plan a day in <New York> with <what's open late>.")

	r.session = harness.Call[journal.Session](r.api, "POST /api/rooms", object{"members": []string{"keel"}}).ID
	r.api.Await(harness.Call[command.Outcome](r.api, "POST /api/sessions/"+r.session+"/commands", object{"line": "/mcp notes plan Lima"}).RunID)
	contains(t, "what a room's member was sent", r.lastRequest().LastUser(), "Plan a day in <Lima>")
}

func TestProgressShowsAndStopCancels(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain"))
	events, err := (&http.Client{Timeout: harness.Patience}).Do(r.api.Request("GET /api/sessions/"+r.session+"/events", nil))
	if err != nil {
		t.Fatal(err)
	}
	defer events.Body.Close()
	run := r.api.Send(r.session, "mcp__notes__wait {}")
	for lines := bufio.NewScanner(events.Body); !strings.Contains(lines.Text(), "1/4 sorting"); {
		if !lines.Scan() {
			t.Fatal("no progress was shown")
		}
	}
	r.api.Do("POST /api/runs/"+run+"/stop", nil)
	equal(t, "the run", r.api.Await(run).Status, journal.Stopped)
	r.await("cancelled")
	equal(t, "the state", r.status("notes").State, mcp.Ready)
}

func TestRulesAndSettingsNarrowTools(t *testing.T) {
	t.Parallel()
	r := start(t, "[permissions]\ndeny = [\"tool:mcp__notes__crash\"]\n"+local("notes", "plain")+"tools = [\"e*\", \"cr*\", \"whoami\"]\nskip_tools = [\"who*\"]")
	equal(t, "loading", r.call("load_tools", object{"group": "notes"}), "You can now call: mcp__notes__crash, mcp__notes__echo")
	contains(t, "a skipped tool", r.call("mcp__notes__whoami", nil), "there is no tool")
	contains(t, "a denied tool", r.call("mcp__notes__crash", nil), "tool:mcp__notes__crash")
	lacks(t, "what the server did", r.noted(), "crashing")
}

func TestOddToolsDisableNoOthers(t *testing.T) {
	t.Parallel()
	r := start(t, local("my.odd 服务", "odd")+local("huge", "huge"))
	problems := map[string]string{}
	for _, tool := range harness.Call[mcp.Inventory](r.api, "POST /api/mcp/servers/my.odd%20服务/inventory", nil).Tools {
		if tool.Problem != "" {
			problems[tool.Name] = tool.Problem
		} else {
			equal(t, tool.CalledAs, r.call(tool.CalledAs, nil), "I am "+tool.Name)
		}
	}
	const taken, shapeless = "its name is empty, or another tool has it", "its schema does not describe an object"
	equal(t, "the tools left out", problems, map[string]string{"": taken, "twice": taken, "scalar": shapeless, "prose": shapeless, "vast": "its schema is over 32 KB"})
	equal(t, "one of 500", r.call("mcp__huge__t099", nil), "I am t099")
	contains(t, "the list", r.run(0, "mcp", "list", "huge"), "t499  a server may offer 100 tools")
}

func TestNoProfileRefusesOddTools(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	config := "titles = false\n" + strings.NewReplacer("PROGRAM", self(), "DIR", k.User).Replace(local("odd", "odd")+local("huge", "huge")+local("more", "huge"))
	load := func(group string) object { return object{"group": group} }
	script := fakemodel.Steps(fakemodel.Call("load_tools", load("odd")).Call("load_tools", load("huge")).Call("load_tools", load("more")), fakemodel.Say("Loaded."))
	fakes := map[string]*fakemodel.Server{}
	for _, profile := range fakemodel.Profiles() {
		fakes[profile] = harness.Fake(t, fakemodel.Config{Profile: profile, Script: script})
		config += harness.Provider(profile, fakes[profile])
		if api, ok := map[string]string{"openai": "openai", "openai-responses": "openai-responses"}[profile]; ok {
			config += fmt.Sprintf("preset = \"openai\"\napi = %q\n", api)
		}
	}
	k.WriteConfig(config)
	api := k.Serve()
	for profile, fake := range fakes {
		run := api.Await(api.Post(api.Session(), object{"text": "load", "model": profile + "/m"}))
		if equal(t, profile, run.Answer+run.Error, "Loaded."); run.Error == "" {
			contains(t, profile, fmt.Sprint(fake.Requests()[1].Tools), "mcp__odd__either", "mcp__odd__files_read", "mcp__odd__referred", "mcp__huge__t040", "mcp__more__t040", "bash")
			lacks(t, profile, string(fake.Requests()[1].Body), "#/$defs/Missing", `"required":true`)
		}
	}
}

func TestUndoCoversWhatAServersToolChangedInAProject(t *testing.T) {
	t.Parallel()
	r := start(t, "")
	r.dir = r.keel.Dir
	r.configure(local("notes", "plain"))
	harness.Call[object](r.api, "POST /api/projects", object{"path": r.dir})
	r.session = r.api.Session()
	r.call("mcp__notes__crash", nil)
	equal(t, "what it wrote", r.noted(), "started plain\ncrashing\n")
	contains(t, "/undo", r.slash("/undo").Body, "turn 1: notes")
	equal(t, "once undone", r.noted(), "started plain\n")
}
