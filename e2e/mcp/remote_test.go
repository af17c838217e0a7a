//go:build linux

package mcp

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"keel/e2e/harness"
	"keel/internal/mcp"
)

func streamable(options *sdk.StreamableHTTPOptions) http.Handler {
	server := newServer()
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func listen(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func remote(name, address string) string { return fmt.Sprintf("[mcp.%s]\nurl = %q\n", name, address) }

// peek returns a request's body, and leaves it to be read.
func peek(r *http.Request) string {
	body, _ := io.ReadAll(r.Body) // A part will do.
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

func TestRemoteServerGetsHeadersAndSurvivesItsRestart(t *testing.T) {
	t.Parallel()
	var handler atomic.Value
	handler.Store(streamable(nil))
	var cut, strays atomic.Int32
	address := listen(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer gateway-token":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(peek(r), "cut me off"):
			cut.Add(1)
			panic(http.ErrAbortHandler)
		default:
			handler.Load().(http.Handler).ServeHTTP(w, r)
		}
	})
	elsewhere := listen(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) })
	moved := listen(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)
	const key = "headers = { Authorization = \"Bearer ${env:GATEWAY}\" }\n"
	r := start(t, remote("far", address)+key+remote("moved", moved)+key+remote("wrong", address)+`headers = { Authorization = "x" }`, "GATEWAY=gateway-token")

	equal(t, "a call", r.call("mcp__far__echo", object{"text": "one"}), "re: one")
	handler.Store(streamable(nil))
	equal(t, "a call after its restart", r.call("mcp__far__echo", object{"text": "two"}), "re: two")
	contains(t, "a call that is cut off", r.call("mcp__far__echo", object{"text": "cut me off"}), "not sent again")
	equal(t, "times it was sent", cut.Load(), 1)
	equal(t, "the next call", r.call("mcp__far__echo", object{"text": "three"}), "re: three")
	contains(t, "a wrong token", r.run(1, "mcp", "reconnect", "wrong"), "check the token")
	contains(t, "a redirect", r.run(1, "mcp", "reconnect", "moved"), "it redirects to "+elsewhere)
	equal(t, "requests that followed it", strays.Load(), 0)
}

func TestOlderAndNewerServersWork(t *testing.T) {
	t.Parallel()
	older := listen(t, sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return newServer() }, nil).ServeHTTP)
	stateless := streamable(&sdk.StreamableHTTPOptions{Stateless: true})
	newer := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(peek(r), `"initialize"`) {
			http.Error(w, "Unsupported protocol version", http.StatusBadRequest)
			return
		}
		stateless.ServeHTTP(w, r)
	})
	r := start(t, remote("older", older)+"sse = true\n"+remote("newer", newer))
	equal(t, "over HTTP+SSE", r.call("mcp__older__echo", object{"text": "hi"}), "re: hi")
	equal(t, "with no handshake", r.call("mcp__newer__echo", object{"text": "hi"}), "re: hi")
}

// A guarded server wants a token of its own issue, and the scope "write" for the tool "grow".
type guarded struct {
	url   string
	inner http.Handler

	mu sync.Mutex
	// asked is the latest authorization request.
	asked           url.Values
	access, refresh string
}

func (g *guarded) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if g.admit(w, r) {
		g.inner.ServeHTTP(w, r)
	}
}

func (g *guarded) admit(w http.ResponseWriter, r *http.Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	answer := func(status int, body object) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // Keel reports what it did not get.
	}
	switch r.URL.Path {
	case "/resource":
		answer(http.StatusOK, object{"resource": g.url + "/mcp", "authorization_servers": []string{g.url}})
	case "/.well-known/oauth-authorization-server":
		answer(http.StatusOK, object{
			"issuer": g.url, "authorization_endpoint": g.url + "/authorize", "token_endpoint": g.url + "/token",
			"registration_endpoint": g.url + "/register", "code_challenge_methods_supported": []string{"S256"},
		})
	case "/register":
		answer(http.StatusCreated, object{"client_id": "registered", "token_endpoint_auth_method": "none"})
	case "/authorize":
		g.asked = r.URL.Query()
		http.Redirect(w, r, g.asked.Get("redirect_uri")+"?code=c&state="+g.asked.Get("state"), http.StatusFound)
	case "/token":
		if oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != g.asked.Get("code_challenge") && r.FormValue("refresh_token") != g.refresh {
			answer(http.StatusBadRequest, object{"error": "invalid_grant"})
			break
		}
		g.access, g.refresh = rand.Text(), rand.Text()
		answer(http.StatusOK, object{"access_token": g.access, "refresh_token": g.refresh, "token_type": "Bearer", "expires_in": 3600})
	default:
		status, demand := http.StatusUnauthorized, `scope="read"`
		if r.Header.Get("Authorization") == "Bearer "+g.access {
			if !strings.Contains(peek(r), `"grow"`) || strings.Contains(g.asked.Get("scope"), "write") {
				return true
			}
			status, demand = http.StatusForbidden, `error="insufficient_scope", scope="write"`
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer %s, resource_metadata=%q", demand, g.url+"/resource"))
		w.WriteHeader(status)
	}
	return false
}

func (g *guarded) locked(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

// login runs keel mcp login with a browser that either reaches Keel or, being elsewhere, cannot.
func (r *rig) login(name string, paste bool) error {
	cmd := r.keel.Command("mcp", "login", name)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	keyboard, _ := cmd.StdinPipe() // Neither has been set.
	screen, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	browser := http.Client{Timeout: harness.Patience}
	if paste {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	page, _ := bufio.NewReader(screen).ReadString('\n') // Without one, it has failed.
	if response, err := browser.Get(strings.TrimSpace(page)); err != nil {
		_ = cmd.Process.Kill() // It may have ended.
	} else if response.Body.Close(); paste {
		fmt.Fprintf(keyboard, "not the address\n%s\n", response.Header.Get("Location"))
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("%w: %s", err, &complaints)
	}
	return nil
}

func TestSignInRefreshStepUpAndSignOut(t *testing.T) {
	t.Parallel()
	g := &guarded{inner: streamable(nil), access: "none yet", refresh: "none yet"}
	g.url = listen(t, g.ServeHTTP)
	r := start(t, remote("far", g.url+"/mcp"))
	echo := func(text string) string { return r.call("mcp__far__echo", object{"text": text}) }
	login := func(paste bool) {
		t.Helper()
		if err := r.login("far", paste); err != nil {
			t.Fatal(err)
		}
	}
	const how = "run `keel mcp login far`"
	contains(t, "a call before signing in", echo("hi"), how)
	equal(t, "the state", r.status("far").State, mcp.NeedsSignIn)

	login(false)
	var token string
	g.locked(func() { token, g.access = g.access, "expired" })
	contains(t, "secrets.toml", r.saved("secrets.toml"), token)
	r.keel.Write("leak.txt", token)
	contains(t, "the token in a result", r.call("read", object{"path": "leak.txt"}), "[secret:mcp.far.access_token]")
	equal(t, "a call with an expired token", echo("hi"), "re: hi")

	contains(t, "a call that needs more", r.call("mcp__far__grow", nil), how)
	r.api.Stop()
	login(true)
	r.api = r.keel.Serve()
	g.locked(func() {
		equal(t, "the scopes", slices.Sorted(strings.FieldsSeq(g.asked.Get("scope"))), []string{"read", "write"})
	})
	equal(t, "the call after stepping up", r.call("mcp__far__grow", nil), "done")

	g.locked(func() { g.access, g.refresh = "revoked", "revoked" })
	contains(t, "a call once all is revoked", echo("hi"), how)
	login(false)
	r.run(0, "mcp", "logout", "far")
	lacks(t, "secrets.toml", r.saved("secrets.toml"), "mcp.far")
	contains(t, "a call after signing out", echo("hi"), how)

	login(false)
	r.run(0, "mcp", "add", "far", g.url+"/other")
	contains(t, "a call at another URL", echo("hi"), how)
}
