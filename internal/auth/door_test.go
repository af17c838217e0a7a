package auth

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/config"
	"keel/internal/store"
)

const (
	token   = "a-token-that-is-long-enough"
	local   = "127.0.0.1:50000"
	proxied = `public_url = "https://keel.test"`
)

// guardOf returns a guard that is called directly, with no socket.
func guardOf(t testing.TB, address, token, settings string) *Guard {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "config.toml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	conf, err := config.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), filepath.Join(dir, "keel.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	g, err := New(db, conf, http.NotFoundHandler(), nil).Open(address, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)), token, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func request(from, route, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	r := httptest.NewRequest(method, "http://localhost:7420"+path, strings.NewReader(body))
	r.RemoteAddr = from
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func send(g *Guard, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	g.ServeHTTP(w, r)
	return w
}

func withToken(g *Guard, from, token string) *httptest.ResponseRecorder {
	return send(g, request(from, "GET /api/x", "", "Authorization", "Bearer "+token))
}

func withCookie(g *Guard, cookie string) *httptest.ResponseRecorder {
	return send(g, request(local, "GET /api/x", "", "Cookie", cookie))
}

func redeem(g *Guard, link string) *httptest.ResponseRecorder {
	_, code, _ := strings.Cut(link, "#")
	return send(g, request(local, "POST /sign-in", "code="+code, "Content-Type", "application/x-www-form-urlencoded"))
}

func cookieOf(w *httptest.ResponseRecorder) string {
	cookie, _, _ := strings.Cut(w.Header().Get("Set-Cookie"), ";")
	return cookie
}

func expect(t *testing.T, what string, w *httptest.ResponseRecorder, status int) {
	t.Helper()
	if w.Code != status {
		t.Errorf("%s: %d %s, want %d", what, w.Code, w.Body, status)
	}
}

func TestLinksAndCookiesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := guardOf(t, "127.0.0.1:7420", token, "")
		prompt, late := g.Link().URL, g.Link().URL
		time.Sleep(LinkLife - time.Second)
		cookie := cookieOf(redeem(g, prompt))
		time.Sleep(2 * time.Second)
		expect(t, "a late link", redeem(g, late), http.StatusUnauthorized)
		time.Sleep(signInLife - time.Minute)
		expect(t, "a cookie on its last day", withCookie(g, cookie), http.StatusOK)
		time.Sleep(time.Minute)
		expect(t, "an old cookie", withCookie(g, cookie), http.StatusUnauthorized)
	})
}

func TestTheLimitStopsGuessesAndThenRelents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := guardOf(t, "0.0.0.0:7420", token, "")
		for range 3 * freeGuesses {
			expect(t, "the same old token", withToken(g, "192.0.2.2:1", "old"), http.StatusUnauthorized)
		}
		var tested atomic.Int32
		var guessers sync.WaitGroup
		for i := range 100 {
			guessers.Go(func() {
				if withToken(g, fmt.Sprintf("[2001:db8::%d]:1", i), fmt.Sprint("guess", i)).Code == http.StatusUnauthorized {
					tested.Add(1)
				}
			})
		}
		if guessers.Wait(); tested.Load() != freeGuesses {
			t.Errorf("%d guesses were tested", tested.Load())
		}
		limited := withToken(g, "[2001:db8::1]:1", token)
		if expect(t, "the right token, past the limit", limited, http.StatusTooManyRequests); limited.Header().Get("Retry-After") != "60" {
			t.Errorf("Retry-After is %q", limited.Header().Get("Retry-After"))
		}
		expect(t, "another client", withToken(g, "192.0.2.2:1", token), http.StatusOK)
		time.Sleep(guessInterval)
		expect(t, "after the wait", withToken(g, "[2001:db8::1]:1", token), http.StatusOK)
		expect(t, "one more guess", withToken(g, "[2001:db8::1]:1", "a"), http.StatusUnauthorized)
		expect(t, "and another", withToken(g, "[2001:db8::1]:1", "b"), http.StatusTooManyRequests)
	})
}

func TestManyAddressesGainNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		strong, weak := guardOf(t, "0.0.0.0:7420", token, ""), guardOf(t, "0.0.0.0:7420", "test-token", "")
		for i := range mostGuessers + 10 {
			from := fmt.Sprintf("198.18.%d.%d:1", i/256, i%256)
			withToken(strong, from, from)
			if got := withToken(weak, from, from).Code; (got == http.StatusTooManyRequests) != (i >= freeGuesses) {
				t.Fatalf("guess %d at a weak token gave %d", i, got)
			}
		}
		if n := strong.guesses.guessers.Len(); n != mostGuessers {
			t.Errorf("%d guessers are remembered", n)
		}
		expect(t, "the weak token on this machine", withToken(weak, local, "test-token"), http.StatusOK)
	})
}

func TestWhoTheClientIs(t *testing.T) {
	const trusting = `trusted_proxies = ["10.0.0.0/8", "192.0.2.9"]`
	for _, c := range []struct{ settings, from, forwarded, want string }{
		{"", local, "192.0.2.1", thisMachine},
		{"", "127.9.9.9:1", "", thisMachine},
		{proxied, local, "192.0.2.7, 192.0.2.1", "192.0.2.1"},
		{proxied, local, "192.0.2.7, 127.0.0.1", thisMachine},
		{proxied, local, "192.0.2.7, nonsense", thisMachine},
		{proxied, "10.0.0.1:1", "192.0.2.1", "10.0.0.1"},
		{trusting, "10.0.0.1:1", "192.0.2.7, [2001:db8::5]:80, 192.0.2.9", "2001:db8::/64"},
		{trusting, "[::ffff:192.0.2.3]:1", "192.0.2.1", "192.0.2.3"},
	} {
		g := guardOf(t, "0.0.0.0:7420", token, c.settings)
		if got := g.site.client(request(c.from, "GET /", "", "X-Forwarded-For", c.forwarded)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestALinkSignsInOneBrowserEvenInARace(t *testing.T) {
	g := guardOf(t, "127.0.0.1:7420", token, "")
	link := g.Link().URL
	var cookies atomic.Int32
	var browsers sync.WaitGroup
	for range 8 {
		browsers.Go(func() {
			if cookieOf(redeem(g, link)) != "" {
				cookies.Add(1)
			}
		})
	}
	if browsers.Wait(); cookies.Load() != 1 {
		t.Errorf("%d browsers got a cookie", cookies.Load())
	}
}

func BenchmarkGuard(b *testing.B) {
	g := guardOf(b, "127.0.0.1:7420", token, "")
	for header, value := range map[string]string{"Authorization": "Bearer " + token, "Cookie": cookieOf(redeem(g, g.Link().URL))} {
		b.Run(header, func(b *testing.B) {
			w, r := httptest.NewRecorder(), request(local, "GET /api/x", "", header, value)
			for b.Loop() {
				g.ServeHTTP(w, r)
			}
		})
	}
}
