package main

import (
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"
	"keel/internal/lang"
	"keel/internal/supervisor"
)

// pagePatience is how long a page has to answer before it is loaded afresh.
const pagePatience = 15 * time.Second

// A window shows the service's own pages. Once it has one, it keeps it through
// every outage, since the page holds the drafts.
type window struct {
	app     *application.App
	view    *application.WebviewWindow
	tray    *tray
	owner   supervisor.Owner
	options options

	// steering is held by whoever brings the view in line with the state.
	steering sync.Mutex
	// titled is the id of the request whose title the view has. A page's ids begin above those of the last.
	titled int

	mu    sync.Mutex
	state supervisor.State
	// origin is where the view was last sent, and key what it was given there.
	origin, key string
	// luggage is what a page left for the one at the next origin.
	luggage string
	// reload is set while a page owes an answer.
	reload *time.Timer
	// wanted is the path that a notification led to, until a page takes it.
	wanted string
}

func (w *window) open(app *application.App) {
	w.app = app
	w.view = app.Window.NewWithOptions(application.WebviewWindowOptions{
		Title: lang.T("Keel is starting…"), Width: 1180, Height: 800, MinWidth: 380, MinHeight: 480,
		Hidden:      w.options.hidden && hasTray(),
		Permissions: map[application.PermissionType]application.Permission{application.PermissionCamera: application.PermissionDeny},
	})
	w.tray = newTray(w)
	w.view.RegisterHook(events.Common.WindowClosing, func(event *application.WindowEvent) {
		if event.Cancel(); hasTray() {
			w.view.Hide()
		} else { // Nothing would be left to bring it back, or to quit with.
			app.Quit()
		}
	})
	app.Event.OnApplicationEvent(events.Mac.ApplicationShouldHandleReopen, func(*application.ApplicationEvent) { w.raise() })
}

func (w *window) raise() {
	w.view.Show()
	w.view.UnMinimise()
	w.view.Focus()
}

// visit brings the window up on a page of the web app.
func (w *window) visit(path string) {
	w.mu.Lock()
	w.wanted = path
	w.mu.Unlock()
	w.raise()
	w.tell(message{Event: "changed"})
}

// report takes a new state. It never waits for the main thread, which at the end waits for the supervisor.
func (w *window) report(state supervisor.State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state = state
	go w.steer()
}

func (w *window) steer() {
	w.steering.Lock()
	defer w.steering.Unlock()
	w.mu.Lock()
	up, paged := w.state.Origin != "", w.origin != ""
	if w.forgive(); up && paged {
		w.reload = time.AfterFunc(pagePatience, w.load)
	}
	w.mu.Unlock()
	switch {
	case paged:
		w.tell(message{Event: "changed"})
	case up:
		w.load()
	default:
		heading, _, _ := w.status()
		w.view.SetTitle(heading)
		w.view.SetURL("/")
	}
}

// forgive stops waiting for the page. Its caller holds mu.
func (w *window) forgive() {
	if w.reload != nil {
		w.reload.Stop()
	}
}

// load sends the view to the service, if that is up, with a new key.
func (w *window) load() {
	w.mu.Lock()
	origin, key := w.state.Origin, rand.Text()
	if origin != "" {
		w.origin, w.key = origin, key
		// The service may end before the page has come, and the page then hears nothing of its return.
		w.forgive()
		w.reload = time.AfterFunc(2*pagePatience, w.load)
	}
	w.mu.Unlock()
	if origin != "" {
		// The query makes it a new page, where a fragment alone would only scroll.
		w.view.SetURL(fmt.Sprintf("%s/window?%d#%s", origin, time.Now().UnixMilli(), key))
	}
}
