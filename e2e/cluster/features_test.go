//go:build linux

package cluster_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/channel/login"
	"keel/internal/channel/wechat/fakewechat"
	"keel/internal/journal"
)

func TestALoginGoesOnThroughAnyNode(t *testing.T) {
	const path = " /api/channels/wechat/login"
	c, a, b := pair(t)
	fake := fakewechat.Start()
	t.Cleanup(fake.Close)
	harness.Call[object](b, "PATCH /api/config", object{"channels": object{"wechat": object{"base_url": fake.Settings()["base_url"]}}})
	c.eventually("a node has the channels", func() bool { return !strings.Contains(b.Do("GET /api/channels", nil).Body, "stopped") })
	reaches := func(node *harness.Server, state login.State) {
		c.eventually("the login is "+string(state), func() bool { return harness.Call[login.ChannelLogin](node, "GET"+path, nil).State == state })
	}

	c.equal("the link", harness.Call[login.ChannelLogin](b, "POST"+path, nil).Link, fake.Link())
	fake.Scan(fakewechat.Phone{Person: fake.Person(1), Digits: "4711"})
	reaches(a, login.Digits)
	b.Do("POST"+path+"/digits", object{"digits": "4711"})
	fake.Confirm()
	reaches(b, login.Done)

	a.Do("PUT /api/secrets/KEPT", object{"value": "a-secret-of-ours"})
	for _, node := range []*harness.Server{a, b} {
		c.contains("a problem", node.Do("POST /api/channels/a-secret-of-ours/login", nil).Body, "[secret:KEPT]")
	}
}

func TestTheBrowsersProfileIsDeletedOnEveryNode(t *testing.T) {
	c, a, _ := pair(t)
	cookies := c.keel.Home + "/nodes/b/browser/profile/Cookies"
	c.keel.Write(cookies, "a sign-in")
	a.Do("DELETE /api/browser/profile", nil)
	c.eventually("the other's is gone", func() bool {
		_, err := os.Stat(cookies)
		return os.IsNotExist(err)
	})
}

func TestALeaderHearsFromWorkersThroughAnyNode(t *testing.T) {
	c, a, b := pair(t)
	project := harness.Call[object](a, "POST /api/projects", object{"path": t.TempDir()})
	leader := c.query(`SELECT id FROM sessions WHERE post = 'leader'`)[0]
	b.Ask(leader, `call spawn_worker {"name": "ann", "task": "count sheep"}`)
	c.eventually("the first report", func() bool { return strings.Contains(fmt.Sprint(a.Turns(leader)), "Report from ann") })
	a.Ask(leader, `call spawn_worker {"name": "bob", "task": "count goats"}`)
	c.eventually("the second", func() bool { return strings.Contains(fmt.Sprint(b.Turns(leader)), "Report from bob") })
	c.contains("the team", b.Do(fmt.Sprintf("GET /api/projects/%s/team", project["id"]), nil).Body, "ann", "bob")
}

func TestADraftOutlastsTheGoingOfAThirdNode(t *testing.T) {
	c, a, b := pair(t)
	session := a.Session()
	early := c.follow(b, "/api/sessions/"+session+"/events")
	a.Send(session, "hold")
	early("first")
	third := c.node("c")
	third.Session()
	third.Stop()
	c.eventually("it is missed", func() bool { return strings.Contains(b.Do("GET /api/logs", nil).Body, "a node has gone") })
	c.follow(b, "/api/events?session_id="+session)("first")
}

func TestAllOfAFamilyIsResumedWhenItsNodeIsKilled(t *testing.T) {
	c, a, _ := pair(t)
	session := a.Session()
	fork := harness.Call[journal.Session](a, "POST /api/sessions/"+session+"/fork", object{})
	a.Send(session, "hold")
	a.Send(fork.ID, "hold")
	c.eventually("both ask the model", func() bool { return len(c.keel.Model.Requests()) == 2 })
	c.signal(a, syscall.SIGKILL)
	killed := time.Now()
	c.eventually("both ask again", func() bool { return len(c.keel.Model.Requests()) == 4 })
	c.equal("whether one was left for the patrol of each minute", time.Since(killed) > 45*time.Second, false)
}
