//go:build linux

package teams

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/team"
)

// guarantee: leader-can-control
func TestALeaderListsReadsMessagesAndInterrupts(t *testing.T) {
	w := start(t, obedient, "")
	w.Ask(w.leader, calling("spawn_worker", object{"name": "north"})+
		calling("message_worker", object{"worker": "north", "text": calling("bash", object{"command": "echo > begun; sleep 600"})})+
		calling("message_worker", object{"worker": "north", "text": "never begun"}))
	w.until("the command has begun", func() bool { return w.keel.Read("begun") != "" })
	north := w.worker("north").SessionID
	seq := func() int64 { return harness.Call[journal.Session](w.Server, "GET /api/sessions/"+north, nil).Seq }
	before := seq()
	w.holds(w.order("list_workers", object{}), `"north": working`)
	w.holds(w.order("read_worker_session", object{"worker": "north"}), "Turn 1, running", "bash echo > begun", "Turn 2, queued")
	w.equal("the worker's last event", seq(), before)
	w.holds(w.order("message_worker", object{"worker": "nobody", "text": "hello"}), "this project has north")
	w.holds(w.order("spawn_worker", object{"name": " NORTH "}), "already")

	w.holds(w.order("stop_worker", object{"worker": "north"}), "Stopped")
	for _, report := range w.awaitReports(2) {
		w.equal("the status of a report", report.Status, journal.Stopped)
	}
	w.order("message_worker", object{"worker": "north", "text": "afresh"})
	w.equal("the report after that", w.awaitReports(3)[2].Text, "re: afresh")
}

// guarantee: leader-can-control
func TestAWorkersApprovalReachesTheUserAndLightsTheTree(t *testing.T) {
	w := start(t, obedient, "")
	light := func() team.Light {
		return harness.Call[store.Page[team.ProjectBranch]](w.Server, "GET /api/teams", nil).Items[0].Light
	}
	w.equal("the light at first", light(), team.Idle)
	w.order("spawn_worker", object{"name": "north", "task": calling("bash", object{"command": "expr 40 + 2", "host": true})})
	wait := w.awaitWait()
	w.restart()
	w.equal("whose it is", wait.SessionID, w.worker("north").SessionID)
	w.equal("the light", light(), team.NeedsYou)
	w.holds(w.order("list_workers", object{}), "waiting for the user")
	harness.Call[object](w.Server, "POST /api/approvals/"+wait.ID, object{"decision": "once"})
	w.holds(w.awaitReports(1)[0].Text, "42")
	home := w.Do("GET /api/home", nil).Body
	w.holds(home, w.leader)
	w.lacks(home, wait.SessionID)
	w.equal("the light after the report", light(), team.Unread)
	w.answers(http.StatusNoContent, "POST /api/sessions/"+w.leader+"/seen", nil)
	w.equal("the light after a look", light(), team.Idle)
}

// guarantee: role-checked-per-call
func TestOnlyThePresentLeaderWritesCards(t *testing.T) {
	release := make(chan struct{})
	late := calling("create_card", object{"title": "late"})
	w := start(t, holding(late[:len(late)-1], release), "")
	w.Ask(w.leader, calling("create_card", object{"title": "own", "spec": "Mind the gap."})+calling("create_card", object{"title": "other"})+
		calling("spawn_worker", object{"name": "north", "card": "#1", "role": "digger"}))
	north := w.worker("north").SessionID
	fork := harness.Call[journal.Session](w.Server, "POST /api/sessions/"+w.leader+"/fork", object{}).ID
	for _, session := range []string{north, w.Session(), fork} {
		if slices.Contains(w.tell(session, "hello "+session).Tools, "create_card") {
			t.Errorf("the session %s is offered a leader's tools", session)
		}
		w.holds(w.Ask(session, calling("create_card", object{"title": "stray"})).Answer, "no tool named")
	}

	link := object{"url": "https://example.com/pull/7"}
	w.holds(w.Ask(north, calling("link_card", link)+calling("read_card", object{})).Answer, "1 links", "Mind the gap.")
	w.holds(w.Ask(north, calling("link_card", object{"card": 2, "url": link["url"]})).Answer, "only card #1 is yours")
	w.holds(w.order("close_card", object{"card": "1"}), "done")
	w.holds(w.Ask(north, calling("link_card", link)).Answer, "no card now")
	w.holds(w.order("spawn_worker", object{"name": "south", "card": 1}), "is closed")
	w.holds(w.order("assign_worker", object{"worker": "north", "card": 1}), "is closed")
	w.equal("the workers", len(w.team().Workers), 1)

	// The tools are still on offer when this call is made, and the caller no longer leads.
	run, old := w.Send(w.leader, late), w.leader
	w.heard(late[:len(late)-1])
	w.answers(http.StatusNoContent, "DELETE /api/projects/"+w.project, nil)
	w.register()
	close(release)
	w.holds(w.Await(run).Answer, "do not lead")
	w.equal("the board", w.board(""), []string{"#2 other active", "#1 own done"})
	w.equal("the former leader", w.team().Former[0].SessionID, old)
}

// guarantee: role-checked-per-call
func TestAWorkerHasNoMoreThanItsLeaderHasNow(t *testing.T) {
	w := start(t, obedient, "")
	w.Ask(w.leader, calling("create_card", object{"title": "own"})+calling("spawn_worker", object{"name": "north", "card": 1}))
	north := w.worker("north").SessionID
	write := func(name string) string {
		w.Ask(north, calling("write", object{"path": name, "content": "written"}))
		return w.keel.Read(name)
	}
	w.equal("a write in auto", write("a"), "written")
	harness.Call[object](w.Server, "POST /api/rules", object{"effect": "deny", "target": "write:b", "level": "session", "owner": w.leader})
	w.replace()
	w.equal("a write that the old leader was denied", write("b"), "")
	harness.Call[object](w.Server, "PATCH /api/sessions/"+w.leader, object{"mode": "read-only"})
	w.equal("a write under a read-only leader", write("c"), "")
	w.holds(w.Ask(north, calling("link_card", object{"url": "https://example.com"})).Answer, "read-only")
	w.holds(w.order("create_card", object{"title": "more"}), "read-only")
	w.holds(w.order("list_cards", object{}), "#1 (active", `worker "north"`)

	harness.Call[object](w.Server, "PATCH /api/sessions/"+w.leader, object{"trashed": true})
	if successor := w.team().Leader.SessionID; successor == w.leader || write("d") != "" {
		t.Errorf("trashing the leader gave %s, and the worker wrote %q", successor, w.keel.Read("d"))
	}
}

func TestLosingASessionLosesNoReport(t *testing.T) {
	w := start(t, obedient, "")
	for _, name := range []string{"deleted", "dismissed", "stopped", "trashed"} {
		w.order("spawn_worker", object{"name": name, "task": "hang"})
	}
	old := w.leader
	w.answers(http.StatusNoContent, "DELETE /api/sessions/"+old, nil)
	if w.leader = w.team().Leader.SessionID; w.leader == old {
		t.Fatal("the deleted leader has no successor")
	}
	w.answers(http.StatusNoContent, "DELETE /api/sessions/"+w.worker("deleted").SessionID, nil)
	w.answers(http.StatusNoContent, w.its("DELETE /workers/dismissed"), nil)
	w.answers(http.StatusNoContent, w.its("POST /workers/stopped/stop"), nil)
	w.answers(http.StatusOK, "PATCH /api/sessions/"+w.worker("trashed").SessionID, object{"trashed": true})
	w.equal("the reports", gist(w.awaitReports(4)), []string{"deleted stopped", "dismissed stopped", "stopped stopped", "trashed stopped"})
	w.equal("the workers", len(w.team().Workers), 1)
}

func TestALeaderHasItsToolsWhateverItsAgentLists(t *testing.T) {
	w := start(t, obedient, "[agents.reader]\ntools = [\"read\"]")
	w.answers(http.StatusNotFound, w.its("POST /leader"), object{"agent": "nobody"}, "no agent")
	w.leader = harness.Call[team.Team](w.Server, w.its("POST /leader"), object{"agent": "reader"}).Leader.SessionID
	w.order("spawn_worker", object{"name": "north", "task": "look"})
	w.equal("the worker's tools", slices.Sorted(slices.Values(w.heard("look").Tools)), []string{"link_card", "read", "read_card"})
}

// guarantee: role-checked-per-call
func TestAWorkerLeavesForLaterNoMoreThanItsLeaderMayDo(t *testing.T) {
	w := start(t, obedient, "")
	w.order("spawn_worker", object{"name": "north"})
	harness.Call[object](w.Server, "POST /api/rules", object{"effect": "deny", "target": "net:example.com", "level": "session", "owner": w.leader})
	w.Ask(w.worker("north").SessionID, calling("schedule", object{"name": "Later", "at": "+1h", "prompt": "Fetch it."}))
	w.holds(w.Do("GET /api/automations", nil).Body, `"denials":["net:example.com"]`)
}

// guarantee: role-checked-per-call
func TestWorkersAndTheirLeaderShareOneAgent(t *testing.T) {
	w := start(t, obedient, "[agents.reader]\ntools = [\"read\"]")
	w.order("spawn_worker", object{"name": "north"})
	w.answers(http.StatusConflict, w.its("POST /leader"), object{"agent": "reader"}, "Dismiss them first")
	w.equal("the leader", w.team().Leader.SessionID, w.leader)

	w.answers(http.StatusNoContent, w.its("DELETE /workers/north"), nil)
	w.leader = harness.Call[team.Team](w.Server, w.its("POST /leader"), object{"agent": "reader"}).Leader.SessionID
	w.order("spawn_worker", object{"name": "south"})
	w.answers(http.StatusNoContent, "DELETE /api/sessions/"+w.leader, nil)
	w.equal("the agent after a deleted leader", w.team().Leader.Agent, w.worker("south").Agent)

	w.answers(http.StatusNoContent, "DELETE /api/agents/reader", nil)
	w.replace()
	w.equal("the workers of a removed agent", len(w.team().Workers), 0)
}

// guarantee: role-checked-per-call
func TestForgettingAProjectStopsItsWorkers(t *testing.T) {
	w := start(t, obedient, "")
	w.order("spawn_worker", object{"name": "north", "task": "hang"})
	north := w.worker("north").SessionID
	w.answers(http.StatusNoContent, "DELETE /api/projects/"+w.project, nil)
	w.equal("the errand", w.Await(north+"-1").Status, journal.Stopped)
	w.register()
	w.equal("the reports", gist(w.awaitReports(1)), []string{"north stopped"})
	w.equal("the workers", len(w.team().Workers), 0)
}

func TestARefusedCallClaimsNoSuccess(t *testing.T) {
	w := start(t, obedient, "")
	w.Ask(w.leader, calling("create_card", object{"title": "own"})+calling("spawn_worker", object{"name": "@@ north", "card": 1}))
	w.lacks(w.order("create_card", object{"title": " "}), "Created")
	w.lacks(w.order("update_card", object{"card": 1, "revision": 7, "title": "stale"}), "Updated")
	w.lacks(w.order("close_card", object{"card": 2}), "Closed")
	w.lacks(w.order("spawn_worker", object{"name": "north"}), "Added")
	w.lacks(w.order("spawn_worker", object{"name": ".."}), "Added")
	w.lacks(w.order("assign_worker", object{"worker": "north", "card": 2}), "is on card")
	w.lacks(w.Ask(w.worker("north").SessionID, calling("link_card", object{"url": "ftp://example.com"})).Answer, "has 0 links")
}

func TestADigestOfManyLinesKeepsItsBound(t *testing.T) {
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "count") {
			return fakemodel.Say(strings.Repeat("1\n", 8000))
		}
		return obedient(r)
	}, "")
	w.order("spawn_worker", object{"name": "north"})
	w.Ask(w.worker("north").SessionID, "count")
	if digest := w.order("read_worker_session", object{"worker": "north"}); len(digest) > 13<<10 || !strings.Contains(digest, "> 1\n") {
		t.Errorf("the digest has %d bytes: %.300s", len(digest), digest)
	}
}
