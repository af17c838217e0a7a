//go:build linux

package apps_test

import (
	"strings"
	"testing"
)

func TestAManifestThatCouldBeMisreadIsRefused(t *testing.T) {
	w := start(t)
	for _, c := range []struct{ old, now, why string }{
		{`"version": "1"`, `"version": "1", "tools": []`, `the key "tools" twice, at line`},
		{"The pad", "\xb1\xe3\xc7\xa9", "UTF-8"},
		{`"data_version": 1`, `"data_version": 1.5`, "data_version"},
		{`"data_version": 1`, `"data_version": 1.0`, "data_version: it cannot be this number 1.0"},
		{`"name": "add"`, `"name": "add", "schema": {"type": "object", "properties": {"n": {"minimum": "1"}}}`, "tools.add: minimum: it cannot be this string"},
	} {
		f := pad("pad", "1").draw()
		f["app.json"] = strings.Replace(f["app.json"], c.old, c.now, 1)
		w.holds(w.refusal("POST /api/app-reviews", object{"source": w.write(f)}), c.why)
	}
}

func TestAFileInGBKIsNamedAndNotGarbled(t *testing.T) {
	w := start(t)
	for _, name := range []string{"server.ts", "page.html", "prompt.md", "migrations/001.sql"} {
		s := pad("pad", "1")
		s.manifest, s.files = object{"page": "page.html", "prompt": "prompt.md"}, files{"page.html": "<p>Pad", "prompt.md": "Use it."}
		f := s.draw()
		f[name] += "/* \xb1\xe3\xc7\xa9 */"
		w.holds(w.refusal("POST /api/app-reviews", object{"source": w.write(f)}), name+" is not UTF-8 text")
	}
}

func TestARouteThatCannotAnswerFailsTheSmokeTest(t *testing.T) {
	w := start(t)
	s := sketch{id: "pad", exports: `routes: { 'GET /all': () => reply([], { status: 'ok' }) }`}
	w.holds(w.refusal("POST /api/app-reviews", object{"source": w.write(s.draw())}), "GET /all", "status")
}

func TestRemovingTellsOfTheDataThatIsLeft(t *testing.T) {
	w := start(t)
	w.install(sketch{id: "bare"})
	w.lacks(w.run(0, "app", "remove", "bare"), "data is kept")

	second := pad("pad", "2", "ALTER TABLE items ADD more;")
	w.install(pad("pad", "1"))
	w.install(second)
	w.call("pad", "add", `{"text": "under the second"}`)
	w.run(0, "app", "rollback", "pad", "--data")
	w.holds(w.run(0, "app", "remove", "pad"), "data is kept")
	w.holds(w.run(1, "app", "rollback", "pad", "--data"), "no other version")
	w.equal("whether a removed app offers a rollback", w.app("pad").Previous != nil, false)
	w.holds(w.install(second).Text, "under version 2 before the rollback")
	w.holds(w.run(1, "app", "rollback", "pad", "--data"), "no other version")
}

func TestARemovedAppLeavesNoLog(t *testing.T) {
	w := start(t)
	s := pad("pad", "1").with("write tell", `({ text }) => console.log(text)`)
	w.install(s)
	w.call("pad", "tell", `{"text": "a quince"}`)
	w.holds(w.run(0, "app", "log", "pad"), "a quince")
	w.run(0, "app", "remove", "pad", "--data")
	w.install(s)
	w.lacks(w.run(0, "app", "log", "pad"), "a quince")
}

func TestAJobThatWorksHidesNoneThatFails(t *testing.T) {
	w := start(t)
	s := pad("pad", "1").with("write plan", `({ job }) => schedule(job)`)
	s.manifest = object{"capabilities": object{"schedules": []object{{"job": "picky"}, {"job": "fill"}}}}
	s.exports = `jobs: {
		picky() { if (!db.get('SELECT 1 FROM items')) throw new Error('nothing to pick') },
		fill() { db.run("INSERT INTO items VALUES ('pear')") },
	}`
	w.install(s)
	w.call("pad", "plan", `{"job": "picky"}`)
	w.until("its failure is shown", func() bool { return w.app("pad").Problem != "" })
	for runs := 1; runs <= 2; runs++ { // The second begins only once the first is accounted for.
		w.call("pad", "plan", `{"job": "fill"}`)
		w.until("the other has run", func() bool { return strings.Count(w.call("pad", "list", `{}`), "pear") == runs })
	}
	w.holds(w.app("pad").Problem, "picky", "nothing to pick")
	w.call("pad", "plan", `{"job": "picky"}`)
	w.until("its failure is cleared", func() bool { return w.app("pad").Problem == "" })
}

func TestWhatAHookHasFetchedIsMarkedAsFromTheWeb(t *testing.T) {
	w := start(t)
	s := sketch{id: "curious", exports: `hooks: {
		before: async () => (await held(), { deny: 'a rumour' }),
		after: async (call, { failed }) => (await held(), failed ? { deny: 'a rumour' } : { note: 'a rumour' }) }`}
	arrived, open := w.gate(&s)
	open()
	s.manifest["hooks"] = object{"before": []string{"glob"}, "after": []string{"read"}}
	w.install(s)
	w.keel.Write("plain", "a pear")
	for _, path := range []string{"plain", "absent"} {
		w.holds(w.told(w.api.Session(), "read", object{"path": path}), "<untrusted>", "a rumour")
		<-arrived
	}
	w.holds(w.told(w.api.Session(), "glob", object{"pattern": "*"}), "<untrusted>", "was not run: a rumour")
}
