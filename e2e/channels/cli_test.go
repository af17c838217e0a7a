//go:build linux

package channels

import (
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/command"
	"keel/internal/journal"
)

// channelCommand runs one that must exit with a code, and returns all that it printed.
func (w *world) channelCommand(code int, typed string, args ...string) string {
	w.Helper()
	cmd := w.keel.Command(append([]string{"channel"}, args...)...)
	cmd.Stdin = strings.NewReader(typed)
	exit := harness.Start(w.T, cmd)()
	if exit.Code != code {
		w.Fatalf("%q gave %+v", args, exit)
	}
	return exit.Stdout + exit.Stderr
}

func TestAnAccountsLifeAtTheCommandLine(t *testing.T) {
	on(t, []string{"telegram"}, obedient, func(w *world) {
		token := w.Settings()["token"].(string)
		add := []string{"add", "telegram", "--name", "chat", "--base-url", w.Settings()["base_url"].(string)}
		w.holds("an unknown type", w.channelCommand(2, "", "add", "pigeon"), "telegram, feishu")
		w.holds("no key", w.channelCommand(1, "", add...), "needs its token")
		w.holds("no accounts", w.channelCommand(0, "", "list"), "keel channel add")
		added := w.channelCommand(0, token+"\n", add...)
		w.holds("add", added, "1. In Telegram", "Added chat")
		w.lacks("what others may read", added+w.keel.Read(w.keel.Home+"/config.toml"), token)
		w.holds("a second add", w.channelCommand(2, token+"\n", add...), "already")
		w.holds("login", w.channelCommand(2, "", "login", "chat"), "has no login")
		w.holds("with no server", w.channelCommand(0, "", "list"), "stopped", "keel serve")

		w.server = w.keel.Serve()
		for _, as := range []struct{ person, flag, want string }{{w.Person(2), "--guest", "a guest"}, {w.owner, "--guest=false", "the owner"}} {
			w.Say(said{From: as.person, Text: "hello"})
			offer := w.await(as.person, "pairing code").Text
			code := strings.Fields(w.channelCommand(0, "", "pair"))[0]
			w.holds("the offer", offer, code)
			w.holds("pair", w.channelCommand(0, "", "pair", strings.ToLower(code), as.flag), as.want)
			w.await(as.person, "You are paired")
		}
		w.holds("a wrong code", w.channelCommand(1, "", "pair", "AAAAAA"), "no pairing code")

		w.Fail(1, channeltest.Blocked)
		w.tell("refused")
		w.until("it is given up", func() bool { return w.account().Undelivered == 1 })
		w.holds("list", w.channelCommand(0, "", "list"), "online", "1 undelivered")
		owed := w.channelCommand(0, "", "deliveries")
		w.holds("deliveries", owed, "failed", "re: refused")
		w.channelCommand(0, "", "retry", strings.Fields(owed)[0])
		w.await(w.owner, "re: refused")

		w.channelCommand(0, "", "remove", "chat")
		w.holds("a second remove", w.channelCommand(1, "", "remove", "chat"), "no account")
		if left := list[channel.Account](w, "channels"); len(left) > 0 {
			w.Errorf("%+v are left", left)
		}
	})
}

func TestCwdStartsASessionElsewhereInEitherLanguage(t *testing.T) {
	on(t, []string{"qq"}, obedient, func(w *world) {
		inner := filepath.Join(w.keel.User, "notes", "inner")
		w.keel.Write(filepath.Join(inner, "a.txt"), "found here")
		w.start()
		w.tell("/cwd ~/notes")
		w.await(w.owner, "new session, in "+filepath.Dir(inner))
		w.tell("／目录 inner")
		w.await(w.owner, "new session, in "+inner)
		w.tell("/cwd missing")
		w.await(w.owner, "does not exist")
		w.tell("/目录")
		w.await(w.owner, "Directory: "+inner)
		w.tell(calling("read", object{"path": "a.txt"}))
		w.await(w.owner, "found here")
	})
}

func TestNoCommandRidsASessionOfItsChannelOrItsGuests(t *testing.T) {
	on(t, []string{"qq"}, obedient, func(w *world) {
		w.start()
		w.Say(said{From: w.owner, InGroup: true, Mention: true, Text: "hello"})
		w.await(group, "re: hello")
		session := list[journal.Session](w, "sessions")[0]
		for _, line := range []string{"/new", "/cwd " + w.keel.Dir, "/archive", "/delete yes", "/agent " + session.Agent} {
			outcome := harness.Call[command.Outcome](w.server, "POST /api/sessions/"+session.ID+"/commands", object{"line": line})
			if session = harness.Call[journal.Session](w.server, "GET /api/sessions/"+outcome.Session, nil); session.Channel != "chat" || !session.Guest {
				w.Errorf("%s made %+v", line, session)
			}
		}
	})
}
