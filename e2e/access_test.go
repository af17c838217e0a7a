//go:build linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"keel/e2e/harness"
)

// headers replace those of a request. An empty one is left out.
type headers map[string]string

func requestWith(s *harness.Server, route string, body any, all ...headers) *http.Request {
	request := s.Request(route, body)
	for _, some := range all {
		for name, value := range some {
			if request.Header.Set(name, value); value == "" {
				request.Header.Del(name)
			}
		}
	}
	request.Host = request.Header.Get("Host")
	return request
}

func doWith(t *testing.T, s *harness.Server, route string, body any, all ...headers) harness.Response {
	t.Helper()
	response, err := harness.Try(requestWith(s, route, body, all...))
	if err != nil {
		t.Fatalf("%s: %v", route, err)
	}
	return response
}

var (
	anonymous = headers{"Authorization": ""}
	// tunnel is how a browser sees Keel through ssh -L or docker -p, on whichever port it listens.
	tunnel = headers{"Host": "localhost:8080", "Origin": "http://localhost:8080"}
)

func newLink(k *harness.Keel) string { return strings.TrimSpace(k.Run("link").Stdout) }

// press does what the button of a link's page does.
func press(t *testing.T, s *harness.Server, link string, all ...headers) harness.Response {
	t.Helper()
	_, code, _ := strings.Cut(link, "#")
	form := headers{"Authorization": "", "Content-Type": "application/x-www-form-urlencoded"}
	return doWith(t, s, "POST /sign-in", []byte("code="+code), append(all, form)...)
}

// signedIn returns the headers of a browser that has used a link.
func signedIn(t *testing.T, s *harness.Server, link string, at headers) headers {
	t.Helper()
	response := press(t, s, link, at)
	cookie, err := http.ParseSetCookie(response.Header.Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("signing in: %d %s", response.Status, response.Body)
	}
	return headers{"Authorization": "", "Cookie": cookie.Name + "=" + cookie.Value, "Host": at["Host"]}
}

// refusesStrangers tries a route with a good credential, and each foreign Origin and Host.
func refusesStrangers(t *testing.T, s *harness.Server, route string, credential headers) {
	own, _ := url.Parse(s.URL)
	for _, origin := range []string{"https://other.test", "null", "http://127.0.0.1:1", "https://" + own.Host, s.URL + ".other.test"} {
		response := doWith(t, s, route, nil, credential, headers{"Origin": origin})
		refused(t, response, http.StatusForbidden, "public_url")
		equal(t, "CORS", response.Header.Get("Access-Control-Allow-Origin"), "")
	}
	// A page whose own name has been pointed at this machine.
	rebound := "other.test:" + own.Port()
	refused(t, doWith(t, s, route, nil, credential, headers{"Host": rebound, "Origin": "http://" + rebound}), http.StatusForbidden, "public_url")
	for _, host := range []string{rebound, "localhost.other.test", "192.0.2.1"} {
		if response := doWith(t, s, route, nil, credential, headers{"Host": host}); route == "GET /healthz" {
			equal(t, "a probe", response.Status, http.StatusOK)
		} else {
			refused(t, response, http.StatusForbidden, host, "public_url")
		}
	}
}

// guarantee: own-origin-only
func TestEveryRouteRefusesOtherOrigins(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	browser := signedIn(t, s, newLink(k), headers{"Origin": s.URL})
	described := routes(s)
	contains(t, "the routes", fmt.Sprint(described["GET /api/sessions/{id}/events"]), "text/event-stream")
	pages := map[string]bool{"GET /": true, "GET /sign-in": true, "POST /sign-in": true, "GET /healthz": true}
	for _, route := range []string{"GET /api/openapi.json", "GET /", "GET /sign-in", "POST /sign-in", "OPTIONS /api/sessions"} {
		described[route] = nil
	}
	for route := range described {
		route = regexp.MustCompile(`{\w+}`).ReplaceAllString(route, session)
		t.Run(route, func(t *testing.T) {
			for _, credential := range []headers{nil, browser} {
				refusesStrangers(t, s, route, credential)
			}
			if pages[route] {
				return
			}
			refused(t, doWith(t, s, route, nil, anonymous), http.StatusUnauthorized, "keel token", "keel link")
			for _, from := range []headers{{"Sec-Fetch-Site": "same-site"}, {"Sec-Fetch-Site": "cross-site"}, {"Referer": "http://127.0.0.1:1/page"}} {
				refused(t, doWith(t, s, route, nil, browser, from), http.StatusForbidden, "own pages")
			}
		})
	}

	page := headers{"Origin": s.URL, "Sec-Fetch-Site": "same-origin", "Content-Type": "image/gif"}
	upload := doWith(t, s, "POST /api/blobs", []byte("GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"), browser, page)
	contains(t, "an upload from Keel's page", upload.Body, `"hash"`)
	for _, route := range []string{"GET /", "GET /api/sessions/" + session} {
		response := doWith(t, s, route, nil, browser)
		equal(t, route, response.Status, http.StatusOK)
		contains(t, "framing", response.Header.Get("X-Frame-Options")+response.Header.Get("Content-Security-Policy"), "DENY", "frame-ancestors 'none'")
	}
}

func TestALinkSignsOneBrowserIn(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	contains(t, "with no server", k.Run("link").Stderr, "keel serve")
	s := k.Serve()
	link := newLink(k)
	contains(t, "the link", link, s.URL+"/sign-in#")
	_, code, _ := strings.Cut(link, "#")
	for _, preview := range []string{"GET /sign-in?code=" + code, "HEAD /sign-in?code=" + code} {
		response := doWith(t, s, preview, nil, anonymous, headers{"Sec-Fetch-Site": "cross-site"})
		equal(t, preview, []any{response.Status, response.Header.Get("Set-Cookie")}, []any{http.StatusOK, ""})
	}
	refused(t, press(t, s, link, headers{"Sec-Fetch-Site": "cross-site"}), http.StatusForbidden, "own pages")

	set := press(t, s, link, tunnel).Header.Get("Set-Cookie")
	contains(t, "the cookie", set, "keel_8080=", "HttpOnly", "SameSite=Strict", "Max-Age=2592000")
	refused(t, press(t, s, link, tunnel), http.StatusUnauthorized, "keel link")
	cookie, _, _ := strings.Cut(set, ";")
	_, value, _ := strings.Cut(cookie, "=")
	refused(t, doWith(t, s, "GET /api/sessions", nil, headers{"Authorization": "Bearer " + value}), http.StatusUnauthorized)

	s.Kill()
	printed := regexp.MustCompile(`^Keel is listening on .*\n.*/sign-in#(\S+)\n`).FindStringSubmatch(s.Printed())
	if printed == nil {
		t.Fatal("no link follows the address")
	}
	for _, name := range []string{"keel.db", "keel.db-wal", "logs/keel.log"} {
		for _, credential := range []string{value, code, printed[1]} {
			_, hidden, _ := strings.Cut(credential, ".")
			equal(t, "a credential in "+name, strings.Contains(k.Read(filepath.Join(k.Home, name)), hidden), false)
		}
	}
	// The browser sends the cookies of the host's other Keels too.
	both := headers{"Cookie": "keel_8081=another.keel; " + cookie}
	contains(t, "after a restart", doWith(t, k.Serve(), "GET /api/sign-in", nil, anonymous, tunnel, both).Body, "expires_at")
}

func TestSignInsEnd(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	status := func(browser headers) int { return doWith(t, s, "GET /api/sessions", nil, browser).Status }
	first, second := signedIn(t, s, newLink(k), tunnel), signedIn(t, s, newLink(k), tunnel)
	stream, err := (&http.Client{Timeout: harness.Patience}).Do(requestWith(s, "GET /api/sessions/"+session+"/events", nil, first))
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()
	contains(t, "signing out", doWith(t, s, "DELETE /api/sign-in", nil, first).Header.Get("Set-Cookie"), "keel_8080=;", "Max-Age=0")
	if events, err := io.ReadAll(stream.Body); err != nil || !strings.Contains(string(events), "created") {
		t.Errorf("the stream gave %q, and ended with %v", events, err)
	}
	equal(t, "after one has signed out", []int{status(first), status(second)}, []int{401, 200})
	s.Kill()
	s = k.Serve()
	equal(t, "after a restart", []int{status(first), status(second)}, []int{401, 200})

	unused := newLink(k)
	equal(t, "keel sign-out", k.Run("sign-out"), harness.Exit{})
	equal(t, "after signing out everywhere", []int{status(second), press(t, s, unused).Status}, []int{401, 401})

	third := signedIn(t, s, newLink(k), tunnel)
	for _, token := range []string{"another-token", harness.Token} {
		s.Kill()
		k.Env = append(k.Env, "KEEL_TOKEN="+token)
		s = k.Serve()
		equal(t, "under "+token, []int{status(second), status(third)}, []int{401, 401})
	}
}

func TestAGuesserIsStoppedAndTheOwnerIsNot(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, echo)
	browser := signedIn(t, s, newLink(k), tunnel)
	var answers []harness.Response
	for i := range 30 {
		guess, forged := fmt.Sprint("guess.", i), headers{"X-Forwarded-For": fmt.Sprint("192.0.2.", i)}
		answers = []harness.Response{
			doWith(t, s, "GET /api/sessions", nil, forged, headers{"Authorization": "Bearer " + guess}),
			doWith(t, s, "GET /api/sessions", nil, forged, browser, headers{"Cookie": "keel_8080=" + guess}),
			press(t, s, "#"+guess, forged),
		}
	}
	for _, answer := range append(answers, s.Do("GET /api/sessions", nil)) {
		refused(t, answer, http.StatusTooManyRequests, "try again")
		equal(t, "has Retry-After", answer.Header.Get("Retry-After") != "", true)
	}
	for _, owner := range []headers{browser, signedIn(t, s, newLink(k), tunnel)} {
		equal(t, "the owner's browser", doWith(t, s, "GET /api/sessions", nil, owner).Status, http.StatusOK)
	}
}

// Redacting a stranger's own words would tell them that they had guessed right.
func TestRefusalsConfirmNoGuess(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, echo)
	for _, guess := range []headers{{"Host": harness.Token}, {"Origin": harness.Token}} {
		refused(t, doWith(t, s, "GET /api/sessions", nil, anonymous, guess), http.StatusForbidden, harness.Token)
	}
	refused(t, doWith(t, s, harness.Token+" /healthz", nil, anonymous), http.StatusUnauthorized)
}

func TestBehindAProxy(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.New(t, echo)
	k.Configure(`public_url = "https://keel.test/under/a/path"`)
	contains(t, "a path", k.Run("serve").Stderr, "config.toml:3", "no path")
	k.Configure(`public_url = "https://Keel.test:443/"`)
	s := k.Serve()
	contains(t, "the link", newLink(k), "https://keel.test/sign-in#")
	for _, host := range []string{"keel.test", ""} { // Some proxies put Keel's own address there.
		proxy := headers{"Host": host, "Origin": "https://keel.test"}
		contains(t, "the cookie", press(t, s, newLink(k), proxy).Header.Get("Set-Cookie"), "__Host-keel_https=", "Secure")
		browser := signedIn(t, s, newLink(k), proxy)
		equal(t, "a GET", doWith(t, s, "GET /api/sessions", nil, browser).Status, http.StatusOK)
		equal(t, "a POST", doWith(t, s, "POST /api/sessions", object{}, browser, proxy).Status, http.StatusCreated)
		refused(t, doWith(t, s, "POST /api/sessions", object{}, browser, headers{"Origin": "http://keel.test"}), http.StatusForbidden)
	}
}

func TestListeningBeyondLoopback(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	weak := k.Command("serve", "--listen", "0.0.0.0:0")
	weak.Env = append(weak.Env, "KEEL_TOKEN=1234")
	exit := harness.Start(t, weak)()
	equal(t, "a short token", []any{exit.Code, exit.Stdout}, []any{2, ""})
	contains(t, "a short token", exit.Stderr, "KEEL_TOKEN")

	s := k.ServeWith(k.Command("serve", "--listen", "0.0.0.0:0"))
	contains(t, "the link", newLink(k), "http://127.0.0.1:")
	name, _ := os.Hostname()
	for _, host := range []string{"", "localhost:8080", name + ":8080"} {
		equal(t, "the host "+host, doWith(t, s, "GET /api/sessions", nil, headers{"Host": host}).Status, http.StatusOK)
		refused(t, doWith(t, s, "GET /api/sessions", nil, anonymous, headers{"Host": host}), http.StatusUnauthorized)
	}
	for _, host := range []string{"other.test", "192.0.2.255"} {
		refused(t, doWith(t, s, "GET /api/sessions", nil, headers{"Host": host}), http.StatusForbidden, "public_url")
	}
	s.Stop()
	contains(t, "the warning", s.Printed(), "fewer than 20")
}

func TestBareKeelOpensItsLink(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n")
	if err := os.Chmod(filepath.Join(k.Dir, "bin/xdg-open"), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := k.Command("--listen", "127.0.0.1:0")
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(k.Dir, "bin"), "DISPLAY=:99")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Wait(), terminal.Close() }) // The end of the test kills it.
	harness.Eventually(t, "the link is opened", func() bool { return strings.HasSuffix(k.Read("opened"), "\n") })
	address, code, _ := strings.Cut(strings.TrimSpace(k.Read("opened")), "#")
	response, err := http.PostForm(address, url.Values{"code": {code}})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	equal(t, "cookies", len(response.Cookies()), 1)
}
