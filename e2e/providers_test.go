//go:build linux

package e2e

import (
	"bufio"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/setup"
	"keel/internal/store"
)

// inFrontOf serves a fake model behind a handler, which reports whether it has answered.
func inFrontOf(t *testing.T, fake *fakemodel.Server, first func(http.ResponseWriter, *http.Request) bool) (baseURL string) {
	t.Helper()
	behind, err := url.Parse(fake.URL)
	if err != nil {
		t.Fatal(err)
	}
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: behind.Scheme, Host: behind.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !first(w, r) {
			relay.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + behind.Path
}

func TestAKeyThatFailsCoolsDown(t *testing.T) {
	t.Parallel()
	k := harness.New(t, agreeing)
	var (
		mu    sync.Mutex
		tried []string
	)
	address := inFrontOf(t, k.Model, func(w http.ResponseWriter, r *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		tried = append(tried, key)
		status, refuses := map[string]int{"revoked-key": 401, "limited-key": 429, "spent-key": 402}[key]
		if refuses {
			w.Header().Set("Retry-After", "3600")
			http.Error(w, `{"error":{"message":"not with `+key+`"}}`, status)
		}
		return refuses
	})
	k.Env = append(k.Env, "SECOND=limited-key")
	k.WriteConfig(fmt.Sprintf("model = \"p/m\"\ntitles = false\n[providers.p]\nbase_url = %q\napi_key = \"revoked-key\"\napi_keys = [\"env:SECOND\", \"spent-key\", %q]\n", address, harness.Key))
	s := k.Serve()
	session := s.Session()
	ends(t, s.Ask(session, "one"), journal.Completed, "ok")
	ends(t, s.Ask(s.Session(), "two"), journal.Completed, "ok")
	equal(t, "the keys tried", tried, []string{"revoked-key", "limited-key", "spent-key", harness.Key, harness.Key})
	contains(t, "what the user is told", notes(s, session), "Key 1 failed, so key 2 is next", "Key 3 failed")
	if seen := notes(s, session) + s.Do("GET /api/config", nil).Body + s.Ask(session, "spent-key limited-key").ID + s.Turns(session)[1].Input.Text; strings.Contains(seen, "-key") {
		t.Errorf("a key shows in %s", seen)
	}
}

func TestSigningInToOpenRouter(t *testing.T) {
	t.Parallel()
	for _, pasted := range []bool{false, true} {
		k := harness.Bare(t)
		k.Model = harness.Fake(t, fakemodel.Config{Profile: "openrouter", Models: []string{"anthropic/claude-sonnet-4.6"}, Script: agreeing})
		var challenge sync.Map
		address := inFrontOf(t, k.Model, func(w http.ResponseWriter, r *http.Request) bool {
			switch query := r.URL.Query(); {
			case r.URL.Path == "/auth" && query.Get("code_challenge_method") == "S256":
				challenge.Store("the-code", query.Get("code_challenge"))
				http.Redirect(w, r, query.Get("callback_url")+"?code=the-code", http.StatusFound)
			case strings.HasSuffix(r.URL.Path, "/auth/keys"):
				var body map[string]string
				_ = json.NewDecoder(r.Body).Decode(&body)
				sum := sha256.Sum256([]byte(body["code_verifier"]))
				if want, _ := challenge.LoadAndDelete(body["code"]); want != base64.RawURLEncoding.EncodeToString(sum[:]) {
					http.Error(w, "Invalid code or code_verifier", http.StatusForbidden)
					break
				}
				fmt.Fprintf(w, `{"key":%q}`, harness.Key)
			default:
				return false
			}
			return true
		})
		k.WriteConfig(fmt.Sprintf("[providers.openrouter]\nbase_url = %q\n", address))

		cmd := k.Command("login")
		stdin, _ := cmd.StdinPipe()
		stderr, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(stderr)
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "http") {
			t.Log(lines.Text())
		}
		browser := http.Client{}
		if pasted {
			browser.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
				fmt.Fprintln(stdin, "\n"+strings.TrimPrefix(r.URL.String(), "http://"))
				return http.ErrUseLastResponse
			}
		}
		response, err := browser.Get(lines.Text())
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		equal(t, "its end", cmd.Wait(), nil)
		equal(t, "a turn", k.Run("ask", "hi").Stdout, "ok\n")
		equal(t, "the key in config.toml", strings.Contains(k.Read(k.Home+"/config.toml"), harness.Key), false)

		s := k.Serve()
		refused(t, s.Do("POST /api/setup/consent", object{"provider": "openrouter", "code": "the-code", "verifier": strings.Repeat("v", 43)}), http.StatusUnprocessableEntity, "start again")
		refused(t, s.Do("POST /api/setup/sign-in", object{"provider": "anthropic"}), http.StatusUnprocessableEntity, "no sign-in")
	}
}

func TestModelsAreDiscoveredAndPriced(t *testing.T) {
	t.Parallel()
	k := harness.New(t, agreeing)
	claude := harness.Fake(t, fakemodel.Config{Profile: "anthropic", Models: []string{"claude-haiku-4-5", "claude-unheard-of"}, Script: agreeing})
	down := fakemodel.Start(fakemodel.Config{Key: "another"})
	t.Cleanup(down.Close)
	k.Configure(harness.Provider("anthropic", claude) + harness.Provider("down", down))
	s := k.Serve()
	models := harness.Call[store.Page[setup.Model]](s, "GET /api/models", nil).Items
	var shown []string
	for _, m := range models {
		shown = append(shown, fmt.Sprint(m.Name, " ", m.Window, " ", m.Price, " ", m.Error != ""))
	}
	equal(t, "the models", shown, []string{
		"anthropic/claude-haiku-4-5 200000 {1 0.1 1.25 5 0} false", "anthropic/claude-unheard-of 0 {0 0 0 0 0} false", "down 0 {0 0 0 0 0} true", "fake/m 0 {0 0 0 0 0} false",
	})
	contains(t, "in a terminal", k.Run("models", "anthropic").Stdout, "200k", "$1 in, $5 out")
	equal(t, "the exit code for an unknown provider", k.Run("models", "nosuch").Code, 2)
	contains(t, "a bad grouping", k.Run("usage", "--by", "x").Stderr, `Cannot group by "x"`)

	session := s.Session()
	s.Await(s.Post(session, object{"text": "hi", "model": "anthropic/claude-haiku-4-5"}))
	turn := s.Turns(session)[0]
	if want := models[0].Price.Of(turn.Usage); want == 0 || math.Abs(turn.Cost-want) > 1e-12 {
		t.Errorf("the turn cost %g, want %g", turn.Cost, want)
	}
}

// guarantee: budget-winds-down
func TestSpendingCaps(t *testing.T) {
	t.Parallel()
	// Each request has about 1,000 tokens, and so costs about ten cents.
	for _, limit := range []string{"dollars = 0.35", "tokens = 3500", "daily_dollars = 0.35", "daily_tokens = 3500"} {
		k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
			if r.NoCalls || len(r.Tools) == 0 {
				return say("So far.")
			}
			return call("glob", object{"pattern": fmt.Sprint(r.Step())})
		})
		k.Configure("[budget]\n" + limit)
		k.WriteConfig(k.Read(k.Home+"/config.toml") + "[providers.fake.models.m]\ninput = 100\noutput = 100.0\n")
		s := k.Serve()
		run, key := s.Ask(s.Session(), "go"), strings.Fields(limit)[0]
		ends(t, run, journal.Failed, "So far.")
		contains(t, limit, run.Error, "budget."+key)
		requests := len(k.Model.Requests())
		if requests < 4 || requests > 6 {
			t.Errorf("with %s there were %d requests", limit, requests)
		}

		s.Kill()
		s = k.Serve()
		contains(t, limit+", in the next run", s.Ask(s.Session(), "again").Error, "budget."+key)
		equal(t, limit+" lets the next run ask", len(k.Model.Requests()) > requests, !strings.HasPrefix(key, "daily"))
	}
	k := harness.New(t, agreeing)
	k.Configure("[budget]\ndaily_dollars = 1")
	contains(t, "a cap with no price", k.Run("doctor").Stdout, "price of fake/m is not known")
}
