//go:build linux

package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/browser"
)

// browsers limits the tests that have one, since each is a dozen processes.
var browsers = make(chan struct{}, 2)

func chromium(t *testing.T) string {
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("there is no Chromium")
	}
	t.Parallel()
	browsers <- struct{}{}
	t.Cleanup(func() { <-browsers })
	return path
}

func browsing(t *testing.T, open ...*site) *rig {
	r := start(t, fmt.Sprintf("[browser]\npath = %q", chromium(t)), open...)
	t.Cleanup(r.kill) // Or it may still write to its profile as that is removed.
	return r
}

func (r *rig) kill() {
	r.api.Kill()
	harness.Eventually(r.T, "no browser outlives Keel", func() bool { return r.processes() == 0 })
}

// number finds an element in a snapshot, as a model would.
func (r *rig) number(snapshot, name string) int {
	r.Helper()
	found := regexp.MustCompile(`\[(\d+) \w+ "`+regexp.QuoteMeta(name)).FindAllStringSubmatch(snapshot, -1)
	if found == nil {
		r.Fatalf("%q is not in:\n%s", name, snapshot)
	}
	n, _ := strconv.Atoi(found[len(found)-1][1])
	return n
}

func (r *rig) on(snapshot, action, name, text string) object {
	r.Helper()
	return object{"action": action, "element": r.number(snapshot, name), "text": text}
}

func (r *rig) act(snapshot, action, name, text string) string {
	r.Helper()
	return r.do("browser_act", r.on(snapshot, action, name, text))
}

// processes counts those that have a profile of this Keel's.
func (r *rig) processes() (n int) {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range all {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), "--user-data-dir="+r.Home) {
			n++
		}
	}
	return n
}

const password = "correct-horse-battery"

// shop has an order form for those who have signed in, and gives a receipt for it.
func shop(t *testing.T) *site {
	s := serve(t, "/login", `<title>Sign in</title><form method=post action=/session><label>User <input name=user></label>
		<label>Secret word <input name=word type=password></label><button>Enter</button></form>`)
	s.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("word") == password {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user"), MaxAge: 3600})
		}
		http.Redirect(w, r, "/order", http.StatusSeeOther)
	})
	s.HandleFunc("GET /order", func(w http.ResponseWriter, r *http.Request) {
		user, err := r.Cookie("user")
		if err != nil {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		fmt.Fprintf(w, `<!DOCTYPE html><meta charset=utf-8><h1>Order for %s</h1><form method=post enctype=multipart/form-data>
			<p><label>Note <textarea name=note>old</textarea></label><p><label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
			<p><label><input type=checkbox name=gift> Gift</label><p><label>Day <input type=date name=day></label><p><label>Card number <input name=n></label>
			<p><input type=file name=logo hidden><button type=button onclick="logo.click()">Choose a logo</button><p style="margin-top:3000px"><button>Order</button></form>`, user.Value)
	})
	s.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		logo, header, _ := r.FormFile("logo")
		content, _ := io.ReadAll(logo)
		w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
		fmt.Fprintln(w, r.FormValue("note"), r.FormValue("size"), r.FormValue("gift"), r.FormValue("day"), r.FormValue("n"), header.Filename, string(content))
	})
	return s
}

func TestARunSignsInFillsAFormDownloadsAndPresents(t *testing.T) {
	s := shop(t)
	r := browsing(t, s)
	r.api.Do("PUT /api/secrets/SHOP", object{"value": password})
	r.Write("logo.txt", "a keel")
	login := r.do("browser_open", s.at("/order"))
	r.has(login, "<untrusted>", "Sign in · "+s.url+"/login")
	r.lacks(login, "refused") // As a call to its makers would be.
	r.has(r.act(login, "type", "User", "buyer"), "What changed:", `textbox "User" = "buyer"]`)
	r.has(r.decide("deny", "fill:"+s.url+"/login", "browser_act", r.on(login, "type", "Secret word", "guess")), "denied")
	form := r.decide("once", "secret:SHOP", "browser_act", object{"action": "type", "element": r.number(login, "Secret word"), "secret": "SHOP", "submit": true})
	r.has(form, "# Order for buyer", `of ["Small" "Large"]`)
	r.has(r.act(login, "click", "Enter", ""), "has no element")

	r.do("browser_act", r.on(form, "type", "Note", "你好\tkeel"), "browser_act", r.on(form, "select", "Size", "Large"), "browser_act", r.on(form, "type", "Day", "2026-03-01"))
	r.has(r.act(form, "select", "Size", "Huge"), `only ["Small","Large"]`)
	r.has(r.act(form, "click", "Gift", ""), `checkbox "Gift" checked]`)
	r.decide("once", "fill:"+s.url+"/order", "browser_act", r.on(form, "type", "Card number", "4242"))
	r.decide("once", "send:"+s.url+"/order", "browser_act", object{"action": "upload", "element": r.number(form, "Choose a logo"), "paths": []string{"logo.txt"}})
	r.Write("logo.txt", "not what was approved")
	done := r.act(form, "click", "Order", "")
	saved := regexp.MustCompile(`Downloaded \d+ bytes to (\S+receipt.txt)`).FindStringSubmatch(done)
	if saved == nil {
		t.Fatal(done)
	}
	r.do("present", object{"path": saved[1]})
	r.has(r.api.Do("GET /api/sessions/"+r.session+"/transcript?limit=1", nil).Body, `"presented"`, "receipt.txt")
	r.has(r.Read(saved[1]), "你好\tkeel l on 2026-03-01 4242 logo.txt a keel")
	r.has(fmt.Sprint(r.Traces(password)), "[secrets.toml]")

	r.session = r.api.Session()
	r.has(r.do("browser_open", s.at("/order")), "# Order for buyer")
	r.api.Do("DELETE /api/browser/profile", nil)
	r.has(r.do("browser_open", s.at("/order")), "Sign in")
}

func TestTabsDialogsFramesAndLogs(t *testing.T) {
	other := serve(t, "/pay", `<p style="margin:40px"><label>CVC <input></label><button onclick="this.textContent='Paid'">Pay</button>`)
	s := serve(t, "/two", `<title>Two</title>Second page`, "/{$}", `<title>One</title><p id=out>Waiting</p>
		<p><button onclick="out.textContent=prompt('Your name?')">Ask</button> <a href=/two target=_blank>More</a> <a href=/two>On</a>
		<div onclick="fetch('/data').then(r=>r.text()).then(t=>{out.textContent=t;console.error('late',{a:1})})">Plain words</div>
		<div style="position:relative"><button>Under</button><div style="position:absolute;inset:0">Cookies!</div></div>
		<table><tr><th>Port<th>Chart<tr><td>Oslo<td><a href=/c>Open</a></table><div contenteditable aria-label=Editor></div>
		<iframe srcdoc="<button onclick='this.textContent=1+1'>Near</button>"></iframe><div style="height:2000px"></div>
		<iframe style="margin-left:300px" src="`+strings.Replace(other.url, "127.0.0.1", "localhost", 1)+`/pay"></iframe>`)
	r := browsing(t, s, other)
	r.has(r.do("browser_look", object{}), "no page is open")
	page := r.do("browser_open", s.at("/"))
	r.has(page, "Port | Chart |\nOslo | [")

	r.has(r.act(page, "click", "Ask", ""), `A dialog (prompt) is open: "Your name?"`)
	r.has(r.act(page, "click", "On", ""), "A dialog")
	r.has(r.do("browser_act", object{"action": "accept", "text": "Keel"}), "What changed:\n- Waiting\n+ Keel")
	r.has(r.do("browser_act", object{"action": "click", "text": "Plain words"}), "+ Hello", "New errors in the console: 1")
	r.has(r.do("browser_look", object{"at": "console"}), "error: late {a: 1}")
	r.has(r.do("browser_look", object{"at": "network"}), "200 GET "+s.url+"/data")
	r.has(r.act(page, "click", "Under", ""), "covered by", "Cookies!")
	r.has(r.act(page, "type", "Editor", "rich"), `= "rich"`)
	r.has(r.do("browser_act", object{"action": "press", "text": "Backspace"}), `= "ric"`)
	r.has(r.do("browser_act", object{"action": "press", "text": "x"}), "use type")
	r.has(r.act(page, "click", "Near", ""), `button "2"`)
	r.has(r.act(page, "click", "Pay", ""), `button "Paid"`)
	r.has(r.decide("once", "fill:http://localhost", "browser_act", r.on(page, "type", "CVC", "123")), `= "123"`)
	r.has(r.do("browser_act", object{"action": "scroll", "text": "top"}), "Scrolled to 0 of", "Nothing on the page changed")

	r.has(r.decide("session", "script:"+s.url, "browser_act", object{"action": "evaluate", "text": "await 1; ({title: document.title})"}), `It returned: {"title":"One"}`)
	r.has(r.do("browser_act", object{"action": "evaluate", "text": "nope()"}), "ReferenceError")
	r.do("browser_act", object{"action": "evaluate", "text": "setTimeout(() => out.textContent = 'Ready now', 700)"})
	r.has(r.do("browser_look", object{"until": "ready now"}), "Ready now")
	r.has(r.do("browser_look", object{"at": "full_screenshot"}), "screenshot.jpg")
	r.has(string(r.Model.Requests()[len(r.Model.Requests())-1].Body), "data:image/jpeg")

	r.has(r.act(page, "click", "More", ""), "opened tab 2", "Second page")
	r.has(r.do("browser_tabs", object{"action": "list"}), "Tab 1: One", "/two (current)")
	r.has(r.do("browser_tabs", object{"action": "close"}), "Tab 2 has closed", s.url+"/ (current)")
	r.has(r.act(page, "click", "On", ""), "Tab 1: Two")
	r.has(r.do("browser_tabs", object{"action": "back"}), "Tab 1: One", "Plain words")
	r.has(r.do("browser_open", object{"url": s.url + "/two", "new_tab": true}), "Tab 3: Two")
	page = r.do("browser_tabs", object{"action": "switch", "tab": 1})

	r.setMode("read-only")
	r.has(r.act(page, "click", "On", ""), "read-only")
	r.setMode("ask")
	r.has(r.decide("once", "act:"+s.url, "browser_act", r.on(page, "click", "On", "")), "Second page")
}

// lure tries every way that a page has to a closed site.
func lure(t *testing.T, closed *site) *site {
	s := serve(t, "/lure", strings.ReplaceAll(`<img src=URL/image><iframe src=URL/frame></iframe><a href=URL/link>Go</a><script>fetch('URL/fetch')</script>`, "URL", closed.url),
		"/sly", strings.ReplaceAll(`<script>new WebSocket('ws://HOST/socket'); new Worker(URL.createObjectURL(new Blob(["fetch('http://HOST/worker')"]))); open('http://HOST/popup')</script>`, "HOST", closed.host))
	s.Handle("/away", http.RedirectHandler(closed.url+"/redirect", http.StatusFound))
	return s
}

// guarantee: fetch-stays-public
func TestTheBrowserStaysOffPrivateAddresses(t *testing.T) {
	closed := serve(t, "/form", `<label>Search <input></label>`)
	s := lure(t, closed)
	r := browsing(t, s)
	r.has(r.do("browser_open", closed.at("/")), "refused", "private or local")
	r.has(r.do("browser_open", object{"url": "file:///etc/hostname"}), "only http and https")
	r.has(r.act(r.do("browser_open", s.at("/lure")), "click", "Go", ""), "refused: "+closed.host)
	r.has(r.do("browser_open", s.at("/away")), "refused: "+closed.host)
	r.has(r.do("browser_open", s.at("/sly")), "refused: "+closed.host)
	if closed.asked() != "" {
		t.Errorf("the closed site was asked for %s", closed.asked())
	}
	r.has(r.decide("once", "net:"+closed.host, "browser_open", object{"url": closed.url, "private": true}), "Hello")
	r.decide("deny", "send:"+closed.url, "browser_act", r.on(r.decide("once", "send:", "browser_open", closed.at("/form")), "type", "Search", "hunter2"))
}

// guarantee: fetch-stays-public
func TestTheUsersOwnBrowserIsJoinedOnRequestAndLeftAsItWas(t *testing.T) {
	closed, profile := serve(t), t.TempDir()
	s := lure(t, closed)
	theirs := exec.Command(chromium(t), "--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir="+profile,
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", closed.url+"/theirs")
	theirs.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := theirs.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Kill(-theirs.Process.Pid, syscall.SIGKILL); _ = theirs.Wait() })
	harness.Eventually(t, "their page is open", func() bool { return closed.asked() != "" })
	port, _ := os.ReadFile(profile + "/DevToolsActivePort")
	address := "http://127.0.0.1:" + strings.Fields(string(port))[0]

	r := start(t, fmt.Sprintf("[browser]\nattach = %q", address), s)
	r.has(r.decide("once", "attach:"+address, "browser_tabs", object{"action": "attach"}), "Tab 1 is closed to you")
	r.has(r.do("browser_tabs", object{"action": "switch", "tab": 1}), "refused")
	r.has(r.do("browser_open", s.at("/lure")), "Tab 2", `link "Go"`, "refused: "+closed.host)
	r.has(r.do("browser_open", s.at("/away")), "refused: "+closed.host)
	r.lacks(closed.asked(), "image", "frame", "fetch", "redirect")
	r.do("browser_tabs", object{"action": "quit"})
	list, _ := http.NewRequest(http.MethodGet, address+"/json", nil)
	tabs, _ := harness.Try(list)
	r.has(tabs.Body, "/theirs")
}

func TestBrowsersKeepApartAndNoneOutlivesItsUse(t *testing.T) {
	s := serve(t, "/spin", `<button onclick="for(;;);">Spin</button>`)
	r := browsing(t, s)
	r.has(harness.Call[browser.BrowserTrial](r.api, "POST /api/browser/test", nil).Product, "Chrome/")

	first := r.session
	spinning := r.api.Send(first, r.plan("browser_act", r.on(r.do("browser_open", s.at("/spin")), "click", "Spin", "")))
	r.session = r.api.Session()
	r.has(r.do("browser_open", s.at("/")), "blank profile", "Hello")
	r.api.Do("POST /api/runs/"+spinning+"/stop", nil)
	r.api.Await(spinning)
	second := r.session
	r.session = first
	r.has(r.do("browser_tabs", object{"action": "close"}, "browser_open", s.at("/")), "Hello")

	r.kill()
	r.api, r.session = r.Serve(), second
	r.has(r.do("browser_look", object{}), "no page is open")
	harness.Call[object](r.api, "PATCH /api/config", object{"browser": object{"idle_minutes": 0.005}})
	r.has(r.do("browser_open", s.at("/")), "Hello")
	harness.Eventually(t, "an idle browser closes", func() bool { return r.processes() == 0 })

	harness.Call[object](r.api, "PATCH /api/config", object{"browser": object{"path": r.Dir + "/none"}})
	r.has(r.do("browser_open", s.at("/")), "Install Chromium or Chrome")
}
