//go:build linux

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/notify"
	"keel/internal/store"
)

func TestAWaitIsPushedToEachBrowserThatIsSignedIn(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	question := strings.Repeat("<哪", 500)
	k := harness.New(t, steps(call("ask_user", object{"question": question}), say("Thanks.")))
	service, s := newPushService(t, k), k.Serve()
	key := harness.Call[notify.PushKey](s, "POST /api/push/key", nil).Key
	subscribe := func(status int) (*device, headers) {
		d, browser := service.subscribe(key, status), signedIn(t, s, newLink(k), headers{"Origin": s.URL})
		browser["Origin"] = s.URL
		equal(t, "subscribing", doWith(t, s, "PUT /api/push/subscription", d.subscription, browser).Status, http.StatusNoContent)
		return d, browser
	}
	pushes := func(d *device, n int) {
		harness.Eventually(t, "the push has come", func() bool { return len(d.messages()) >= n })
	}

	early, _ := subscribe(http.StatusCreated)
	s.Do("DELETE /api/sign-ins", nil)
	phone, _ := subscribe(http.StatusCreated)
	gone, _ := subscribe(http.StatusGone)
	unknown, _ := subscribe(http.StatusNotFound)
	failing, _ := subscribe(http.StatusServiceUnavailable)
	off, browser := subscribe(http.StatusCreated)
	doWith(t, s, "DELETE /api/push/subscription", nil, browser)
	out, browser := subscribe(http.StatusCreated)
	doWith(t, s, "DELETE /api/sign-in", nil, browser)

	s.Do("POST /api/runs/"+s.Ask(s.Session(), "settled at once").ID+"/stop", nil)
	first, second := s.Session(), s.Session()
	s.Ask(first, "Plan the trip")
	s.Ask(second, "And the budget")
	pushes(phone, 2)
	pushes(failing, 2)

	notice := harness.Call[store.Page[notify.Notice]](s, "GET /api/notices", nil).Items[0]
	equal(t, "the push", phone.messages()[0],
		object{"tag": notice.Tag, "session_id": first, "title": "Plan the trip", "body": strings.Repeat("<哪", 100), "waiting": 2.0})
	s.Stop()
	for d, want := range map[*device]int{phone: 2, gone: 1, unknown: 1, early: 0, off: 0, out: 0} {
		equal(t, "the number of pushes", len(d.messages()), want)
	}
	contains(t, "the log", s.Printed(), "cannot push a notification", "503")
	equal(t, "the log holds an endpoint", strings.Contains(s.Printed(), "private-"), false)
	contains(t, "the secrets", k.Read(filepath.Join(k.Home, "secrets.toml")), "KEEL_PUSH_KEY")
	equal(t, "the key after a restart", harness.Call[notify.PushKey](k.Serve(), "POST /api/push/key", nil).Key, key)
}

func TestABadSubscriptionIsRefused(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	service, s := newPushService(t, k), k.Serve()
	browser := signedIn(t, s, newLink(k), headers{"Origin": s.URL})
	browser["Origin"] = s.URL
	for _, c := range [][3]string{
		{"endpoint", strings.Replace(service.URL, "https", "http", 1), "https address"},
		{"endpoint", strings.Replace(service.URL, "//", "//me@", 1), "no user"},
		{"p256dh", "AAAA", "not valid"},
		{"auth", "*", "not valid"},
	} {
		subscription := service.subscribe("", 0).subscription
		subscription[c[0]] = c[1]
		refused(t, doWith(t, s, "PUT /api/push/subscription", subscription, browser), http.StatusUnprocessableEntity, c[2])
	}
	refused(t, s.Do("PUT /api/push/subscription", service.subscribe("", 0).subscription), http.StatusConflict, "no cookie")
}

func TestAReminderIsPushed(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	service, s := newPushService(t, k), k.Serve()
	phone := service.subscribe(harness.Call[notify.PushKey](s, "POST /api/push/key", nil).Key, http.StatusCreated)
	browser := signedIn(t, s, newLink(k), headers{"Origin": s.URL})
	browser["Origin"] = s.URL
	doWith(t, s, "PUT /api/push/subscription", phone.subscription, browser)

	fire(t, s, automate(s, object{"name": "Plants", "text": "Water them"}))
	harness.Eventually(t, "the push has come", func() bool { return len(phone.messages()) > 0 })
	equal(t, "the push", phone.messages()[0], object{"tag": noticesOf(s)[0].Tag, "session_id": "", "title": "Plants", "body": "Water them", "waiting": 1.0})
}
