//go:build linux

package cluster_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/store/pgtest"
)

var faults = flag.Bool("faults", false, "put three nodes through a kill, a pause and a restart of PostgreSQL, under load")

// A balancer sends each request to any node, and again until one takes it.
type balancer struct {
	sync.Mutex
	nodes []*harness.Server
}

func (b *balancer) do(route string, body any) harness.Response {
	for ; ; time.Sleep(20 * time.Millisecond) {
		b.Lock()
		request := b.nodes[rand.IntN(len(b.nodes))].Request(route, body)
		b.Unlock()
		ctx, cancel := context.WithTimeout(request.Context(), 2*time.Second)
		response, err := harness.Try(request.WithContext(ctx))
		if cancel(); err == nil && response.Status != http.StatusServiceUnavailable || request.Context().Err() != nil {
			return response
		}
	}
}

// guarantee: one-run-across-nodes
func TestSoak(t *testing.T) {
	if !*faults {
		t.Skip("it needs -faults")
	}
	server := pgtest.Start()
	defer server.Stop()
	c := newCluster(t, server)
	lb := &balancer{nodes: []*harness.Server{c.node("a"), c.node("b"), c.node("c")}}
	chat := c.addBot(lb.nodes[0])
	harness.Call[object](lb.nodes[1], "POST /api/automations", object{"name": "Tick", "every": "1s", "prompt": bash("echo tick >> ticks")})

	loaded, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	var sent [12]int
	for i := range sent {
		session := lb.nodes[i%3].Session()
		load.Go(func() {
			for ; loaded.Err() == nil; time.Sleep(400 * time.Millisecond) {
				id := fmt.Sprintf("m%d.%d.", i, sent[i])
				if sent[i]++; i == 0 {
					chat.say(bash("echo " + id + " >> effects; echo done-" + id))
					time.Sleep(2 * time.Second) // The platform lets a chat have one message a second.
				} else if response := lb.do("POST /api/sessions/"+session+"/messages", object{"id": id, "text": bash("echo " + id + " >> effects; sleep 0.2")}); response.Status != http.StatusAccepted {
					t.Errorf("%s: %v", id, response)
				}
			}
		})
	}
	// resumed logs how long it takes until each run that is open at a fault, and one that is sure to be the node's, has moved on.
	resumed := func(name string, victim *harness.Server, fault func()) {
		time.Sleep(5 * time.Second)
		victim.Send(victim.Session(), bash("echo >> 'begun at "+name+"'; sleep 600"))
		c.eventually("its command has begun", func() bool { return c.keel.Read("begun at "+name) != "" })
		began := time.Now()
		fault()
		open := strings.Join(c.query(`SELECT format('(%L, %s)', id, seq) FROM sessions WHERE id IN (SELECT session_id FROM runs WHERE ended_seq IS NULL) UNION SELECT '('''', 0)'`), ", ")
		c.eventually("work is resumed after "+name, func() bool {
			time.Sleep(100 * time.Millisecond)
			return len(c.query(`SELECT id FROM sessions WHERE (id, seq) IN (`+open+`)`)) == 0
		})
		t.Logf("work was resumed %s after %s", time.Since(began).Round(100*time.Millisecond), name)
	}
	a, b := lb.nodes[0], lb.nodes[1]
	resumed("a kill", a, a.Kill)
	a = c.node("a")
	lb.Lock()
	lb.nodes[0] = a
	lb.Unlock()
	resumed("a pause", b, func() { c.signal(b, syscall.SIGSTOP) })
	c.signal(b, syscall.SIGCONT)
	resumed("a restart of PostgreSQL", a, server.Restart)
	time.Sleep(5 * time.Second)
	stop()
	load.Wait()
	lb.do("PATCH /api/automations/"+c.query(`SELECT id FROM automations`)[0], object{"paused": true})
	var left []string
	t.Cleanup(func() { c.equal("what is left", left, []string(nil)) })
	c.eventually("all has ended", func() bool {
		time.Sleep(200 * time.Millisecond)
		left = c.query(`SELECT 'runs of ' || session_id || ': ' || count(*) FROM runs WHERE ended_seq IS NULL GROUP BY session_id
			UNION SELECT 'the inbox' FROM inbox WHERE state <> 'handled' UNION SELECT 'deliveries' FROM deliveries WHERE state = 'pending'`)
		return left == nil
	})
	c.audit(sent[:], chat)
}

func (c *cluster) audit(sent []int, chat bot) {
	inputs := strings.Join(c.query(`SELECT body FROM events WHERE type = 'input'`), "\n")
	effects := strings.Fields(c.keel.Read("effects") + c.keel.Read(c.keel.Home+"/workspace/effects")) // The chat works there.
	const outcomes = `SELECT r.body FROM events i JOIN events r USING (session_id, run) WHERE i.type = 'input' AND r.type = 'receipt' AND i.body LIKE '%%echo %s %%'`
	total := 0
	for i, n := range sent {
		for total += n; n > 0; n-- {
			id := fmt.Sprintf("m%d.%d.", i, n-1)
			c.equal("how often "+id+" was taken in", strings.Count(inputs, "echo "+id+" "), 1)
			if !slices.Contains(effects, id) {
				c.contains("the outcome of "+id+", which had no effect", strings.Join(c.query(fmt.Sprintf(outcomes, id)), "\n"), `"unknown":true`)
			}
		}
	}
	slices.Sort(effects)
	done, distinct := len(effects), len(slices.Compact(effects))
	unknown := len(c.query(`SELECT 1 FROM events WHERE type = 'receipt' AND body LIKE '%"unknown":true%'`))
	c.equal("the effects that were repeated", done-distinct, 0)
	c.equal("the runs that did not complete", c.query(`SELECT body FROM events WHERE type = 'ended' AND body NOT LIKE '%"completed"%'`), []string(nil))
	c.equal("the chat has had an answer to each", len(chat.Seen(chat.owner)) >= sent[0], true)

	fired, ticks := len(c.query(`SELECT 1 FROM executions WHERE session_id <> ''`)), strings.Count(c.keel.Read(c.keel.Home+"/workspace/ticks"), "\n")
	c.equal("the slots that fired twice", c.query(`SELECT slot FROM executions GROUP BY slot HAVING count(*) > 1`), []string(nil))
	c.equal("no execution has ticked twice", 0 < ticks && ticks <= fired, true)
	c.Logf("%d inputs, %d effects, %d calls unknown; %d executions, %d ticks", total, done, unknown, fired, ticks)
}
