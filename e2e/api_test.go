//go:build linux

package e2e

import (
	"bufio"
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/store/pgtest"
	"keel/internal/transcript"
)

// routes returns every route that the API describes, with its description.
func routes(s *harness.Server) map[string]object {
	all := map[string]object{}
	for path, methods := range harness.Call[struct{ Paths map[string]map[string]object }](s, "GET /api/openapi.json", nil).Paths {
		for method, operation := range methods {
			all[strings.ToUpper(method)+" "+path] = operation
		}
	}
	return all
}

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Env = slices.DeleteFunc(k.Env, func(v string) bool { return strings.HasPrefix(v, "KEEL_TOKEN=") })
	s := k.Serve()
	token := strings.TrimSpace(k.Run("token").Stdout)
	with := func(route, token string) harness.Response {
		request := s.Request(route, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := harness.Try(request)
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
	equal(t, "with the generated token", with("GET /api/sessions", token).Status, http.StatusOK)
	refused(t, with("GET /api/nothing", token), http.StatusNotFound, "openapi.json")

	described := routes(harness.New(t, echo).Serve())
	described["GET /api/openapi.json"], described["GET /healthz/../api/sessions"] = nil, nil
	delete(described, "GET /healthz")
	for route := range described {
		for _, wrong := range []string{"", token + "x"} {
			refused(t, with(strings.ReplaceAll(route, "{id}", "x"), wrong), http.StatusUnauthorized, "keel token")
		}
	}
	equal(t, "health", with("GET /healthz", "").Status, http.StatusOK)
}

func TestTheDocsListEveryRoute(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../docs/*.md")
	var docs []byte
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, text...)
	}
	for route := range routes(harness.New(t, echo).Serve()) {
		contains(t, "the docs", string(docs), "`"+route)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	messages := "POST /api/sessions/" + session + "/messages"
	refused(t, s.Do(messages, object{"txt": "hi"}), http.StatusUnprocessableEntity, "text", "body.txt")
	refused(t, s.Do(messages, object{"text": "hi", "mode": "now"}), http.StatusUnprocessableEntity, "queue, steer")
	refused(t, s.Do(messages, object{"text": " \n"}), http.StatusUnprocessableEntity, "empty")
	refused(t, s.Do(messages, []byte(`{"text":`)), http.StatusBadRequest, "JSON")
	refused(t, s.Do(messages, object{"text": strings.Repeat("x", 1<<20+1)}), http.StatusRequestEntityTooLarge, "1 MB")
	refused(t, s.Do("POST /api/sessions/absent/messages", object{"text": "hi"}), http.StatusNotFound, "absent")
	refused(t, s.Do("GET /api/runs/"+session+"-1?wait=soon", nil), http.StatusUnprocessableEntity, "30s")
	refused(t, s.Do("GET /api/sessions?cursor=x", nil), http.StatusUnprocessableEntity, "cursor")
	equal(t, "requests", len(k.Model.Requests()), 0)

	// A body past the limit is refused before any of it has been sent.
	for route, limit := range map[string]string{messages: "8 MB", "POST /v1/chat/completions": "32 MB", "POST /api/blobs": "32 MB"} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.SetDeadline(time.Now().Add(harness.Patience))
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 5000000000\r\n\r\n", route, harness.Token)
		answer, _ := bufio.NewReader(conn).ReadString('}')
		contains(t, route, answer, "413", limit)
		conn.Close()
	}
}

// guarantee: health-is-deep
func TestHealthTriesTheStoreAndTheOwnership(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, _ := serve(t, echo)
	health := harness.Call[map[string]string](s, "GET /healthz", nil)
	equal(t, "status", health["status"], "ok")
	equal(t, "the version", k.Run("--version").Stdout, "keel version "+health["version"]+"\n")

	tamper(t, k, `UPDATE owner SET epoch = epoch + 1`)
	refused(t, s.Do("GET /healthz", nil), http.StatusServiceUnavailable, "taken over")
	tamper(t, k, `DROP TABLE owner`)
	refused(t, s.Do("GET /healthz", nil), http.StatusServiceUnavailable, "keel.db")
}

// tamper changes the database behind Keel's back.
func tamper(t *testing.T, k *harness.Keel, statement string) {
	t.Helper()
	if k.Database != "" {
		pgtest.Query(t, k.Database, statement)
		return
	}
	db, err := sql.Open("sqlite", filepath.Join(k.Home, "keel.db")+"?_pragma=busy_timeout(5000)")
	if err == nil {
		defer db.Close()
		_, err = db.Exec(statement)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, steps(bash("true"), say("ok")))
	s.Ask(session, "go")
	contains(t, "metrics", s.Do("GET /metrics", nil).Body, "# TYPE keel_runs_total counter", `keel_runs_total{status="completed"} 1`,
		"keel_model_request_seconds_count 2", `keel_call_seconds_count{failed="false"} 1`, "keel_sessions_running", "go_goroutines")
}

// guarantee: long-runs-outlive-transport
func TestAStreamResumesWithNoGapAndNoRepeat(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k, s, session := serve(t, steps(bash("echo 1").Call("glob", object{"pattern": "*"}), fakemodel.Reply{Text: "one two three", Hold: hold, HoldAfter: 2}))
	run := s.Send(session, "go")

	// Hang up after every event, and kill Keel midway.
	var ids []int64
	for seen := int64(0); ; {
		events := follow(t, s, session, seen)
		update := last(events.until(func(u transcript.Update) bool { return u.ID != 0 }))
		if ids, seen = append(ids, update.ID), update.ID; update.Type == "ended" {
			break
		}
		_ = events.close()
		if update.Type == "request" && len(k.Model.Requests()) <= 2 && len(ids) > 4 {
			k.AwaitRequests(2)
			s.Kill()
			s = k.Serve()
			k.AwaitRequests(3)

			// A follower who joins in the middle of a reply gets all of it.
			late, text := follow(t, s, session, seen), ""
			late.until(func(u transcript.Update) bool {
				if ofDelta(journal.DeltaText)(u) {
					text += u.Delta.Text
				}
				return strings.Contains(text, "two")
			})
			equal(t, "the text so far", strings.TrimSpace(text), "one two")
			close(hold)
		}
	}
	for i, id := range ids {
		equal(t, "event id", id, int64(i+1))
	}
	equal(t, "the last id", last(ids), harness.Call[journal.Session](s, "GET /api/sessions/"+session, nil).Seq)
	ends(t, s.Await(run), journal.Completed, "one two three")
}

// guarantee: long-runs-outlive-transport
func TestNoWayInTimesOutOnASilentRun(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k, s, session := serve(t, steps(fakemodel.Reply{Text: "at last", Hold: hold}))
	run := s.Send(session, "go")
	events := follow(t, s, session, 0)
	ask := harness.Start(t, k.Command("ask", "go"))
	answers := make(chan string)
	for route, body := range map[string]any{
		"GET /api/runs/" + run + "?wait=10m": nil,
		"POST /v1/chat/completions":          object{"model": "keel", "messages": []object{{"role": "user", "content": "go"}}},
	} {
		go func() {
			response, err := harness.Try(s.Request(route, body))
			answers <- fmt.Sprint(response.Body, err)
		}()
	}
	for alive := 0; alive < 3 && events.lines.Scan(); { // Longer than any timeout that the server has for a request.
		if events.lines.Text() == ": keep-alive" {
			alive++
		}
	}
	close(hold)
	for _, answer := range []string{last(events.until(ofType("ended"))).Answer, ask().Stdout, <-answers, <-answers} {
		contains(t, "the answer", answer, "at last")
	}
}

// guarantee: responses-bounded
func TestListsArePagedAndResponsesBounded(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply { return say(words(r)[:2]) })
	k.WriteConfig(k.Read(k.Home+"/config.toml") + "context_window = 9000000\n")
	k.Run("session", "list")
	for route, operation := range routes(s) {
		if regexp.MustCompile(`schemas/(Page|Transcript)`).MatchString(fmt.Sprint(operation["responses"])) {
			contains(t, route, fmt.Sprint(operation["parameters"]), "name:cursor", "name:limit", "maximum:200")
		}
	}
	for i := range 6 {
		k.Write(fmt.Sprint(i, "/file"), "")
		s.Do("POST /api/projects", object{"path": fmt.Sprint(k.Dir, "/", i)})
		s.Session()
		s.Ask(session, fmt.Sprint(i, " ", strings.Repeat("x", 900_000)))
	}
	walk := func(route string) (sizes []int) {
		seen := map[string]bool{}
		for cursor, first := "", true; first || cursor != ""; first = false {
			page := harness.Call[store.Page[object]](s, route+"&cursor="+url.QueryEscape(cursor), nil)
			for _, item := range page.Items {
				key := fmt.Sprint(item["id"], item["run_id"], item["name"])
				equal(t, "a repeat of "+key, seen[key], false)
				seen[key] = true
			}
			sizes, cursor = append(sizes, len(page.Items)), page.Next
		}
		return sizes
	}
	equal(t, "sessions", walk("GET /api/sessions?plain=true&limit=3"), []int{3, 3, 1})
	equal(t, "projects", walk("GET /api/projects?limit=3"), []int{3, 3})
	equal(t, "commands", walk("GET /api/commands?limit=10")[0], 10)
	equal(t, "turns, cut short by their size", walk("GET /api/sessions/"+session+"/transcript?limit=200"), []int{3, 3})
	refused(t, s.Do("GET /api/sessions?limit=201", nil), http.StatusUnprocessableEntity, "200")

	k.Write("huge", strings.Repeat("x", 33<<20))
	file := "GET /api/sessions/" + session + "/file?path=huge"
	refused(t, s.Do(file, nil), http.StatusRequestEntityTooLarge, "Range")
	part := s.Request(file, nil)
	part.Header.Set("Range", "bytes=-3")
	response, _ := harness.Try(part)
	equal(t, "a part of it", response.Body, "xxx")

	// Lists do not read what they leave out: damage there goes unnoticed.
	tamper(t, k, `UPDATE events SET body = '{' WHERE run < 6`)
	equal(t, "sessions, with the leaders", len(titles(s, "")), 13)
	equal(t, "the latest turn", harness.Call[transcript.Transcript](s, "GET /api/sessions/"+session+"/transcript?limit=1", nil).Items[0].Answer, "5 ")
}
