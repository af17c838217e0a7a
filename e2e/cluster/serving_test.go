//go:build linux

package cluster_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/store"
)

func TestAReplyThatStreamsOnOneNodeIsFollowedSteeredAndStoppedFromAnother(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	early := c.follow(b, "/api/sessions/"+session+"/events")
	run := a.Send(session, "hold")
	early("first")
	c.follow(b, "/api/events?session_id="+session)("first") // A page that opens midway gets the draft.
	c.equal("the run", status(b, run), "running")

	c.equal("the run that a steer joins", b.Post(session, object{"text": "in French", "mode": "steer"}), run)
	queued := b.Post(session, object{"id": "m", "text": "长" + strings.Repeat("文", 20_000) + "end"})
	c.equal("the next", status(b, queued), "queued")
	b.Do("POST /api/runs/"+run+"/stop", nil)
	c.equal("the run", b.Await(run).Status, journal.Stopped)
	c.contains("the next", b.Await(queued).Answer, "文end")
	early("文end")
	c.equal("the runs that the other node drove", metric(b, "keel_inputs_total"), 0.0)
	c.equal("a refusal from the owner", b.Do("POST /api/sessions/"+session+"/messages", object{"id": "m", "text": "another"}).Status, http.StatusConflict)
}

func TestAnyNodeAnswersChangesAndDeletes(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	run := a.Send(session, `call bash {"command": "echo approved", "host": true}`)
	c.equal("the run", b.Await(run).Status, journal.Waiting)
	approval := harness.Call[store.Page[journal.Approval]](b, "GET /api/approvals", nil).Items[0]
	harness.Call[object](b, "POST /api/approvals/"+approval.ID, object{"decision": "once"})
	c.contains("its answer", b.Await(run).Answer, "approved")

	wrote := b.Ask(session, `call write {"path": "made.txt", "content": "wombat"}`).ID
	c.equal("the file", b.Do("GET /api/sessions/"+session+"/file?path=made.txt", nil).Body, "wombat")
	harness.Call[object](b, "POST /api/runs/"+wrote+"/undo", object{})
	c.equal("the file, undone", c.keel.Read("made.txt"), "")
	c.contains("a subagent", b.Ask(session, `call subagent {"tasks": [{"task": "quokka"}]}`).Answer, "re: ", "quokka")
	harness.Call[object](b, "PATCH /api/sessions/"+session, object{"title": "Renamed"})
	fork := harness.Call[journal.Session](b, "POST /api/sessions/"+session+"/fork", object{})
	c.contains("a fork", b.Ask(fork.ID, "hello").Answer, "re: ")
	c.eventually("a search finds it", func() bool { return strings.Contains(b.Do("GET /api/search?q=quokka", nil).Body, "Renamed") })

	b.Do("DELETE /api/runs/"+wrote, nil)
	b.Do("DELETE /api/sessions/"+fork.ID, nil)
	c.equal("what is left of the turn", c.query(`SELECT body FROM events WHERE body LIKE '%wombat%'`), []string(nil))
	c.equal("the fork", a.Do("GET /api/sessions/"+fork.ID, nil).Status, http.StatusNotFound)
}

func TestSettingsSecretsAndMemoriesCrossNodes(t *testing.T) {
	c, a, b := pair(t)
	session := b.Session()
	sent := func() string {
		b.Ask(session, "what tea do I drink")
		requests := c.keel.Model.Requests()
		return string(requests[len(requests)-1].Body)
	}
	sent()
	a.Do("PUT /api/secrets/SHARED", object{"value": "a-secret-of-ours"})
	c.contains("the secret", b.Do("POST /api/secrets/SHARED/reveal", nil).Body, "a-secret-of-ours")
	c.equal("where it is plain", c.keel.Traces("a-secret-of-ours"), []string(nil))
	harness.Call[object](a, "PATCH /api/config", object{"primer": object{"sections": []object{{"name": "tone", "text": "Speak as a pirate."}}}})
	memory := harness.Call[object](a, "POST /api/memories", object{"text": "I drink oolong tea"})
	c.eventually("the other node knows both", func() bool {
		body := sent()
		return strings.Contains(body, "oolong") && strings.Contains(body, "pirate")
	})
	a.Do(fmt.Sprint("DELETE /api/memories/", memory["id"]), nil)
	c.eventually("it has forgotten", func() bool { return strings.Contains(sent(), "has since deleted") })
	if config := b.Do("GET /api/config", nil).Body; strings.Contains(config, "a-test-password") {
		t.Errorf("the settings show the database's password: %s", config)
	}
}

func TestASignInIsGoodOnEveryNode(t *testing.T) {
	c, a, b := pair(t)
	_, code, _ := strings.Cut(harness.Call[object](a, "POST /api/sign-in/links", nil)["url"].(string), "#")
	browse := func(node *harness.Server, route, body, cookie string) harness.Response {
		request := node.Request(route, []byte(body))
		request.Host, request.Header = "localhost:7420", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {cookie}, "Origin": {"http://localhost:7420"}}
		response, _ := harness.Try(request)
		return response
	}
	var cookie string
	c.eventually("the other node takes the link", func() bool {
		cookie, _, _ = strings.Cut(browse(b, "POST /sign-in", "code="+code, "").Header.Get("Set-Cookie"), ";")
		return cookie != ""
	})
	c.equal("the first node", browse(a, "GET /api/sessions", "", cookie).Status, http.StatusOK)
	c.equal("the link, again", browse(a, "POST /sign-in", "code="+code, "").Status, http.StatusUnauthorized)
	browse(a, "DELETE /api/sign-in", "", cookie)
	c.eventually("it is signed out of both", func() bool { return browse(b, "GET /api/sessions", "", cookie).Status == http.StatusUnauthorized })
}

func TestAMissedNotificationIsHealedFromTheJournal(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	until := c.follow(b, "/api/sessions/"+session+"/events")
	c.equal("the listeners that were cut off", len(c.query(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'keel listener'`)), 2)
	a.Ask(session, "unheard")
	until(`"ended"`)
	c.equal("the nodes that had to join again", strings.Count(c.keel.Read(c.keel.Home+"/nodes/b/logs/keel.log"), "lost the database"), 0)
}

func TestOneNodeAtATimeRunsAnApp(t *testing.T) {
	c, a, b := pair(t)
	call := func(node *harness.Server, tool string, arguments object) harness.Response {
		return node.Do("POST /api/apps/tally/tools/"+tool, arguments)
	}
	c.keel.Run("app", "new", "tally")
	c.equal("installing", c.keel.Run("app", "install", "--yes", "tally").Code, 0)
	call(a, "add", object{"text": "from a"})
	c.eventually("the other node has it", func() bool { return call(b, "add", object{"text": "from b"}).Status == http.StatusOK })
	c.contains("its data", call(b, "list", object{}).Body, "from a", "from b")

	harness.Call[object](b, "PATCH /api/apps/tally", object{"enabled": false})
	c.equal("a call while it is off", call(a, "list", object{}).Status, http.StatusConflict)
	harness.Call[object](b, "PATCH /api/apps/tally", object{"enabled": true})
	c.contains("its data", call(a, "list", object{}).Body, "from a")
	a.Kill()
	c.eventually("it runs on the node that is left", func() bool { return strings.Contains(call(b, "list", object{}).Body, "from b") })
}

func TestSchedulesRunWhicheverNodeIsAsked(t *testing.T) {
	c, a, b := pair(t)
	for _, node := range []*harness.Server{a, b} {
		id := harness.Call[object](node, "POST /api/automations", object{"name": "Job", "every": "1000w", "prompt": "report"})["id"]
		execution := harness.Call[object](node, fmt.Sprint("POST /api/automations/", id, "/run"), nil)["id"]
		c.eventually("it has run", func() bool {
			return harness.Call[object](node, fmt.Sprint("GET /api/executions/", execution), nil)["status"] == "completed"
		})
	}
	c.equal("the queues that had work", c.query(`SELECT DISTINCT queue FROM river_job WHERE queue IN ('automations', 'runs') ORDER BY 1`), []string{"automations", "runs"})
	c.eventually("reflection has been queued", func() bool {
		return len(c.query(`SELECT id FROM river_job WHERE queue = 'reflection' AND state = 'completed'`)) > 0
	})
}
