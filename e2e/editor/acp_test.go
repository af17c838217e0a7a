//go:build linux

package editor

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
)

type object = harness.Object

var plain sdk.ClientCapabilities

// obedient makes the call that a message spells as "tool {arguments}", and then says the result.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	line, _, _ := strings.Cut(r.LastUser(), "\n")
	tool, arguments, _ := strings.Cut(line, " ")
	switch {
	case line == "fail":
		return fakemodel.Reply{Fail: fakemodel.Auth}
	case !strings.HasPrefix(arguments, "{"):
		return fakemodel.Say("heard " + line)
	case r.Step() == 0:
		return fakemodel.Call(tool, json.RawMessage(arguments))
	}
	return fakemodel.Say(r.Results()[0].Text)
}

func TestATurnWithAnApproval(t *testing.T) {
	t.Parallel()
	edit := fakemodel.Call("edit", object{"path": "a.txt", "old": "two", "new": "2"})
	edit.Reasoning, edit.Text = "A digit is shorter.", "I will edit it."
	k := harness.New(t, fakemodel.Steps(fakemodel.Call("checklist", object{"items": []object{{"text": "Edit", "state": "doing"}}}), edit, fakemodel.Say("It is done now.")))
	k.Write("a.txt", "-- one\n"+harness.Key+"\ntwo")
	e := start(t, k, plain, "--mode", "ask")
	session := e.open(k.Dir)
	end := e.begin(session, "Shorten it")

	r := e.asked()
	diff := `{"newText":"-- one\n[secret`
	contains(t, encoded(r.RequestPermissionRequest), "edit needs your approval", diff, `]\n2","oldText":"-- one\n`, `]\ntwo","path":"`+k.Dir+`/a.txt"`, "allow_once", "allow_always", "reject_once")
	equal(t, strings.HasSuffix(k.Read("a.txt"), "two"), true)
	r.choice <- r.Options[0].OptionId
	equal(t, end(), "end_turn")
	equal(t, strings.HasSuffix(k.Read("a.txt"), "\n2"), true)
	equal(t, e.said(), "I will edit it.It is done now.")
	shown := []string{"agent_thought_chunk", `"kind":"edit"`, `"status":"completed"`, diff, `"locations":[{"line":3,"path":"` + k.Dir + `/a.txt"}]`, `"content":"Edit"`, string(r.ToolCall.ToolCallId)}
	contains(t, e.all(), shown...)

	e.open(k.Dir) // It stays empty.
	e.stdin.Close()
	equal(t, e.wait(), 0)
	equal(t, strings.Contains(e.stdout.String(), harness.Key), false)
	for line := range strings.Lines(e.stdout.String()) {
		equal(t, json.Valid([]byte(line)) && strings.HasPrefix(line, `{"jsonrpc"`), true)
	}

	e = start(t, k, plain)
	listed := must(e.ListSessions(e.context(), sdk.ListSessionsRequest{Cwd: &k.Dir})).Sessions
	if len(listed) != 1 || listed[0].SessionId != session {
		t.Fatalf("the sessions are %s", encoded(listed))
	}
	loaded := must(e.LoadSession(e.context(), sdk.LoadSessionRequest{SessionId: session, Cwd: k.Dir, McpServers: []sdk.McpServer{}}))
	equal(t, loaded.Modes.CurrentModeId, "ask")
	equal(t, e.said(), "I will edit it.It is done now.")
	contains(t, e.all(), append(shown, "user_message_chunk", "Shorten it")...)
}

func TestAnApprovalEndsInOtherWays(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	s := k.Serve()
	e := start(t, k, plain, "--mode", "ask")
	session := e.open(k.Dir)
	const writing = `write {"path": "f", "content": "x"}`

	end := e.begin(session, writing)
	e.asked().choice <- "deny"
	equal(t, end(), "end_turn")
	contains(t, e.all(), `"status":"failed"`, "Denied.")

	end = e.begin(session, writing)
	r := e.asked()
	equal(t, e.Cancel(e.context(), sdk.CancelNotification{SessionId: session}), nil)
	equal(t, end(), "cancelled")
	<-r.Done()
	equal(t, s.Turns(string(session))[1].Status, journal.Stopped)

	end = e.begin(session, writing)
	e.asked()
	e.stdin.Close()
	equal(t, e.wait(), 0)
	end()
	equal(t, k.Read("f"), "")

	e = start(t, k, plain)
	must(e.LoadSession(e.context(), sdk.LoadSessionRequest{SessionId: session, Cwd: k.Dir, McpServers: []sdk.McpServer{}}))
	r = e.asked()
	approval := harness.Call[store.Page[journal.Approval]](s, "GET /api/approvals", nil).Items[0]
	harness.Call[object](s, "POST /api/approvals/"+approval.ID, object{"decision": "once"})
	<-r.Done()
	e.gets("Wrote 1 bytes")

	end = e.begin(session, `write {"path": "g", "content": "x"}`)
	e.asked().choice <- "session"
	equal(t, end(), "end_turn")
	equal(t, e.begin(session, `write {"path": "g", "content": "unasked"}`)(), "end_turn")
	equal(t, k.Read("g"), "unasked")

	s.Ask(string(session), "from the web")
	e.gets(`"text":"from the web"`)
}

func TestQuestions(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	e := start(t, k, plain)
	session := e.open(k.Dir)
	end := e.begin(session, `ask_user {"question": "Which?", "options": ["red", "blue"]}`)
	r := e.asked()
	r.choice <- r.Options[1].OptionId
	equal(t, end(), "end_turn")
	equal(t, e.begin(session, `ask_user {"question": "What name?"}`)(), "end_turn")
	attached := sdk.ResourceBlock(sdk.EmbeddedResourceResource{BlobResourceContents: &sdk.BlobResourceContents{Uri: "file:///x/data.bin", Blob: "AAE="}})
	contains(t, e.begin(session, "this one", attached)(), "only text")
	equal(t, e.begin(session, "keel")(), "end_turn")
	contains(t, e.said(), "answered: blue", "What name?", "next message is the answer", "answered: keel")

	e = start(t, k, sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}}})
	equal(t, e.begin(e.open(k.Dir), `ask_user {"question": "Which?", "options": ["red", "blue"], "multiple": true}`)(), "end_turn")
	contains(t, e.said(), "red", "blue")
}

func TestWhatAPromptMayHold(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write("my file", "first\nsecond\n")
	k.Write("other", "UNASKED")
	k.Write("../outside", "OUTSIDE")
	var picture bytes.Buffer
	equal(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))), nil)
	e := start(t, k, plain)
	session := e.open(k.Dir, sdk.McpServer{Stdio: &sdk.McpServerStdio{Name: "theirs", Command: "/bin/false", Args: []string{}, Env: []sdk.EnvVariable{}}})
	equal(t, e.begin(session, "Look at",
		sdk.ResourceLinkBlock("my file", "file://"+k.Dir+"/my%20file#L2:2"), sdk.ResourceLinkBlock("outside", "file://"+k.User+"/outside"),
		sdk.ResourceBlock(sdk.EmbeddedResourceResource{TextResourceContents: &sdk.TextResourceContents{Uri: "file://" + k.Dir + "/draft", Text: "unsaved @other"}}),
		sdk.ResourceBlock(sdk.EmbeddedResourceResource{BlobResourceContents: &sdk.BlobResourceContents{Uri: "file:///x/data.bin", Blob: "AAE="}}),
		sdk.ImageBlock(base64.StdEncoding.EncodeToString(picture.Bytes()), "image/png"))(), "end_turn")
	request := k.Model.Requests()[0]
	contains(t, request.LastUser(), "second", "unsaved @other", "data.bin")
	for _, text := range []string{"first", "UNASKED", "OUTSIDE"} {
		equal(t, strings.Contains(request.LastUser(), text), false)
	}
	equal(t, len(request.Messages[len(request.Messages)-1].Images), 1)
	contains(t, e.said(), "leads outside")
	e.gets("does not use the editor's MCP servers")
	contains(t, e.begin(session, "Hear", sdk.AudioBlock("AAE=", "audio/wav"))(), "and nothing else")
}

func TestALinkKeepsItsNameAndItsLines(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write(`a "b"`, "first\nsecond\n")
	e := start(t, k, plain)
	equal(t, e.begin(e.open(k.Dir), "Say", sdk.ResourceLinkBlock("a", "file://"+k.Dir+"/a%20%22b%22#L1"), sdk.TextBlock("3 times"))(), "end_turn")
	sent := k.Model.Requests()[0].LastUser()
	contains(t, sent, "first", ":1-1 3 times")
	equal(t, strings.Contains(sent, "second"), false)
}

func TestSettingsAndCommands(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	e := start(t, k, plain)
	session := e.open(k.Dir)
	e.gets(`"name":"compact"`)
	e.gets(`"value":"fake/m"`)
	set := func(id sdk.SessionConfigId, value sdk.SessionConfigValueId) string {
		response, err := e.SetSessionConfigOption(e.context(), sdk.SetSessionConfigOptionRequest{ValueId: &sdk.SetSessionConfigOptionValueId{SessionId: session, ConfigId: id, Value: value}})
		return encoded(response) + encoded(err)
	}
	contains(t, set("model", "fake/m"), `"currentValue":"fake/m"`)
	contains(t, set("thought_level", "low"), `"currentValue":"low"`)
	contains(t, set("mode", "full"), "-32602")
	must(e.SetSessionMode(e.context(), sdk.SetSessionModeRequest{SessionId: session, ModeId: "read-only"}))
	e.begin(session, `write {"path": "f", "content": "x"}`)()
	contains(t, e.said(), "read-only")

	equal(t, e.begin(session, "/permission ask")(), "end_turn")
	e.gets(`"currentModeId":"ask"`)
	contains(t, e.begin(session, "/nope")(), "There is no command /nope")
	equal(t, e.begin(session, "/new")(), "end_turn")
	equal(t, e.begin(session, "afresh")(), "end_turn")
	contains(t, e.said(), "heard afresh")
	equal(t, len(k.Model.Requests()[2].Messages), 1)
	must(e.DeleteSession(e.context(), sdk.DeleteSessionRequest{SessionId: session}))
	equal(t, len(must(e.ListSessions(e.context(), sdk.ListSessionsRequest{})).Sessions), 1)
}

func TestACommandsRunInAnotherSessionShowsHoweverSoonItEnds(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Run("project", "add")
	e := start(t, k, plain)
	equal(t, e.begin(e.open(k.Dir), "/handbooks setup")(), "end_turn")
	contains(t, e.said(), "heard Set up")
	contains(t, e.all(), `"text":"Set up this project's handbooks."`)
}

func TestWorkInsideACallShows(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write("f", "text")
	e := start(t, k, plain)
	session := e.open(k.Dir)
	e.begin(session, `codemode {"code": "await tools.read({path: 'f'})"}`)()
	e.begin(session, `subagent {"task": "count"}`)()
	contains(t, e.all(), "read f: done", ": completed  count")

	end := e.begin(session, `bash {"command": "echo be''gun; sleep 600"}`)
	e.gets(`\nbegun\n`)
	equal(t, e.Cancel(e.context(), sdk.CancelNotification{SessionId: session}), nil)
	equal(t, end(), "cancelled")
}

func TestFailuresAndTheEditorsDeath(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "slowly") {
			return fakemodel.Reply{Text: "begun and finished", Hold: hold, HoldAfter: 1}
		}
		return obedient(r)
	})
	e := start(t, k, plain)
	must(io.WriteString(e.stdin, "not json\n[]\n{\"jsonrpc\":\"2.0\",\"id\":\"x\",\"method\":\"session/prompt\",\"params\":7}\n"))
	_, err := e.NewSession(e.context(), sdk.NewSessionRequest{Cwd: k.Dir + "/absent", McpServers: []sdk.McpServer{}})
	contains(t, encoded(err), "absent")
	contains(t, e.begin("unknown", "hello")(), "not open in this editor")
	session := e.open(k.Dir)
	contains(t, e.begin(session, "fail")(), "-32603", "key")

	end := e.begin(session, "slowly")
	e.gets(`"text":"begun`)
	e.stdin.Close()
	close(hold)
	equal(t, e.wait(), 0)
	end()
	contains(t, e.stderr.String(), "not json")
	contains(t, k.Run("session", "export", string(session)).Stdout, "begun and finished")
}

func TestEveryKindOfChangeComesAsADiff(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write("a", "one\n")
	k.Write("gone", "old\n")
	harness.Call[object](k.Serve(), "POST /api/projects", object{"path": k.Dir})
	e := start(t, k, plain)
	session := e.open(k.Dir)
	e.begin(session, `write {"path": "written", "content": "new\n"}`)()
	e.begin(session, `codemode {"code": "await tools.write({path: 'scripted', content: 'js'})"}`)()
	e.begin(session, `bash {"command": "echo two >a; rm gone; mkdir d; echo sh >d/made"}`)()
	contains(t, e.all(),
		`{"newText":"new\n","path":"`+k.Dir+`/written"`,
		`{"newText":"js","path":"`+k.Dir+`/scripted"`,
		`{"newText":"two\n","oldText":"one\n","path":"`+k.Dir+`/a"`,
		`{"newText":"","oldText":"old\n","path":"`+k.Dir+`/gone"`,
		`{"newText":"sh\n","path":"`+k.Dir+`/d/made"`)
	equal(t, strings.Contains(e.all(), k.Dir+`/d"`), false)
}
