//go:build linux

package mcp

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/mcp"
)

func TestProgramGetsItsOwnKeysAndNoneOfKeels(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain")+`env = { MODE = "fast", NOTES_KEY = "literal-key-123", LOGIN_TOKEN = "Bearer ${env:MINE}" }`,
		"OPENAI_API_KEY=sk-not-for-servers", "MINE=from-the-environment")
	environment := r.call("mcp__notes__whoami", nil)
	contains(t, "its environment", environment, "MODE=fast", "PATH=", "NOTES_KEY=[secret:notes.NOTES_KEY]", "LOGIN_TOKEN=Bearer [secret:notes.LOGIN_TOKEN]")
	lacks(t, "its environment", environment, "OPENAI", "KEEL_", "MINE=")
	lacks(t, "the list", r.run(0, "mcp", "list", "--json"), "literal-key-123", "from-the-environment")
}

func TestCrashIsReportedNeverRepeatedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain"))
	contains(t, "the result", r.call("mcp__notes__crash", nil), "exited with code 7", "out of cheese", "not sent again")
	equal(t, "processes left", r.processes(), 0)
	status := r.status("notes")
	equal(t, "the state", status.State, mcp.Failed)
	contains(t, "its stderr", status.Stderr, "out of cheese")
	equal(t, "the next call", r.call("mcp__notes__echo", object{"text": "again"}), "re: again")
	equal(t, "what the server did", r.noted(), "started plain\ncrashing\nstarted plain\n")
}

func TestHungServersAreReportedAndLeaveNothing(t *testing.T) {
	t.Parallel()
	r := start(t, local("mute", "mute")+"timeout = 1\n"+local("notes", "plain")+"timeout = 3")
	contains(t, "loading", r.call("load_tools", object{"group": "mute"}), "mute failed", "did not answer within 1s of starting")
	equal(t, "processes left", r.processes(), 0)
	contains(t, "a slow call", r.call("mcp__notes__wait", nil), "did not answer within 3s")
	equal(t, "the state after it", r.status("notes").State, mcp.Ready)
	contains(t, "a call that hangs", r.call("mcp__notes__freeze", nil), "did not answer within 3s")
	contains(t, "the state after it", r.status("notes").Error, "stopped answering")
	equal(t, "processes left", r.processes(), 0)
}

func TestNoProcessOutlivesItsServerOrKeel(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig){
		"removed":   func(r *rig) { r.run(0, "mcp", "remove", "notes") },
		"shut down": func(r *rig) { r.api.Stop() },
		"killed while hung": func(r *rig) {
			r.api.Send(r.session, "mcp__notes__freeze {}")
			r.await("freezing")
			r.api.Kill()
			harness.Eventually(r, "nothing is left", func() bool { return r.processes() == 0 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, local("notes", "plain"))
			r.run(0, "mcp", "reconnect", "notes")
			equal(t, "the keeper, the server and its grandchild", r.processes(), 3)
			end(r)
			equal(t, "processes left", r.processes(), 0)
		})
	}
}

func TestToolsStayOnOfferWhileTheServerIsDown(t *testing.T) {
	t.Parallel()
	r := start(t, local("notes", "plain"))
	r.call("mcp__notes__echo", object{"text": "hi"})
	before, broken := r.lastRequest().Tools, filepath.Join(r.dir, "broken")
	r.keel.Write(broken, "")
	r.call("mcp__notes__crash", nil)
	equal(t, "the tools after a crash", r.lastRequest().Tools, before)

	r.api.Stop()
	r.api = r.keel.Serve()
	harness.Eventually(t, "Keel backs off", func() bool {
		return strings.Contains(r.call("mcp__notes__echo", object{"text": "hi"}), "It is tried again in")
	})
	equal(t, "the tools after Keel's restart", r.lastRequest().Tools, before)
	if err := os.Remove(broken); err != nil {
		t.Fatal(err)
	}
	contains(t, "a reconnect, which does not wait", r.slash("/mcp reconnect notes").Body, "notes is ready")
}

// guarantee: target-not-total
func TestEachOperationReportsItsOwnServer(t *testing.T) {
	t.Parallel()
	r := start(t, local("good", "plain")+"[mcp.vague]\n[mcp.keyless]\ncommand = [\"x\", \"env:UNSET\"]")
	r.run(0, "mcp", "add", "bad", "--dir", r.dir, "-e", "DB_PASSWORD=hunter2-hunter2", "--", self(), "serve", "broken")
	r.run(0, "mcp", "add", "absent", "--", "no-such-program")

	failure := r.run(1, "mcp", "reconnect", "bad")
	contains(t, "a failed reconnect", failure, "bad failed", "exited with code 3", "no database at [secret:")
	contains(t, "a missing program", r.run(1, "mcp", "reconnect", "absent"), "no-such-program", "not found")
	contains(t, "a table with no command", r.run(1, "mcp", "reconnect", "vague"), "either a command or a url")
	contains(t, "a missing variable", r.run(1, "mcp", "reconnect", "keyless"), "UNSET")
	contains(t, "a good reconnect among bad servers", r.run(0, "mcp", "reconnect", "good"), "good is ready")
	equal(t, "a bad one beside a good one", r.api.Do("POST /api/mcp/servers/bad/reconnect", nil).Status, http.StatusConflict)
	equal(t, "an unknown one", r.api.Do("POST /api/mcp/servers/nobody/reconnect", nil).Status, http.StatusNotFound)
	equal(t, "saving the bad one again", r.api.Do("PUT /api/mcp/servers/bad", r.status("bad").Settings).Status, http.StatusOK)
	contains(t, "the doctor", r.run(1, "doctor"), "good is ready", "bad failed")
	lacks(t, "the config and the log", r.saved("config.toml")+r.saved("logs/keel.log"), "hunter2")
}

func TestEditRestartsOnlyTheServerThatChanged(t *testing.T) {
	t.Parallel()
	r := start(t, local("kept", "plain")+local("edited", "plain"))
	kept := r.call("mcp__kept__whoami", nil)
	r.call("mcp__edited__whoami", nil)
	r.configure(local("kept", "plain") + local("edited", "plain") + `env = { MODE = "new" }`)
	r.run(0, "mcp", "list")
	harness.Eventually(t, "the old program has gone", func() bool { return r.processes() == 3 })
	contains(t, "the edited server", r.call("mcp__edited__whoami", nil), "MODE=new")
	equal(t, "the other", r.call("mcp__kept__whoami", nil), kept)
}

func TestOneShotCommandsNeedNoServer(t *testing.T) {
	t.Parallel()
	r := &rig{T: t, keel: harness.New(t, obedient)}
	r.dir = r.keel.Dir
	r.keel.Write("server.sh", "exec "+self()+" serve plain")
	r.run(0, "mcp", "add", "notes", "--", "sh", "server.sh")
	contains(t, "the answer", r.run(0, "ask", `mcp__notes__echo {"text":"hi"}`), "re: hi")
	equal(t, "processes left", r.processes(), 0)
}
