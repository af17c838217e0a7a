//go:build linux

package apps_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestFetchReachesOnlyTheHostsGranted(t *testing.T) {
	w := start(t)
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	granted := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if to := r.FormValue("to"); to != "" {
			http.Redirect(out, r, to, http.StatusFound)
			return
		}
		fmt.Fprintf(out, "%s %s %s", r.Method, r.Header.Get("X-Mine")+r.Header.Get("Authorization"), body)
	}))
	defer granted.Close()
	host := granted.Listener.Addr().String()

	const get = `async ({ url, ...options }) => url && (await fetch(url, options)).text()`
	s := sketch{id: "online", tools: map[string]string{"write send": get, "read get": get}, manifest: object{"capabilities": object{"hosts": []string{host}}}}
	w.holds(w.install(s).Text, host)
	s.id, s.manifest = "offline", nil
	w.install(s)

	post := encode(object{"url": granted.URL, "method": "POST", "headers": object{"x-mine": "yes"}, "body": []int{1}})
	w.equal("a post", w.call("online", "send", post), `"POST yes [1]"`)
	w.holds(w.call("online", "get", encode(object{"url": granted.URL + "?to=/here"})), "GET")
	w.holds(w.failure("online", "get", post), "read")
	w.holds(w.failure("offline", "send", post), "hosts")
	for _, url := range []string{other.URL, granted.URL + "?to=" + other.URL} {
		w.holds(w.failure("online", "send", encode(object{"url": url})), other.Listener.Addr().String())
	}
	w.failure("online", "send", encode(object{"url": "file://" + w.keel.Home + "/config.toml"}))
	w.equal("the requests to the other host", strays.Load(), int32(0))

	w.run(0, "rules", "deny", "net:"+host)
	w.holds(w.failure("online", "send", post), "net:"+host)
}

func TestAnAppUsesModelsWithoutTheirKey(t *testing.T) {
	w := newWorld(t, obedient)
	w.keel.Configure("[routes]\ntranscription = [\"fake/m\"]")
	w.api = w.keel.Serve()
	s := sketch{id: "granted", manifest: object{"capabilities": object{"generate": true, "transcribe": true}}, tools: map[string]string{
		"read ask":   `() => generate('Name a fruit.', { instructions: 'Be terse.' })`,
		"write hear": `({ audio }) => transcribe(Bytes.fromBase64(audio))`,
	}}
	w.equal("the powers", len(w.install(s).Powers) >= 2, true)
	w.equal("the requests of the smoke test", len(w.keel.Model.Requests()), 0)
	s.id, s.manifest = "plain", nil
	w.holds(w.refusal("POST /api/app-reviews", object{"source": w.write(s.draw())}), "generate")
	s.tools["write ask"] = s.tools["read ask"]
	delete(s.tools, "read ask")
	w.install(s)

	audio := encode(object{"audio": base64.StdEncoding.EncodeToString(fakemodel.Recording("opus"))})
	w.holds(w.failure("plain", "ask", `{}`), "generate")
	w.holds(w.failure("plain", "hear", audio), "transcribe")
	w.equal("the requests that were not granted", len(w.keel.Model.Requests())+len(w.keel.Model.Orders()), 0)

	w.holds(w.call("granted", "ask", `{}`), "re: Name a fruit.")
	request := w.keel.Model.Requests()[0]
	w.holds(request.System, "Be terse.")
	w.equal("the tools that it was offered", len(request.Tools), 0)
	w.holds(w.call("granted", "hear", audio), fakemodel.Heard)
	w.holds(w.succeed("GET /api/usage?by=model", nil), `"requests":2`)
	w.lacks(w.failure("granted", "hear", `{"audio": "AAAA"}`)+w.run(0, "app", "log", "granted"), harness.Key)
}

func TestJobsOutliveARestart(t *testing.T) {
	w := start(t)
	s := pad("pad", "1").with("write plan", `({ job, ms }) => schedule(job, new Date(Date.now() + ms))`)
	s.manifest = object{"capabilities": object{"schedules": []object{
		{"job": "later"}, {"job": "once"}, {"job": "again", "effect": "idempotent"}, {"job": "yearly", "cron": "0 0 29 2 *"},
	}}}
	s.top = `const job = (text, hangs) => async () => {
		db.run('INSERT INTO items VALUES (?)', text);
		if (hangs && db.all('SELECT 1 FROM items WHERE text = ?', text).length < 2) await sleep(100000);
	};`
	s.exports = `jobs: { later: job('later'), yearly: job('yearly'), once: job('once', true), again: job('again', true) }`
	w.holds(w.install(s).Text, "yearly")
	runs := func(job string) int { return strings.Count(w.call("pad", "list", `{}`), job) }

	w.holds(w.failure("pad", "plan", `{"job": "undeclared", "ms": 0}`), "undeclared")
	w.call("pad", "plan", `{"job": "once", "ms": 0}`)
	w.call("pad", "plan", `{"job": "again", "ms": 0}`)
	w.until("both have begun", func() bool { return runs("once")+runs("again") == 2 })
	w.call("pad", "plan", `{"job": "later", "ms": 1500}`)
	w.crash()
	w.until("the jobs that were owed have run", func() bool { return runs("later") > 0 && runs("again") > 1 })
	w.equal("the runs of each", fmt.Sprint(runs("later"), runs("once"), runs("again"), runs("yearly")), "1 1 2 0")
}
