//go:build linux

package apps_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/miniapp"
)

// gate gives a sketch a server at which held() waits, and returns what lets it go on.
func (w *world) gate(s *sketch) (arrived <-chan struct{}, open func()) {
	arrivals, opened := make(chan struct{}, 1), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrivals <- struct{}{}
		<-opened
	}))
	open = sync.OnceFunc(func() { close(opened) })
	w.Cleanup(server.Close)
	w.Cleanup(open)
	s.top += "const held = () => fetch('" + server.URL + "');"
	s.manifest = object{"capabilities": object{"hosts": []string{server.Listener.Addr().String()}}}
	return arrivals, open
}

// begin calls a tool of the app pad, and returns what waits for the body of its answer.
func (w *world) begin(tool string) func() string {
	request, body := w.api.Request("POST /api/apps/pad/tools/"+tool, object{}), make(chan string, 1)
	go func() {
		response, _ := harness.Try(request) // Then the body is empty.
		body <- response.Body
	}()
	return func() string { return <-body }
}

func TestACallThatWaitsForAnotherNeitherHangsNorLies(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ first, second, told string }{
		"its write is dropped":    {`throw new Error('no')`, `db.run("INSERT INTO items VALUES ('lost')")`, "Nothing was saved"},
		"its pause is not served": {``, `sleep(1)`, "another call"},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			s := pad("pad", "1").with("read queued", `() => queued`).
				with("write first", `() => inTurn(async () => { await held(); `+c.first+` })`).with("write second", `() => inTurn(() => `+c.second+`)`)
			s.top = `let queue = Promise.resolve(), queued = 0;
				const inTurn = (work) => { const done = queue.then(work); queue = done.catch(() => {}); queued++; return done };`
			arrived, open := w.gate(&s)
			w.install(s)
			first := w.begin("first")
			<-arrived
			second := w.begin("second")
			w.until("both are queued", func() bool { return w.call("pad", "queued", `{}`) == "2" })
			open()
			first()
			w.holds(second(), c.told)
			w.equal("the items", w.call("pad", "list", `{}`), `[]`)
		})
	}
}

func TestAChangeThatIsRefusedCutsOffNoCall(t *testing.T) {
	w := start(t)
	s := pad("pad", "1").with("write slow", `async () => (await held(), 'finished')`)
	arrived, open := w.gate(&s)
	w.install(s)
	slow := w.begin("slow")
	<-arrived
	w.holds(w.refusal("POST /api/apps/pad/rollback", nil), "no other version")
	w.succeed("PATCH /api/apps/pad", object{"enabled": true})
	open()
	w.holds(slow(), "finished")
}

func TestAnErrorIsToldAsItIs(t *testing.T) {
	w := start(t)
	s := pad("pad", "1").with("write relay", `() => { throw new Error('CUDA out of memory') }`).
		with("write reject", `() => Promise.reject()`).with("write plan", `() => schedule('later', 'tomorrow')`)
	s.manifest, s.exports = object{"capabilities": object{"schedules": []object{{"job": "later"}}}}, `jobs: { later() {} }`
	w.install(s)
	w.holds(w.failure("pad", "relay", `{}`), "CUDA out of memory")
	w.lacks(w.failure("pad", "reject", `{}`), "memory")
	w.holds(w.failure("pad", "plan", `{}`), "needs a date", "tomorrow")
}

func TestAStatementThatIsRunAgainIsAsGoodAsNew(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1", "CREATE TABLE t (a); INSERT INTO t VALUES (1);").
		with("write sql", `({ all, undo }) => { const rows = all.map((sql) => db.all(sql)).at(-1); if (undo) throw new Error('undone'); return rows }`).
		with("read peek", `({ sql = 'SELECT 1' }) => db.all(sql)`).
		with("write extra", `() => db.get('SELECT ?', 1, 2)`))
	last := func(all ...string) string { return w.call("pad", "sql", encode(object{"all": all})) }
	const every = "SELECT * FROM t"

	for _, empty := range []string{"", ";", "-- later", "/* */"} {
		w.holds(w.failure("pad", "sql", encode(object{"all": []string{empty}})), "is empty")
	}
	w.holds(w.failure("pad", "extra", `{}`), "more values")
	w.equal("a row with a name twice", last("-- Both.\r\nSELECT 1 AS id, 2 AS id;\r\n"), `[{"id":2}]`)
	w.equal("numbers that JavaScript lacks", last("SELECT 9007199254740993 AS a, 9e999 AS b, NULL AS c"), `[{"a":"9007199254740993","b":"Inf","c":null}]`)
	for range 2 { // The second time each is prepared already.
		w.equal("a row that is read", w.call("pad", "peek", encode(object{"sql": every})), `[{"a":1}]`)
		last(every, "UPDATE t SET a = 1")
		w.holds(w.failure("pad", "peek", `{"sql": "UPDATE t SET a = 1"}`), "cannot be changed")
	}

	w.equal("a row with a new column", last(every, "ALTER TABLE t ADD b DEFAULT 2", every), `[{"a":1,"b":2}]`)
	w.failure("pad", "sql", encode(object{"all": []string{"ALTER TABLE t RENAME a TO c", every}, "undo": true}))
	w.equal("the row after a change that was dropped", last(every), `[{"a":1,"b":2}]`)
	w.crash()
	w.equal("a row of a table made anew", last(every, "DROP TABLE t", "CREATE TABLE t AS SELECT 3 AS z", every), `[{"z":3}]`)
}

func TestAnAppHasKeelsTimeZone(t *testing.T) {
	w := start(t, "TZ=Asia/Shanghai")
	w.install(pad("pad", "1").with("read hour", `() => [new Date(1e12).getHours(), db.get("SELECT time(1e9, 'unixepoch', 'localtime') AS t").t]`))
	w.equal("01:46:40 UTC", w.call("pad", "hour", `{}`), `[9,"09:46:40"]`)
}

func TestAPackageAsMacOSAndWindowsLeaveIt(t *testing.T) {
	w := start(t)
	s := pad("pad", "1")
	s.files = files{"migrations/._001.sql": "\x00\x05\x16\x07", "\xcb\xb5\xc3\xf7.txt": "named in GBK"}
	w.keel.Write("pad.zip", string(zipped("pad/", s.draw())))
	w.holds(w.run(0, "app", "install", "pad.zip", "--yes"), "Installed: pad 1")
	w.holds(w.run(0, "app", "install", filepath.Join(w.write(pad("pad", "2").draw()), "app.json"), "--yes"), "Installed: pad 2")
}

func TestAHookThatWorksHidesNoneThatFails(t *testing.T) {
	w := start(t)
	s := sketch{id: "shaky", exports: `hooks: { before() {}, after() { throw new Error('lost my footing') } }`}
	s.manifest = object{"hooks": object{"before": []string{"read|write"}, "after": []string{"read"}}}
	w.holds(w.refusal("POST /api/app-reviews", object{"source": w.write(s.draw())}), "hooks", "read|write")

	s.manifest = object{"hooks": object{"before": []string{"read"}, "after": []string{"read"}}}
	w.install(s)
	w.keel.Write("plain", "a pear")
	session := w.api.Session()
	for range 3 {
		w.holds(w.told(session, "read", object{"path": "plain"}), "withholds")
	}
	w.equal("the status", w.app("shaky").Status, miniapp.Broken)
}
