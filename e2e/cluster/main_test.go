//go:build linux

// Package cluster_test runs several nodes of the built binary on a real PostgreSQL.
package cluster_test

import (
	"bufio"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/store/pgtest"
)

func TestMain(m *testing.M) {
	// The tests of a silent node spend their time waiting for the server to drop it.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	harness.Main(m)
}

type object = harness.Object

// A cluster is one volume and one database. Its methods fail the test that it is for.
type cluster struct {
	*testing.T
	keel *harness.Keel
	url  string
	// gate holds each reply to "hold" after its second word, until it is closed.
	gate chan struct{}
}

// newCluster returns one with no node yet. Its model answers "call TOOL ARGUMENTS" with that call and then its result, and echoes all else.
func newCluster(t *testing.T, server *pgtest.Server, settings ...string) *cluster {
	t.Parallel()
	c := &cluster{T: t, url: server.Database(t), gate: make(chan struct{})}
	c.keel = harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		_, order, isOrder := strings.Cut(r.LastUser(), "call ")
		order, _, _ = strings.Cut(order, "\n")
		switch name, arguments, _ := strings.Cut(order, " "); {
		case strings.Contains(r.LastUser(), "hold"):
			return fakemodel.Reply{Text: "first words and the rest", Hold: c.gate, HoldAfter: 2}
		case strings.Contains(r.LastUser(), "slowly"):
			return fakemodel.Reply{Text: "at last", Pace: 50 * time.Millisecond}
		case !isOrder:
			return fakemodel.Say("re: " + r.LastUser())
		case r.Step() == 0:
			return fakemodel.Call(name, arguments)
		}
		return fakemodel.Say(r.Results()[0].Text)
	})
	c.keel.Env = append(c.keel.Env, "KEEL_SECRET_KEY="+harness.SecretKey, "KEEL_NODE=a")
	c.keel.Configure(fmt.Sprintf("[database]\nurl = %q\n%s", c.url, strings.Join(settings, "\n")))
	return c
}

func (c *cluster) node(name string) *harness.Server {
	cmd := c.keel.Command("serve", "--listen", "127.0.0.1:0")
	cmd.Env = append(slices.Clip(cmd.Env), "KEEL_NODE="+name)
	return c.keel.ServeWith(cmd)
}

func pair(t *testing.T, settings ...string) (c *cluster, a, b *harness.Server) {
	c = newCluster(t, pgtest.Shared(), settings...)
	return c, c.node("a"), c.node("b")
}

func bash(command string) string { return fmt.Sprintf(`call bash {"command": %q}`, command) }

func (c *cluster) query(statement string) []string { return pgtest.Query(c, c.url, statement) }

func (c *cluster) signal(node *harness.Server, signal syscall.Signal) {
	c.equal("a signal", node.Cmd.Process.Signal(signal), nil)
}

func (c *cluster) eventually(what string, holds func() bool) {
	c.Helper()
	harness.Eventually(c, what, holds)
}

func (c *cluster) equal(what string, got, want any) {
	c.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		c.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (c *cluster) contains(what, got string, wanted ...string) {
	c.Helper()
	for _, part := range wanted {
		if !strings.Contains(got, part) {
			c.Errorf("%s lacks %q:\n%s", what, part, got)
		}
	}
}

func status(node *harness.Server, run string) string {
	return string(harness.Call[engine.Run](node, "GET /api/runs/"+run, nil).Status)
}

func healthy(node *harness.Server) bool {
	response, _ := harness.Try(node.Request("GET /healthz", nil))
	return response.Status == http.StatusOK
}

func metric(node *harness.Server, name string) float64 {
	_, rest, _ := strings.Cut(node.Do("GET /metrics", nil).Body, "\n"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// follow opens a stream, and returns a function that reads it up to a line with some text.
func (c *cluster) follow(node *harness.Server, path string) (until func(text string)) {
	response, err := (&http.Client{Timeout: harness.Patience}).Do(node.Request("GET "+path, nil))
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 8<<20)
	return func(text string) {
		c.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		c.Fatalf("the stream ended without %.100q: %v", text, lines.Err())
	}
}

// A bot is a Telegram account with an owner.
type bot struct {
	*faketelegram.Server
	owner string
}

func (c *cluster) addBot(node *harness.Server) bot {
	b := bot{Server: faketelegram.Start()}
	c.Cleanup(b.Close)
	settings := b.Settings()
	b.owner = b.Person(1)
	settings["owner"] = b.owner
	harness.Call[object](node, "PATCH /api/config", object{"channels": object{"telegram": settings}})
	return b
}

func (b bot) say(text string) { b.Say(channeltest.Said{From: b.owner, Text: text}) }

func (b bot) count(text string) (n int) {
	for _, seen := range b.Seen(b.owner) {
		n += strings.Count(seen.Text, text)
	}
	return n
}
