//go:build linux

package channels

import (
	"encoding/base64"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/channel/login"
	"keel/internal/channel/wechat/fakewechat"
	"keel/internal/store/pgtest"
)

const loginPath = " /api/channels/chat/login"

func onWeChat(t *testing.T, test func(*world, *fakewechat.Server)) {
	on(t, []string{"wechat"}, obedient, func(w *world) { test(w, w.Fake.(*fakewechat.Server)) })
}

func (w *world) logged() string { return w.keel.Read(w.keel.Home + "/logs/keel.log") }

func (w *world) awaitLogin(state login.State) (now login.ChannelLogin) {
	w.Helper()
	w.until("the login is "+string(state), func() bool {
		now = harness.Call[login.ChannelLogin](w.server, "GET"+loginPath, nil)
		return now.State == state
	})
	return now
}

// atTerminal starts a command whose questions get some lines, and returns what it has shown so far.
func (w *world) atTerminal(typed string, args ...string) (shown func() string, wait func() error) {
	screen, err := os.Create(w.TempDir() + "/screen")
	if err != nil {
		w.Fatal(err)
	}
	defer screen.Close()
	cmd := w.keel.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(typed), screen, screen
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	return func() string { return w.keel.Read(screen.Name()) }, cmd.Wait
}

// awaitCode returns the link of a code other than the last, once the terminal shows it.
func (w *world) awaitCode(fake *fakewechat.Server, shown func() string, last string) string {
	w.Helper()
	w.until("a new code shows", func() bool { return fake.Link() != last && strings.Contains(shown(), fake.Link()) })
	return fake.Link()
}

// guarantee: login-is-visible
func TestAnExpiredLoginSaysSoAndIsRenewedThroughTheAPI(t *testing.T) {
	onWeChat(t, func(w *world, fake *fakewechat.Server) {
		w.start()
		w.ask("before")
		w.Rotate(true)
		w.awaitState(channel.NeedsLogin)
		w.holds("the API", w.account().Error, "login has expired", "keel channel login chat")
		w.holds("the terminal", w.keel.Run("channel", "list").Stdout, "needs_login", "login has expired")
		w.holds("the log", w.logged(), "login has expired")

		begun := harness.Call[login.ChannelLogin](w.server, "POST"+loginPath, nil)
		picture := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.TrimPrefix(begun.QR, "data:image/png;base64,")))
		if _, err := png.Decode(picture); err != nil || begun.State != login.Waiting || begun.Link != fake.Link() {
			w.Fatalf("began with %.200v, %v", begun, err)
		}
		w.holds("the log", w.logged(), begun.Link)
		if early := w.server.Do("POST"+loginPath+"/digits", object{"digits": "1"}); early.Status != http.StatusConflict {
			w.Errorf("digits that nobody asked for got %+v", early)
		}

		fake.Scan(fakewechat.Phone{Person: w.owner, Digits: "4711", Moved: true})
		w.awaitLogin(login.Digits)
		w.server.Do("POST"+loginPath+"/digits", object{"digits": "1"})
		w.awaitLogin(login.WrongDigits)
		w.server.Do("POST"+loginPath+"/digits", object{"digits": "4711"})
		fake.Confirm()
		w.awaitLogin(login.Done)
		w.ask("after")

		token := w.Settings()["token"].(string)
		if !pgtest.Wanted() { // A cluster seals the file.
			w.holds("secrets.toml", w.keel.Read(w.keel.Home+"/secrets.toml"), token)
		}
		w.lacks("what others may read", w.keel.Read(w.keel.Home+"/config.toml")+w.logged(), token)
		w.server.Stop()
		w.holds("the server's terminal", w.server.Printed(), begun.Link, "login has expired")
	})
}

// guarantee: login-is-visible
func TestTheTerminalAddsAnAccountAndLogsItInWithNoServer(t *testing.T) {
	onWeChat(t, func(w *world, fake *fakewechat.Server) {
		shown, wait := w.atTerminal("none\n1\n4711\n", "channel", "add", "wechat", "--name", "chat", "--base-url", w.Settings()["base_url"].(string))
		link := w.awaitCode(fake, shown, "")
		fake.Scan(fakewechat.Phone{Person: w.owner, Digits: "4711"})
		fake.Confirm()
		if err := wait(); err != nil {
			w.Fatal(err, shown())
		}
		w.holds("the terminal", shown(), "1. Update WeChat", "█ █▀▀▀█ █", "Those digits were wrong.", "chat is logged in")
		w.holds("the log", w.logged(), link)
		w.server = w.keel.Serve()
		w.ask("with no pairing")
	})
}

// guarantee: login-is-visible
func TestCodesThatNobodyScansExpireVisibly(t *testing.T) {
	onWeChat(t, func(w *world, fake *fakewechat.Server) {
		w.start()
		shown, wait := w.atTerminal("", "channel", "login", "chat")
		var link string
		for range 3 {
			link = w.awaitCode(fake, shown, link)
			fake.ExpireCode()
		}
		if wait() == nil {
			w.Error("the command succeeded")
		}
		for place, text := range map[string]string{"the terminal": shown(), "the API": w.awaitLogin(login.Failed).Error, "the log": w.logged()} {
			w.holds(place, text, "The QR code has expired")
		}
	})
}

func TestALoginEndsWhenCancelledAndWithTheApp(t *testing.T) {
	onWeChat(t, func(w *world, _ *fakewechat.Server) {
		w.start()
		for _, step := range []struct {
			route  string
			status int
		}{
			{"POST /api/channels/other/login", http.StatusNotFound},
			{"POST" + loginPath, http.StatusOK},
			{"DELETE" + loginPath, http.StatusNoContent},
			{"GET" + loginPath, http.StatusNotFound},
			{"POST" + loginPath, http.StatusOK},
		} {
			if got := w.server.Do(step.route, nil); got.Status != step.status {
				w.Errorf("%s gave %d, want %d", step.route, got.Status, step.status)
			}
		}
		if code := w.server.Stop(); code != 0 || strings.Count(w.logged(), "The login was cancelled.") != 2 {
			w.Errorf("it exited with %d, and logged:\n%s", code, w.logged())
		}
	})
}
