//go:build linux

package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
)

func TestPagesAreReadAndUsedAsTheyAreReallyBuilt(t *testing.T) {
	s := serve(t, "/{$}", `<!DOCTYPE html><p id=out>Waiting</p>
		<p>Price: <b>4</b>.<i>20</i></p><div style="display:flex"><span>3</span><span>5<i style="margin-left:1em">7</i></span></div><pre>one
two</pre>
		<p><span style="cursor:pointer" onclick="out.textContent='First'">Remove</span> <span style="cursor:pointer" onclick="out.textContent='Second'">Remove</span>
		<p><input type=checkbox id=box style="position:absolute;left:-9999px"><label for=box>Styled</label>
		<div role=combobox><input aria-label=City onkeyup="out.textContent='Suggesting '+this.value"></div>
		<ul role=menu><li role=menuitem>File<ul role=menu><li role=menuitem>Save</ul></ul>
		<div><template shadowrootmode=open><button onclick="out.textContent='Pressed'"><slot></slot></button></template><span>Slotted</span></div>
		<button onclick="window.open('/allow')">Connect</button> <a href=/paper.pdf>Paper</a>`,
		"/allow", `<button onclick="opener.out.textContent='Allowed'; window.close()">Allow</button>`)
	s.give("/paper.pdf", "application/pdf", "%PDF-1.4\n")
	s.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	r := browsing(t, s)
	r.has(r.do("browser_open", s.at("/locked")), "status 401")
	page := r.do("browser_open", s.at("/"))
	r.has(page, "Price: 4.20\n3 5 7\none\ntwo\n", `menuitem "Save"]`)
	r.has(r.act(page, "click", "Remove", ""), "+ Second")
	r.has(r.act(page, "click", "Styled", ""), `"Styled" checked]`)
	r.has(r.act(page, "type", "City", "Os"), "+ Suggesting Os")
	r.has(r.do("browser_act", object{"action": "click", "text": "Slotted"}), "+ Pressed")
	r.has(r.act(page, "click", "Paper", ""), "Downloaded", "paper.pdf")
	r.has(r.act(r.act(page, "click", "Connect", ""), "click", "Allow", ""), "Tab 2 has closed", "Allowed")
}

func TestNothingIsDoneInABrowserThatIsGone(t *testing.T) {
	s := serve(t, "/form", `<input type=password aria-label=Word oninput="fetch('/typed')">`)
	r := browsing(t, s)
	r.do("browser_open", s.at("/form"))
	lock, _ := os.Readlink(filepath.Join(r.Home, "browser/profile/SingletonLock"))
	pid, err := strconv.Atoi(lock[strings.LastIndex(lock, "-")+1:])
	if err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Fatalf("the browser's lock is %q", lock)
	}
	harness.Eventually(t, "the browser is gone", func() bool { return r.processes() == 0 })
	r.has(r.do("browser_look", object{}), "browser_open")

	run := r.api.Ask(r.session, r.plan("browser_act", r.on(r.do("browser_open", s.at("/form")), "type", "Word", "hunter2")))
	r.has(r.pending()[0].Note, `is called "Word"`)
	r.kill()
	r.api = r.Serve()
	harness.Call[object](r.api, "POST /api/approvals/"+r.pending()[0].ID, object{"decision": "once"})
	r.has(r.api.Await(run.ID).Answer, "no page is open")
	r.lacks(s.asked(), "typed")
}
