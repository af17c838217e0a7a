package main

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"github.com/wailsapp/wails/v3/pkg/application"
	"keel/internal/lang"
)

// A request is what a page asks of the app. WebKitGTK lets every frame post one
// and does not say which did, so it must bear the key. That is kept in the
// storage of Keel's origin, which no sandboxed frame or foreign page can read.
type request struct {
	Key, Verb, Text string
	ID              int
}

// A message is the answer to the request with its id, or else an event.
type message struct {
	ID    int    `json:"id,omitempty"`
	Event string `json:"event,omitempty"`
	Value any    `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

func (w *window) receive(_ application.Window, posted string, _ *application.OriginInfo) {
	var r request
	if json.Unmarshal([]byte(posted), &r) != nil || !w.admits(r.Key) {
		return
	}
	value, err := w.perform(r)
	answer := message{ID: r.ID, Value: value}
	if err != nil {
		answer.Error = err.Error()
	}
	w.tell(answer)
}

func (w *window) admits(key string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return key != "" && subtle.ConstantTimeCompare([]byte(key), []byte(w.key)) == 1
}

// tell reaches the main frame, and only while that is Keel's.
func (w *window) tell(m message) {
	w.mu.Lock()
	origin, _ := json.Marshal(w.origin) // These are plain values.
	w.mu.Unlock()
	detail, _ := json.Marshal(m)
	w.view.ExecJS(fmt.Sprintf("if (location.origin === %s) dispatchEvent(new CustomEvent('keel:window', { detail: %s }))", origin, detail))
}

// perform does what web/src/native/bridge.ts lists.
func (w *window) perform(r request) (any, error) {
	switch text := r.Text; r.Verb {
	case "arrive":
		return w.arrive()
	case "look":
		return w.look(), nil
	case "leave":
		w.leave(text)
	case "title":
		w.retitle(r.ID, text)
	case "language":
		lang.Set(text)
		w.tray.label()
	case "open":
		return nil, w.openLink(text)
	case "folder":
		return w.app.Dialog.OpenFile().CanChooseFiles(false).CanChooseDirectories(true).CanCreateDirectories(true).
			SetTitle(lang.T("Choose a folder")).AttachToWindow(w.view).PromptForSingleSelection()
	case "login":
		return w.startAtLogin(text)
	default:
		return nil, lang.Errorf("This desktop app is too old for that; upgrade it.")
	}
	return nil, nil
}

// arrive gives a page a code to sign in with, and what the last page left.
func (w *window) arrive() (any, error) {
	ctx, cancel := context.WithTimeout(context.Background(), pagePatience)
	defer cancel()
	link, err := w.owner.Link(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil || link.Origin != w.origin { // Whoever has the old port now is not Keel.
		return nil, lang.Errorf("The service has stopped.")
	}
	return map[string]string{"code": link.Code, "luggage": w.luggage}, nil
}

// leave takes a page to where the service is. If that is down again, the page stays and is told of its return.
func (w *window) leave(luggage string) {
	w.mu.Lock()
	if w.state.Origin != "" {
		w.luggage = luggage
	}
	w.mu.Unlock()
	w.load()
}

// look tells a page that has come up how the service stands, and where it is wanted.
func (w *window) look() any {
	w.mu.Lock()
	defer w.mu.Unlock()
	sight := map[string]string{"origin": w.state.Origin, "reason": w.state.Reason, "path": w.wanted, "luggage": w.luggage}
	w.wanted, w.luggage = "", ""
	w.forgive()
	return sight
}

// retitle drops a title that a later one has overtaken, since Wails hands each request to a goroutine of its own.
func (w *window) retitle(id int, title string) {
	w.steering.Lock()
	defer w.steering.Unlock()
	if id > w.titled {
		w.titled = id
		w.view.SetTitle(title)
	}
}

// openLink refuses the schemes that would have the system open a file or run a program.
func (w *window) openLink(address string) error {
	link, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, link.Scheme) {
		return lang.Errorf("Only http, https and mailto links are opened.")
	}
	if err := w.app.Browser.OpenURL(link.String()); err != nil {
		return lang.Errorf("The link cannot be opened: %w", err)
	}
	return nil
}

// startAtLogin turns that "on" or "off", or leaves it, and returns how it stands.
func (w *window) startAtLogin(turn string) (on bool, err error) {
	switch turn {
	case "on":
		err = w.app.Autostart.EnableWithOptions(application.AutostartOptions{
			Arguments: []string{"--hidden", "--keel", w.options.keel, "--home", w.options.home},
		})
	case "off":
		err = w.app.Autostart.Disable()
	}
	if err != nil {
		return false, err
	}
	return w.app.Autostart.IsEnabled()
}
