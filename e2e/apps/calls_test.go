//go:build linux

package apps_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"keel/e2e/harness"
	"keel/internal/miniapp"
)

func TestTheAppInTheDocsWorks(t *testing.T) {
	w := start(t)
	page, err := os.ReadFile("../../docs/apps.md")
	w.equal("reading the page", err, nil)
	blocks := regexp.MustCompile("(?s)`([\\w/.]+)`:\n\n```\\w+\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	w.equal("the files on the page", len(blocks), 4)
	for _, block := range blocks {
		w.keel.Write("reading/"+block[1], block[2])
	}
	w.holds(w.run(0, "app", "check", "reading"), "Reading list", "Middlemarch", "It passes.")
	w.holds(w.run(0, "app", "install", "reading", "--yes"), "Installed: reading 1.0.0")
	w.equal("the books after a smoke test", w.call("reading", "list", `{}`), `[]`)

	session, before := w.api.Session(), w.app("reading").Revision
	w.holds(w.api.Ask(session, "@reading\n"+order("app__reading__add", object{"title": "Emma"})).Answer, `{"id":1}`)
	w.holds(w.succeed("GET /api/sessions/"+session+"/transcript", nil), "Added to the reading list")
	w.holds(w.run(0, "app", "call", "reading", "list"), `[{"id":1,"title":"Emma"}]`)
	w.equal("whether the revision moved", w.app("reading").Revision != before, true)
	w.holds(w.failure("reading", "add", `{"title": ""}`), "title")

	w.do(204, "DELETE /api/apps/reading/http/books/1", nil)
	w.holds(w.do(404, "DELETE /api/apps/reading/http/books/1", nil), "There is no such book.")
	w.equal("the books", w.call("reading", "list", `{}`), `[]`)
	bundled := w.do(200, "GET /api/apps/reading/page", nil)
	w.holds(bundled, "DELETE /books/")
	w.lacks(bundled, "from 'keel/page'", `from "keel/page"`)
}

func TestTheHookInTheDocsWorks(t *testing.T) {
	w := start(t)
	page, err := os.ReadFile("../../docs/apps.md")
	w.equal("reading the page", err, nil)
	block := regexp.MustCompile("(?s)```ts\n(// app.json has (.*?)\n.*?)```").FindStringSubmatch(string(page))
	w.install(sketch{id: "guard", manifest: decode[object](w, "{"+block[2]+"}"), files: files{"server.ts": block[1]}})
	session := w.sessionIn("full")
	w.holds(w.told(session, "bash", object{"command": "echo git push"}), "Pushing is left to the user.")
	w.holds(w.told(session, "bash", object{"command": "echo $((6 * 7))"}), "42")
}

func TestToolsAndRoutesShareAModuleAndADatabase(t *testing.T) {
	w := start(t)
	s := pad("pad", "1", "CREATE TABLE blobs (data BLOB);").
		with("write seen", `() => seen`).
		with("write echo", `(args) => db.get('SELECT ? AS value', args.value).value`).
		with("write mark", `() => { badge(3); console.log('marked', { n: 3 }) }`)
	s.top = `let seen;`
	s.exports = `routes: {
		'POST /items/{shelf}'(r) { seen = [r.params.shelf, r.query.by]; return reply(db.run('INSERT INTO items VALUES (?)', r.json().text), { status: 201 }) },
		'PUT /blob'({ body }) { db.run('INSERT INTO blobs VALUES (?)', body) },
		'POST /blob': () => db.get('SELECT data FROM blobs').data,
		'POST /html': () => reply('<script>1</script>', { type: 'text/html' }),
		'POST /broken'() { null.x },
	}`
	w.install(s)
	w.install(pad("other", "1"))

	w.call("pad", "add", `{"text": "茶 '; --"}`)
	w.holds(w.do(201, "POST /api/apps/pad/http/items/top%20left?by=me", object{"text": "two"}), `"id":2`)
	w.equal("the items", w.call("pad", "list", `{}`), `["茶 '; --","two"]`)
	w.equal("what the route left in the module", w.call("pad", "seen", `{}`), `["top left","me"]`)
	w.equal("another app's items", w.call("other", "list", `{}`), `[]`)
	for _, value := range []string{`1.5`, `9007199254740991`, `"2027-01-03 10:00:00"`, `"a\u0000b😀"`, `"007"`, `""`, `null`} {
		w.equal("a value that has been through SQL", w.call("pad", "echo", `{"value":`+value+`}`), value)
	}

	binary := "\x00\xff\xfe" + strings.Repeat("\x80", 1<<20) + "."
	w.do(204, "PUT /api/apps/pad/http/blob", []byte(binary))
	w.equal("whether the bytes came back", w.do(200, "POST /api/apps/pad/http/blob", nil) == binary, true)
	w.holds(w.api.Do("POST /api/apps/pad/http/html", nil).Header.Get("Content-Security-Policy"), "sandbox")
	w.do(400, "POST /api/apps/pad/http/items/top", []byte("{"))
	w.do(413, "PUT /api/apps/pad/http/blob", make([]byte, 17<<20))
	w.do(404, "GET /api/apps/pad/http/absent", nil)
	w.do(404, "POST /api/apps/pad/tools/absent", object{})
	w.do(500, "POST /api/apps/pad/http/broken", nil)
	unsigned := w.api.Request("POST /api/apps/pad/http/blob", nil)
	unsigned.Header.Del("Authorization")
	response, _ := harness.Try(unsigned)
	w.equal("the status with no sign-in", response.Status, 401)

	w.call("pad", "mark", `{}`)
	w.equal("the badge", w.app("pad").Badge, "3")
	w.holds(w.run(0, "app", "log", "pad"), "marked", "TypeError")

	var calls errgroup.Group
	for range 40 {
		request := w.api.Request("POST /api/apps/other/tools/add", object{"text": "x"})
		calls.Go(func() error {
			_, err := harness.Try(request)
			return err
		})
	}
	w.equal("calling at once", calls.Wait(), nil)
	w.equal("the items added at once", strings.Count(w.call("other", "list", `{}`), "x"), 40)
}

func TestAHandlerIsATransactionUpToEachAwait(t *testing.T) {
	w := start(t)
	const insert = `db.run("INSERT INTO items VALUES ('%s')");`
	w.install(pad("pad", "1", "CREATE TABLE parents (id INTEGER PRIMARY KEY); CREATE TABLE children (parent REFERENCES parents); CREATE VIRTUAL TABLE words USING fts5(text);").
		with("write throws", fmt.Sprintf(`() => { `+insert+` throw new Error('changed my mind') }`, "dropped")).
		with("write halves", fmt.Sprintf(`async () => { `+insert+` await sleep(1); `+insert+` throw new Refusal('halfway') }`, "kept", "dropped")).
		with("write sql", `({ sql }) => db.run(sql)`).
		with("read query", `({ sql }) => sql && db.all(sql)`))

	w.holds(w.failure("pad", "throws", `{}`), "changed my mind")
	w.holds(w.failure("pad", "halves", `{}`), "halfway")
	elsewhere := w.keel.Dir + "/elsewhere.db"
	for _, sql := range []string{
		"BEGIN", "COMMIT", "PRAGMA query_only = 0", "/* */ pragma foreign_keys = 0", "VACUUM INTO '" + elsewhere + "'",
		"ATTACH '" + elsewhere + "' AS other", "SELECT 1; ATTACH '" + elsewhere + "' AS other", "INSERT INTO children VALUES (7)",
	} {
		w.failure("pad", "sql", encode(object{"sql": sql}))
	}
	_, err := os.Stat(elsewhere)
	w.equal("whether no other database was made", os.IsNotExist(err), true)

	before := w.app("pad").Revision
	for _, sql := range []string{"DELETE FROM items", "DELETE FROM items RETURNING text", "DROP TABLE items", "SELECT 1; DELETE FROM items"} {
		w.failure("pad", "query", encode(object{"sql": sql}))
	}
	w.equal("the items", w.call("pad", "list", `{}`), `["kept"]`)
	w.equal("the revision after reads", w.app("pad").Revision, before)
	w.equal("the status after mere errors", w.app("pad").Status, miniapp.On)
}

func TestOnlyAnIdempotentCallIsRepeatedAfterAKill(t *testing.T) {
	w := start(t)
	// The first call of each hangs once it has written.
	const slow = `async ({ text }) => { db.run('INSERT INTO items VALUES (?)', text); if (db.all('SELECT 1 FROM items WHERE text = ?', text).length < 2) await sleep(100000); return 'finished' }`
	w.install(pad("pad", "1").with("write once", slow).with("idempotent again", slow))
	once := w.api.Send(w.api.Session(), order("app__pad__once", object{"text": "once"}))
	again := w.api.Send(w.api.Session(), order("app__pad__again", object{"text": "again"}))
	w.until("both have written", func() bool { return len(w.call("pad", "list", `{}`)) == len(`["once","again"]`) })
	children := w.children()
	w.crash()

	w.lacks(w.api.Await(once).Answer, "finished")
	w.holds(w.api.Await(again).Answer, "finished")
	items := w.call("pad", "list", `{}`)
	w.equal("the calls of the write", strings.Count(items, "once"), 1)
	w.equal("the calls of the idempotent one", strings.Count(items, "again"), 2)
	w.equal("the processes before the kill", len(children), 1)
	w.until("the app's process has ended with Keel", func() bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", children[0]))
		return len(status) == 0
	})
}

func TestOnlyAToolThatWritesIsAskedAbout(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1"))
	for _, mode := range []string{"read-only", "ask"} {
		session := w.sessionIn(mode)
		w.holds(w.told(session, "app__pad__list", nil), "[]")
		w.decide(w.asked(session, "app__pad__add", object{"text": "refused"}), "deny")
	}
	session := w.sessionIn("ask")
	w.decide(w.asked(session, "app__pad__add", object{"text": "approved"}), "once")
	w.told(w.sessionIn("auto"), "app__pad__add", object{"text": "unasked"})
	w.equal("the items", w.call("pad", "list", `{}`), `["approved","unasked"]`)
}

func TestAnAppHasAProcessOnlyWhileInUse(t *testing.T) {
	w := start(t, "KEEL_APP_IDLE=300ms")
	w.install(pad("pad", "1").with("write slow", `async () => { await sleep(900); return 'awake' }`))
	stopped := func() bool { return len(w.children()) == 0 && !w.app("pad").Running }
	w.until("the smoke test's process has ended", stopped)
	w.api.Ask(w.api.Session(), "@pad hello")
	w.equal("whether offering its tools leaves it stopped", stopped(), true)

	w.call("pad", "add", `{"text": "kept"}`)
	w.equal("a call that outlasts the idle time", w.call("pad", "slow", `{}`), `"awake"`)
	w.until("it has stopped", stopped)
	w.equal("the items", w.call("pad", "list", `{}`), `["kept"]`)
	w.equal("the status", w.app("pad").Status, miniapp.On)
}
