//go:build linux

package cluster_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/store/pgtest"
)

// sleepers counts the commands that are asleep in the cluster's workspace.
func (c *cluster) sleepers() (n int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if dir, _ := os.Readlink(process + "/cwd"); dir == c.keel.Dir && c.keel.Read(process+"/comm") == "sleep\n" {
			n++
		}
	}
	return n
}

func (c *cluster) beginEffect(node *harness.Server) (session, run string) {
	session = node.Session()
	run = node.Send(session, bash("echo x >> effects; sleep 600"))
	c.eventually("the command has begun", func() bool { return c.sleepers() == 1 })
	return session, run
}

// guarantee: one-run-across-nodes
func TestAKilledNodesRunIsFinishedByAnother(t *testing.T) {
	c, a, b := pair(t)
	session, run := c.beginEffect(a)
	queued := b.Send(session, "next")
	a.Kill()
	c.contains("the call", b.Await(run).Answer, "unknown")
	c.contains("the next run", b.Await(queued).Answer, "re: ")
	c.equal("the effects", c.keel.Read("effects"), "x\n")
}

// guarantee: one-run-across-nodes
func TestAPausedNodeThatWakesWritesNothingAndKillsItsCommands(t *testing.T) {
	c, a, b := pair(t)
	session, run := c.beginEffect(a)
	streaming := a.Session()
	held := a.Send(streaming, "hold")
	c.keel.AwaitRequests(2)
	c.signal(a, syscall.SIGSTOP)
	close(c.gate) // The reply is there for it when it wakes.

	queued := b.Send(session, "next")
	c.contains("the call", b.Await(run).Answer, "unknown")
	c.equal("the later runs", []journal.Status{b.Await(queued).Status, b.Await(held).Status}, []journal.Status{journal.Completed, journal.Completed})
	const everything = `SELECT concat_ws(' ', session_id, seq, type) FROM events UNION ALL SELECT concat_ws(' ', id, seq, epoch) FROM sessions ORDER BY 1`
	before := c.query(everything)

	c.signal(a, syscall.SIGCONT)
	c.eventually("its command has been killed", func() bool { return c.sleepers() == 0 })
	c.eventually("it has joined again", func() bool { return healthy(a) })
	c.equal("the journals", c.query(everything), before)
	c.equal("the effects", c.keel.Read("effects"), "x\n")
	c.contains("a turn through it", a.Ask(session, "hello").Answer, "re: ")
}

// guarantee: one-run-across-nodes
func TestAnAppendInAnOlderEpochIsRefused(t *testing.T) {
	c, a, _ := pair(t)
	session := a.Session()
	a.Ask(session, "one")
	c.query(`UPDATE sessions SET epoch = nextval('cluster_epochs')`)
	if response := a.Do("POST /api/sessions/"+session+"/messages", object{"text": "stale"}); response.Status < http.StatusBadRequest {
		t.Errorf("it was taken: %v", response)
	}
	c.equal("its events", c.query(`SELECT type FROM events WHERE body LIKE '%stale%'`), []string(nil))
}

// guarantee: lease-outlives-waiting
func TestARunThatIsSilentForLongKeepsItsOwner(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	run := a.Send(session, "hold")
	c.keel.AwaitRequests(1)
	epoch := c.query(`SELECT epoch FROM sessions`)
	time.Sleep(23 * time.Second) // The server drops a connection that is silent for 20, and there is a sweep each second.
	close(c.gate)
	c.equal("the answer", b.Await(run).Answer, "first words and the rest")
	c.equal("the requests", len(c.keel.Model.Requests()), 1)
	c.equal("the epoch", c.query(`SELECT epoch FROM sessions`), epoch)
}

// guarantee: one-poller-per-account
func TestOneNodeHoldsAnAccountAndAnotherTakesOver(t *testing.T) {
	c := newCluster(t, pgtest.Shared())
	a := c.node("a")
	chat := c.addBot(a)
	chat.say("wombat")
	c.eventually("it answers", func() bool { return chat.count("wombat") == 1 })
	b := c.node("b")
	job := harness.Call[object](b, "POST /api/automations", object{"name": "Job", "every": "1000w", "text": "posted", "to": "telegram"})["id"].(string)
	b.Do("POST /api/automations/"+job+"/run", nil)
	c.eventually("what the other node was asked for arrives", func() bool { return chat.count("posted") == 1 })
	standing := b.Do("GET /api/channels/telegram", nil).Body
	if c.contains("how it stands, as the other tells it", standing, `"online"`); strings.Contains(standing, "Conflict") || strings.Contains(c.keel.Read(c.keel.Home+"/nodes/b/logs/keel.log"), "channels") {
		t.Errorf("two have polled: %s", standing)
	}
	c.eventually("nothing is in doubt", func() bool { return len(c.query(`SELECT id FROM deliveries WHERE state = 'pending'`)) == 0 })

	a.Kill()
	chat.say("two")
	c.eventually("the other answers", func() bool { return chat.count("two") == 1 })
	c.equal("the earlier answer", chat.count("wombat"), 1)
	c.equal("breaches of the protocol", len(chat.Refusals()), 0)
	c.equal("deliveries went through the queue", len(c.query(`SELECT id FROM river_job WHERE queue = 'channels'`)) > 0, true)
}

func TestNodesJoinAgainAfterPostgreSQLRestarts(t *testing.T) {
	server := pgtest.Start()
	c := newCluster(t, server)
	a := c.node("a")
	_, run := c.beginEffect(a)
	server.Restart()
	c.eventually("its command has been killed", func() bool { return c.sleepers() == 0 })
	c.eventually("it has joined again", func() bool { return healthy(a) })
	c.contains("the call", a.Await(run).Answer, "unknown")
	c.equal("the effects", c.keel.Read("effects"), "x\n")
	server.Stop()
}

func TestANodeThatIsStoppedFinishesItsStepsAndHandsTheRestOver(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	run := a.Send(session, bash("echo x >> effects; until test -e go; do sleep 0.1; done; echo finished"))
	c.eventually("the command has begun", func() bool { return c.keel.Read("effects") != "" })
	c.signal(a, syscall.SIGTERM)
	c.eventually("it takes no more requests", func() bool { return !healthy(a) })
	queued := b.Send(session, "next")
	c.keel.Write("go", "")
	c.equal("its exit code", a.Wait(), 0)
	c.contains("the call", b.Await(run).Answer, "finished")
	c.contains("the next run", b.Await(queued).Answer, "re: ")
	c.equal("the effects", c.keel.Read("effects"), "x\n")
}
