//go:build linux

package week

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/overview"
	"keel/internal/store"
	"keel/internal/usage"
)

// spender returns a Keel with an engine for each route, which has the route's name.
func spender(t *testing.T, more string) *life {
	l := begin(t, fakemodel.Config{
		Models: []string{"m", "image", "speech", "transcription", "embeddings"},
		Embed:  func(context.Context, fakemodel.Embedding) ([]float32, fakemodel.Failure) { return []float32{1}, "" },
	})
	l.Configure("[routes]\nimage = \"fake/image\"\nspeech = \"fake/speech\"\ntranscription = \"fake/transcription\"\n" + more)
	l.server = l.Serve()
	return l
}

func (l *life) usage(by string) []usage.Row {
	return harness.Call[store.Page[usage.Row]](l.server, "GET /api/usage?by="+by, nil).Items
}

// served counts all that the provider would bill.
func (l *life) served() int {
	return len(l.Model.Requests()) + len(l.Model.Orders()) + len(l.Model.Embedded())
}

// leave sets the day's cap so many tokens above what is spent.
func (l *life) leave(tokens int) {
	spent := l.usage("day")[0].Usage
	l.keel("config", "set", "budget.daily_tokens", strconv.Itoa(spent.Input+spent.Output+tokens))
}

// says returns all that a command prints, however it ends.
func (l *life) says(args ...string) string {
	exit := l.Keel.Run(args...)
	return exit.Stdout + exit.Stderr
}

const spent = "tokens is spent. Wait until tomorrow, or raise the limit in Settings under Limits"

func TestTheDailyCapHoldsOnEveryPath(t *testing.T) {
	l := spender(t, `embeddings = "fake/embeddings"`)
	l.connect()
	l.Write("oracle/app.json", `{"id": "oracle", "version": "1.0.0", "name": "Oracle", "description": "Asks", "server": "server.js",
		"capabilities": {"generate": true}, "tools": [{"name": "ask", "description": "Ask.", "effect": "write"}]}`)
	l.Write("oracle/server.js", `import { generate } from 'keel'; export default { tools: { ask: () => generate('A fruit?') } };`)
	l.keel("app", "install", "oracle", "--yes")
	l.keel("automation", "add", "news", "--every", "30d", "--prompt", "The news")
	l.keel("agent", "add", "critic")
	room, session := l.keel("room", "new", "keel", "critic"), l.server.Session()
	api := func(route string, body any) func() string {
		return func() string { return l.server.Do(route, body).Body }
	}
	command := func(args ...string) func() string { return func() string { return l.says(args...) } }
	paths := []struct {
		name string
		try  func() (told string)
	}{
		{"a chat", command("ask", "--session", session, "Hello")},
		{"reflection", command("reflect", "--session", session)},
		{"compaction", func() string { return l.server.Ask(session, "/compact").Error }},
		{"a room", command("ask", "--session", room, "@critic Well?")},
		{"an automation", command("automation", "run", "news", "--wait")},
		{"an app", command("app", "call", "oracle", "ask")},
		{"/v1", api("POST /v1/chat/completions", object{"model": "keel", "messages": []object{{"role": "user", "content": "Hi"}}})},
		{"a picture", api("POST /api/media/test", object{"route": "image", "engine": "fake/image"})},
		{"speech", api("POST /api/media/speech", object{"text": "Hello."})},
		{"a transcript", api("POST /api/media/transcriptions", fakemodel.Recording("wav"))},
	}

	// Each is counted.
	for _, path := range paths {
		before := l.served()
		if told := path.try(); l.served() == before {
			t.Errorf("%s asked for nothing: %s", path.name, told)
		}
	}
	l.keel("search", "hello")
	l.equal("the models in the usage", len(l.usage("model")), 5)
	for _, row := range l.usage("model") {
		l.equal(row.Model+" has tokens", row.Usage.Input > 0, true)
	}
	draft := call("draft_plan", object{"title": "Tidy", "goal": "Order", "steps": []object{{"title": "Sort", "instructions": "Sort the papers."}}})
	plan := l.keel("plan", "new", l.on("Tidy up", draft))
	l.keel("ask", "--session", session, "Something new to reflect on")

	// None asks for anything once the cap is spent.
	l.leave(0)
	l.server.Stop() // So no request that was let through is still on its way.
	l.server = l.Serve()
	before := l.served()
	for _, path := range paths {
		if told := path.try(); !strings.Contains(told, spent) || l.served() != before {
			t.Fatalf("%s made %d requests, and said: %s", path.name, l.served()-before, told)
		}
	}
	l.equal("the automation's attempts", l.home().Needs.Failing.Items[0].Last.Attempts, 1)
	l.holds(l.keel("search", "reflect"), "Something new")
	l.text("Hello from the phone")
	l.sees(spent)
	l.keel("plan", "approve", plan[strings.LastIndex(plan, "\n")+1:], "1")
	l.holds(fmt.Sprint(l.needs("a plan that cannot go on", func(n overview.Needs) int { return n.Plans.Count }).Plans), spent)
	l.equal("the requests of a search, a channel and a plan", l.served(), before)
}

func TestEmbeddingAHistoryLeavesHalfOfTheCapForChats(t *testing.T) {
	l := spender(t, "")
	l.keel("ask", strings.Repeat("history ", 150))
	l.keel("config", "set", "routes.embeddings", "fake/embeddings")
	for range 30 {
		l.server.Do("GET /api/search?q="+strings.Repeat("history+", 100), nil)
	}
	l.leave(2000)
	before := len(l.Model.Embedded())
	l.keel("search", "history")
	l.equal("the requests for vectors", len(l.Model.Embedded()), before)
	l.holds(l.says("doctor"), "their half of today's limit")
	l.keel("ask", "Hello")
}

func TestWhatARunSetsGoingStopsAtTheDailyCap(t *testing.T) {
	l := spender(t, "")
	team := "GET /api/projects/" + l.keel("project", "add", ".") + "/team"
	leader := harness.Call[struct{ Leader object }](l.server, team, nil).Leader["session_id"].(string)
	l.keel("ask", "Hello")

	l.leave(1)
	l.holds(l.says("ask", "--leader", l.on("Delegate", call("spawn_worker", object{"name": "buyer", "task": "An errand"}))), spent)
	harness.Eventually(t, "the worker's report has been refused too", func() bool {
		turns := l.server.Turns(leader)
		return len(turns) == 2 && strings.Contains(turns[1].Error, spent)
	})
	l.leave(1)
	l.holds(l.says("ask", l.on("Scout", call("subagent", object{"task": "An errand"}))), spent)
	l.keel("config", "set", "titles", "true")
	l.leave(1)
	l.keel("ask", "A chat that would get a title")

	l.server.Stop()
	l.equal("the requests of a worker and a subagent", len(l.heard("An errand")), 0)
	l.equal("the requests: two plain turns, and two with a last reply", len(l.Model.Requests()), 6)
}

func TestPicturesCountAgainstALimitInDollars(t *testing.T) {
	l := spender(t, "[budget]\ndollars = 0.1")
	var five fakemodel.Reply
	for i := range 5 {
		five = five.Call("generate_image", object{"prompt": "A fox", "path": fmt.Sprint(i, ".png")})
	}
	l.holds(l.says("ask", l.on("Draw foxes", five)), "the price of its pictures is not known")
	l.equal("the pictures with no price", len(l.Model.Orders()), 0)

	l.keel("config", "set", "providers.fake.models.image.per_request", "0.04")
	l.holds(l.says("ask", "Draw foxes"), "limit of $0.1")
	l.equal("the pictures of one step", len(l.Model.Orders()), 3)
	l.holds(l.keel("usage", "--by", "model"), "fake/image  3×", "$0.1200")

	l.keel("config", "set", "providers.fake.models.image.per_request", "0")
	l.keel("ask", l.on("Draw one for nothing", call("generate_image", object{"prompt": "A fox", "path": "free.png"})))
	l.equal("with the free one", len(l.Model.Orders()), 4)
}
