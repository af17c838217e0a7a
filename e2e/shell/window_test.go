//go:build linux

package shell

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// script does what the last line of a message says.
func script(r *fakemodel.Request) fakemodel.Reply {
	switch said := r.LastUser(); {
	case r.Step() > 0:
		return fakemodel.Say("Booked.")
	case strings.Contains(said, "Book"):
		return fakemodel.Call("ask_user", harness.Object{"question": "Which day, <b>Monday</b>?"})
	case strings.Contains(said, "Run"):
		return fakemodel.Call("bash", harness.Object{"command": "true", "host": true})
	}
	return fakemodel.Say("A **keel** keeps a boat upright.")
}

// chat begins one in a window that has just been opened.
func (d *desk) chat(text string) {
	d.t.Helper()
	d.awaitWindow("^Keel$")
	time.Sleep(3*time.Second)
	d.write(text)
	d.press("Return")
	d.awaitWindow(text)
}

// guarantee: no-orphan-service
func TestWindowChatsSurvivesItsServiceAndLeavesNothing(t *testing.T) {
	d := newDesk(t, script)
	app := d.launch()
	d.chat("What is a keel")
	d.write("a draft that must last")
	d.shoot("chat")

	d.Configure(`listen = "nowhere"`)
	d.signalService(syscall.SIGKILL)
	harness.Eventually(t, "it has failed to start again", func() bool { return len(d.services()) > 3 })
	d.shoot("down")

	d.Configure(`listen = "127.0.0.1:0"`) // So it comes back on another port.
	harness.Eventually(t, "the draft can be sent", func() bool {
		d.press("Return")
		return len(d.Model.Requests()) > 1
	})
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
	d.shoot("down")
	d.Configure("language = \"zh\"\nlisten = \"127.0.0.1:0\"")
	d.chat("What is a keel")
	d.press("alt+F4")
	d.awaitNothingLeft(app)
}

func TestWindowRestsInTheTrayAndNotifies(t *testing.T) {
	d := newDesk(t, script)
	tray, notices, service := d.newTray(), d.newNotifications(), d.Serve()
	ask := func(text string) string { return service.Send(service.Session(), text) }
	app := d.launch()
	d.chat("What is a keel")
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
