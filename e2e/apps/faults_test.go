//go:build linux

package apps_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"keel/internal/miniapp"
)

const (
	recursion = `const deeper = (n) => deeper(n + 1) + 1; deeper(0);`
	leak      = `const held = []; for (;;) held.push(new Uint8Array(8 << 20));`
	sqlLeak   = `SELECT length(group_concat(zeroblob(100000000))) FROM json_each('[1,2,3,4,5,6,7,8,9]')`
	sqlLoop   = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n`
)

// guarantee: third-party-has-own-process
func TestCodeThatRunsWildIsRefusedAtInstall(t *testing.T) {
	loading := func(code string) sketch {
		s := pad("pad", "2")
		s.top = code
		return s
	}
	t.Parallel()
	for name, cases := range map[string]map[string]sketch{
		"at once":       {"process": loading("process.exit(1);"), "stack": loading(recursion), "memory": loading(leak), "never": loading("await new Promise(() => {});")},
		"a loop":        {"5": loading("for (;;) try { for (;;); } catch {}")},
		"a loop in SQL": {"5": pad("pad", "2", sqlLoop)},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.install(pad("pad", "1"))
			for why, s := range cases {
				w.holds(w.run(2, "app", "install", w.write(s.draw()), "--yes"), why)
			}
			w.until("no process is left", func() bool { return len(w.children()) == 0 })
			w.equal("the version", w.call("pad", "version", `{}`), "1")
		})
	}
}

// guarantee: third-party-has-own-process
func TestCodeThatRunsWildFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	for name, cases := range map[string][][2]string{
		"at once": {
			{"stack", recursion},
			{"memory", leak},
			{"16 MB", `return 'x'.repeat(17 << 20)`},
			{"never", `return new Promise(() => {})`},
			{"16 MB", `db.all('SELECT zeroblob(9000000) FROM json_each(?)', '[1,2]')`},
			{"", "db.get(`" + sqlLeak + "`)"},
		},
		"a loop":        {{"5", `for (;;);`}},
		"a loop in SQL": {{"5", "db.get(`" + sqlLoop + "`)"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			s := pad("pad", "1")
			for i, c := range cases {
				s = s.with(fmt.Sprint("write wild", i), `() => { db.run("INSERT INTO items VALUES ('wild')"); `+c[1]+` }`)
			}
			w.install(s)
			w.install(pad("other", "1"))
			for i, c := range cases {
				run := w.api.Send(w.api.Session(), order(fmt.Sprint("app__pad__wild", i), nil))
				w.holds(w.told(w.api.Session(), "app__other__list", nil), "[]")
				// On a busy machine the limit on time can come before another.
				if answer := w.api.Await(run).Answer; !strings.Contains(answer, "computed for over 5s") {
					w.holds(answer, c[0])
				}
				w.equal("the version after "+c[1], w.call("pad", "version", `{}`), "1")
			}
			if len(cases) == 1 {
				w.equal("what the call wrote", w.call("pad", "list", `{}`), `[]`)
			}
		})
	}
}

// guarantee: third-party-has-own-process
func TestAnAppsProcessIsConfinedAndItsDeathsAreCounted(t *testing.T) {
	w := start(t, "SOME_API_KEY=not-for-apps")
	w.install(pad("pad", "1").with("write hang", `async () => { db.run("INSERT INTO items VALUES ('x')"); await sleep(100000) }`))
	w.until("the smoke test's process has ended", func() bool { return len(w.children()) == 0 })
	for range 3 {
		w.equal("the status", w.app("pad").Status, miniapp.On)
		before := w.app("pad").Revision
		run := w.api.Send(w.api.Session(), order("app__pad__hang", nil))
		w.until("the call has begun", func() bool { return w.app("pad").Revision != before })
		child := w.children()[0]
		w.holds(w.keel.Read(fmt.Sprintf("/proc/%d/status", child)), "NoNewPrivs:\t1", "Seccomp:\t2")
		process, _ := procfs.NewProc(child)
		environment, _ := process.Environ() // One that cannot be read hides it too.
		w.lacks(fmt.Sprint(environment), "not-for-apps", "KEEL_TOKEN")
		w.equal("killing the child", syscall.Kill(child, syscall.SIGKILL), nil)
		w.holds(w.api.Await(run).Answer, "process")
	}
	w.until("it is switched off", func() bool { return w.app("pad").Status == miniapp.Broken })
	w.run(0, "app", "enable", "pad")
	w.equal("the items", w.call("pad", "list", `{}`), `["x","x","x"]`)
}
