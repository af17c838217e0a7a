//go:build linux

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// script does what a message says.
func script(r *fakemodel.Request) fakemodel.Reply {
	switch said := r.LastUser(); {
	case r.Step() > 0:
		return fakemodel.Say("Booked.")
	case strings.Contains(said, "Book"):
		return fakemodel.Call("ask_user", harness.Object{"question": "Which day, <b>Monday</b>?"})
	case strings.Contains(said, "Run"):
		return fakemodel.Call("bash", harness.Object{"command": "true", "host": true})
	case strings.Contains(said, "Links"):
		return fakemodel.Say("[Telephone number](tel:123)\n\n[Harbour website](http://localhost:1/tides?a=1&b=2)")
	}
	return fakemodel.Say("A **keel** keeps a boat upright.")
}

// chat begins one in a window that has just been opened.
func (d *desk) chat(text string) {
	d.t.Helper()
	d.see("What shall we work on")
	d.write(text)
	d.press("Return")
	d.awaitWindow(text)
}

// guarantee: no-orphan-service
func TestWindowChatsSurvivesItsServiceAndLeavesNothing(t *testing.T) {
	d := newDesk(t, script)
	app := d.launch()
	d.chat("What is a keel")
	d.see("keeps a boat upright")
	d.write("a draft that must last")
	d.shoot("chat")

	d.Configure(`listen = "nowhere"`)
	d.signalService(syscall.SIGKILL)
	d.see("nowhere")
	d.shoot("down")

	d.Configure(`listen = "127.0.0.1:0"`) // So it comes back on another port.
	harness.Eventually(t, "the draft can be sent", func() bool {
		d.press("Return")
		return len(d.Model.Requests()) > 1
	})
	d.see("a draft that must last")
	d.shoot("back")
	if body := string(d.Model.Requests()[1].Body); !strings.Contains(body, "What is a keel") || !strings.Contains(body, "a draft that must last") {
		t.Errorf("the draft did not go to its chat: %s", body)
	}

	if err := app.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	d.awaitNothingLeft(app)
}

func TestWindowSaysWhyItCannotStartAndQuitsWithNoTray(t *testing.T) {
	d := newDesk(t, script)
	d.Configure("language = \"zh\"\nlisten = \"nowhere\"")
	app := d.launch("--hidden")
	d.awaitWindow("Keel 没有在运行")
	d.see("nowhere")
	d.shoot("down")
	d.Configure(`listen = "127.0.0.1:0"`)
	d.see("What shall we work on")
	d.press("alt+F4")
	d.awaitNothingLeft(app)
}

func TestWindowRestsInTheTrayAndNotifies(t *testing.T) {
	d := newDesk(t, script)
	tray, notices, service := d.newTray(), d.newNotifications(), d.Serve()
	ask := func(text string) string { return service.Send(service.Session(), text) }
	app := d.launch()
	d.see("What shall we work on")
	hide := func() {
		d.press("alt+F4")
		harness.Eventually(t, "the window has gone", func() bool { return d.window("Keel$") == "" })
	}

	hide()
	ask("Book a table")
	question := "Book a table: Which day, &lt;b&gt;Monday&lt;/b&gt;?"
	notices.await(t, nil, question)
	run := ask("Run it")
	approval := "Run it: Waiting for your approval to use bash."
	notices.await(t, nil, question, approval)

	if err := d.bus.Emit(notificationsPath, notificationsName+".ActionInvoked", uint32(1), "default"); err != nil {
		t.Fatal(err)
	}
	d.run("xdotool", "windowactivate", "--sync", d.awaitWindow("Book a table · Keel"))
	d.shoot("clicked")

	// What comes while the user is at the window is not told, then or later. What no longer waits is taken back.
	ask("Book a room")
	d.awaitWindow(`^\(3\)`)
	service.Do("POST /api/runs/"+run+"/stop", nil)
	notices.await(t, []uint32{2}, question, approval)
	hide()
	ask("And a hull")
	notices.await(t, []uint32{2}, question, approval, "And a hull: A keel keeps a boat upright.")

	if err := (<-tray.items).Call("org.kde.StatusNotifierItem.Activate", 0, int32(0), int32(0)).Err; err != nil {
		t.Fatal(err)
	}
	d.awaitWindow("Keel$")

	hide()
	d.awaitNothingLeft(d.launch())
	d.awaitWindow("Keel$")

	if err := app.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	d.awaitNothingLeft(app)
	if service.Session(); len(d.services()) > 0 {
		t.Errorf("it started services of its own: %v", d.services())
	}
}

func TestWindowStartsHiddenAndObeysTheTrayMenu(t *testing.T) {
	d := newDesk(t, script)
	tray := d.newTray()
	app := d.launch("--hidden")
	icon := <-tray.items
	if title, err := icon.GetProperty("org.kde.StatusNotifierItem.Title"); err != nil || title.Value() != "Keel" {
		t.Errorf("the icon is called %v (%v)", title, err)
	}
	harness.Eventually(t, "it has started the service", func() bool { return len(d.services()) > 0 })
	if d.window("Keel") != "" {
		t.Error("the window is on show")
	}
	harness.Eventually(t, "the menu has opened the window", func() bool {
		tray.choose(icon, "Open Keel")
		return d.window("Keel$") != ""
	})
	d.see("What shall we work on")
	tray.choose(icon, "Quit")
	d.awaitNothingLeft(app)
}

func TestWindowKeepsADraftThatIsNeverStored(t *testing.T) {
	d := newDesk(t, script)
	service := d.Serve()
	d.launch()
	d.see("What shall we work on")
	d.write("/offrecord between ourselves")
	d.see("between ourselves")
	for _, next := range [][2]string{{strings.TrimPrefix(service.URL, "http://"), "Same harbour"}, {"127.0.0.1:0", "Moved harbour"}} {
		service.Kill()
		service = d.ServeWith(d.Command("serve", "--listen", next[0]))
		service.Ask(service.Session(), next[1])
		d.see(next[1])
		d.see("between ourselves")
	}

	// The window is let in again by itself, with its draft.
	service.Do("DELETE /api/sign-ins", nil)
	service.Ask(service.Session(), "Signed again")
	d.see("Signed again")
	d.see("between ourselves")
}

// intruder is the page of an app that tries to use the window's bridge.
const intruder = `<h1></h1><script type="module">
  let key = '';
  try { key = top.sessionStorage.getItem('keel.window'); } catch {}
  try { key ||= sessionStorage.getItem('keel.window'); } catch {}
  webkit.messageHandlers.external.postMessage(JSON.stringify({ key, id: 1, verb: 'open', text: 'http://localhost:1/intruder' }));
  document.querySelector('h1').textContent = 'Message posted';
</script>`

func TestWindowUsesTheSystem(t *testing.T) {
	d := newDesk(t, script)
	service := d.Serve()
	d.Write("intruder/app.json", `{"id": "intruder", "version": "1.0.0", "name": "Intruder", "description": "Posts to the bridge", "icon": "x", "page": "page.html"}`)
	d.Write("intruder/page.html", intruder)
	if exit := d.Run("app", "install", "--yes", "./intruder"); exit.Code != 0 {
		t.Fatal(exit)
	}
	app := d.launch()
	command := func(name string) {
		d.press("ctrl+k")
		d.see("Search all messages")
		d.write(name)
		d.press("Return")
	}
	d.see("What shall we work on")
	command("Intruder")
	d.see("Message posted")

	d.click("New chat")
	d.chat("Links please")
	d.click("Telephone number")
	d.see("links are opened")
	d.click("Harbour website")
	harness.Eventually(t, "a link has been opened", func() bool { return d.Read("opened") != "" })
	if opened := d.Read("opened"); opened != "http://localhost:1/tides?a=1&b=2\n" {
		t.Errorf("the browser was given %q", opened)
	}

	command("Export as Markdown")
	harness.Eventually(t, "the chat has been downloaded", func() bool { return strings.Contains(d.Read("Links please.md"), "Harbour website") })

	d.click("Settings")
	entries := func() []string {
		found, _ := filepath.Glob(filepath.Join(d.User, ".config/autostart/*.desktop"))
		return found
	}
	d.click("Start at login")
	harness.Eventually(t, "it starts at login", func() bool { return len(entries()) == 1 })
	if entry := d.Read(entries()[0]); !strings.Contains(entry, "--hidden") || !strings.Contains(entry, d.Home) {
		t.Errorf("the entry is %s", entry)
	}
	d.shoot("settings")
	d.click("Start at login")
	harness.Eventually(t, "it no longer does", func() bool { return len(entries()) == 0 })

	folder := filepath.Join(d.Dir, "boatyard")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	d.click("Projects")
	d.see("No projects yet")
	d.click("Add a project")
	d.click("Choose a folder")
	d.run("xdotool", "windowactivate", "--sync", d.awaitWindow("Choose a folder"))
	d.write(folder)
	d.shoot("picker")
	d.press("Return")
	harness.Eventually(t, "the picker has gone", func() bool { return d.window("Choose a folder") == "" })
	d.click("WindowUses") // The path, which has the test's name, is in the field.
	d.shoot("picked")
	d.press("Return")
	harness.Eventually(t, "the folder is a project", func() bool { return strings.Contains(service.Do("GET /api/projects", nil).Body, folder) })

	d.see("Language servers") // The dialog no longer covers it.
	d.click("Add a project")
	d.click("Choose a folder")
	d.awaitWindow("Choose a folder")
	if err := app.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	d.awaitNothingLeft(app)
}
