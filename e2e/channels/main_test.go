//go:build linux

// Package channels holds every chat platform to one contract: the built binary
// talks to the platform's strict fake, and the tests are the people in its chats.
package channels

import (
	"encoding/json"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

func TestMain(m *testing.M) {
	// These tests spend their time keeping to the platforms' rates, not computing.
	if err := flag.Set("test.parallel", "24"); err != nil {
		panic(err)
	}
	harness.Main(m)
}

type (
	object = harness.Object
	said   = channeltest.Said
	seen   = channeltest.Seen
)

// group stands for the group where a chat is named by its person.
const group = ""

// A world is one Keel with one account, "chat", on one platform.
type world struct {
	// excused is a refusal that the test has made unavoidable.
	excused string
	*testing.T
	channeltest.Fake
	keel   *harness.Keel
	server *harness.Server
	owner  string
	// settings are the account's, beside the fake's own.
	settings object
}

// everywhere runs a test on each platform. The fake must have refused nothing by its end.
func everywhere(t *testing.T, script fakemodel.Script, test func(*world)) {
	on(t, slices.Sorted(maps.Keys(harness.Platforms)), script, test)
}

func on(t *testing.T, names []string, script fakemodel.Script, test func(*world)) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := harness.Platforms[name]()
			t.Cleanup(fake.Close)
			w := &world{T: t, Fake: fake, keel: harness.New(t, script), owner: fake.Person(1)}
			w.settings = object{"type": name, "owner": w.owner}
			defer w.review()
			test(w)
		})
	}
}

func (w *world) review() {
	for _, refusal := range w.Refusals() {
		if refusal != w.excused {
			w.Errorf("the platform refused: %s", refusal)
		}
	}
	if w.Failed() {
		for _, chat := range []string{w.owner, w.Person(2), group} {
			w.Logf("the chat %q shows %.200q", chat, texts(w.Seen(chat)))
		}
	}
}

// needs skips a test of something that the platform lacks.
func (w *world) needs(trait bool) {
	if !trait {
		w.Skip("the platform has no such thing")
	}
}

// configure writes the account with the fake's present credentials.
func (w *world) configure() {
	w.keel.Configure(harness.Account(w.T, "chat", w.Fake, w.settings))
}

// start returns once the account is online.
func (w *world) start() {
	w.Helper()
	w.configure()
	w.server = w.keel.Serve()
	w.awaitState(channel.Online)
}

// restart kills Keel when it owes nothing, so that nothing is left in doubt.
func (w *world) restart() {
	w.Helper()
	w.settle()
	w.server.Kill()
	w.server = w.keel.Serve()
}

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	harness.Eventually(w.T, what, holds)
}

func (w *world) account() channel.Account {
	return harness.Call[channel.Account](w.server, "GET /api/channels/chat", nil)
}

func (w *world) awaitState(state channel.State) {
	w.Helper()
	w.until("the account is "+string(state), func() bool { return w.account().State == state })
}

func (w *world) settle() {
	w.Helper()
	w.until("nothing is owed", func() bool { return w.account().Pending == 0 })
}

func list[T any](w *world, path string) []T { return harness.List[T](w.server, path) }

// tell has the owner write in their own chat.
func (w *world) tell(text string) string { return w.Say(said{From: w.owner, Text: text}) }

// showing returns a chat's messages that hold a text, but for drafts.
func (w *world) showing(chat, text string) []seen {
	return slices.DeleteFunc(w.Seen(chat), func(s seen) bool { return !strings.Contains(s.Text, text) || isDraft(s) })
}

func isDraft(s seen) bool { return strings.HasSuffix(strings.TrimSpace(s.Text), "…") }

// await returns the first message to show a text.
func (w *world) await(chat, text string) seen {
	w.Helper()
	w.until("the chat shows "+text, func() bool { return len(w.showing(chat, text)) > 0 })
	return w.showing(chat, text)[0]
}

// ask has the owner say something, and returns the request that the model answered.
func (w *world) ask(text string) *fakemodel.Request {
	w.Helper()
	w.tell(text)
	w.await(w.owner, "re: "+text)
	return w.heard(text)
}

// heard returns the first request whose latest message holds a text.
func (w *world) heard(text string) (request *fakemodel.Request) {
	w.Helper()
	w.until("the model hears "+text, func() bool { request = w.requestWith(text); return request != nil })
	return request
}

func (w *world) requestWith(text string) *fakemodel.Request {
	for _, r := range w.keel.Model.Requests() {
		if strings.Contains(r.LastUser(), text) {
			return r
		}
	}
	return nil
}

// card returns the one wait, and the message in which the owner is asked.
func (w *world) card() (wait journal.Approval, message seen) {
	w.Helper()
	w.until("something waits", func() bool { return len(list[journal.Approval](w, "approvals")) == 1 })
	wait = list[journal.Approval](w, "approvals")[0]
	return wait, w.await(w.owner, wait.Code)
}

func (w *world) once(chat, text string) {
	w.Helper()
	if n := len(w.showing(chat, text)); n != 1 {
		w.Errorf("%d messages show %q", n, text)
	}
}

func (w *world) holds(what, got string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			w.Errorf("%s lacks %q:\n%.1000s", what, want, got)
		}
	}
}

func (w *world) lacks(what, got string, unwanted ...string) {
	w.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			w.Errorf("%s holds %q:\n%.1000s", what, text, got)
		}
	}
}

func texts(messages []seen) (all []string) {
	for _, m := range messages {
		all = append(all, m.Text)
	}
	return all
}

// words returns the first line of what the user last said, without the time that Keel adds.
func words(r *fakemodel.Request) string {
	first, _, _ := strings.Cut(r.LastUser(), "\n")
	return first
}

// obedient answers "call TOOL ARGUMENTS" with that call and then its result, and echoes all else.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	order, isOrder := strings.CutPrefix(words(r), "call ")
	switch tool, arguments, _ := strings.Cut(order, " "); {
	case !isOrder:
		return fakemodel.Say("re: " + words(r))
	case r.Step() == 0:
		return fakemodel.Call(tool, arguments)
	default:
		return fakemodel.Say(tool + " gave: " + r.Results()[0].Text)
	}
}

func calling(tool string, arguments object) string {
	encoded, _ := json.Marshal(arguments) // Tests pass plain values.
	return "call " + tool + " " + string(encoded)
}

// needingApproval is a command on the host, which prints a number that is not in its own text.
func needingApproval(n string) string {
	return calling("bash", object{"command": "expr " + n + " + 1", "host": true})
}
