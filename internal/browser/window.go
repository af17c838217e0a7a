package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"keel/internal/sandbox/proxy"
	"keel/internal/tool"
	"keel/internal/tool/web"
	"keel/internal/workspace"
)

const mostTabs = 20

// A window is a browser as one session has it.
type window struct {
	// ctx ends with the browser, and end ends it. free waits for that.
	ctx       context.Context
	end, free func()
	// started is closed by the pool once its launcher has returned, with failure. Until then ctx and free are the launcher's alone.
	started chan struct{}
	failure error
	// dir is its own, and files is the session's.
	dir, files string
	// lasting says that it has the profile, and attached that the browser is the user's.
	lasting  atomic.Bool
	attached bool
	proxy    *proxy.Proxy

	// turn is held for a call, and guards these.
	turn    sync.Mutex
	idle    *time.Timer
	tabs    []*tab
	current *tab
	// closed are the tabs that it has closed, which may be listed for a moment more.
	closed []target.ID
	// No number of a tab or of an element is given twice, so one that is out of date names nothing.
	lastTab, lastElement int

	// mu guards what events change, in its tabs too.
	mu sync.Mutex
	// visits are as [tool.Env.Visit]: the session's own, and those of calls that had a host approved.
	visits    []func(host string, port int, private bool) error
	notes     []string
	downloads downloads
}

func newWindow(env tool.Env, dir string) *window {
	w := &window{dir: dir, files: env.Workspace.Files, idle: time.NewTimer(0), free: func() {}, started: make(chan struct{})}
	w.ctx, w.end = context.WithCancel(context.Background())
	w.proxy = web.Proxy(w.visit, func(r proxy.Refusal) { w.note("A connection was " + web.Explain(&r).Error()) })
	w.trust(env)
	return w
}

// trust lets the window go wherever a call may, for as long as it is open.
func (w *window) trust(env tool.Env) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.visits = append(w.visits, env.Visit)
}

func (w *window) visit(host string, port int, private bool) (err error) {
	w.mu.Lock()
	visits := w.visits
	w.mu.Unlock()
	for _, visit := range visits {
		if err = visit(host, port, private); err == nil {
			break
		}
	}
	return err
}

// note keeps something for the next result to say.
func (w *window) note(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.noteLocked(text)
}

func (w *window) noteLocked(text string) {
	const most = 10
	if len(w.notes) < most && !slices.Contains(w.notes, text) {
		w.notes = append(w.notes, text)
	}
}

func (w *window) takeNotes() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	notes := w.notes
	w.notes = nil
	return strings.Join(notes, "\n")
}

func (w *window) isStarting() bool {
	select {
	case <-w.started:
		return false
	default:
		return true
	}
}

func (w *window) hasEnded() bool { return !w.isStarting() && w.ctx.Err() != nil }

// close lets Keel's own browser save its cookies first, and leaves the user's as it is.
func (w *window) close() {
	const patience = 5 * time.Second
	if c := chromedp.FromContext(w.ctx); c != nil && c.Browser != nil && !w.attached && w.ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(w.ctx, patience)
		defer cancel()
		_ = chromedp.Cancel(ctx) // It is killed in any case.
	}
	w.end()
	w.free()
	_ = os.RemoveAll(w.dir) // The next start tries again.
}

// send gives the browser itself a command.
func send[P, R any](ctx context.Context, w *window, command cdp.Command[P, R], params P) (R, error) {
	return cdp.Call(ctx, chromedp.FromContext(w.ctx).Browser, command, params)
}

// syncTabs learns which tabs there are. One that the current tab has opened becomes the current one, as it would for a person.
func (w *window) syncTabs(ctx context.Context) error {
	found, err := send(ctx, w, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return err
	}
	infos := slices.DeleteFunc(found.TargetInfos, func(info *target.Info) bool {
		return info.Type != "page" || info.Subtype != "" || slices.Contains(w.closed, info.TargetID)
	})
	w.tabs = slices.DeleteFunc(w.tabs, func(t *tab) bool {
		gone := !slices.ContainsFunc(infos, func(info *target.Info) bool { return info.TargetID == t.TargetID })
		if gone && t == w.current {
			w.current = nil
			w.note(fmt.Sprintf("Tab %d has closed.", t.number))
		}
		return gone
	})
	for _, info := range infos {
		if i := slices.IndexFunc(w.tabs, func(t *tab) bool { return t.TargetID == info.TargetID }); i >= 0 {
			w.tabs[i].Info = *info
		} else if len(w.tabs) >= mostTabs && !w.attached {
			_, _ = send(ctx, w, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID}) // It may have closed by itself.
			w.note(fmt.Sprintf("A new tab was closed, as %d are open.", mostTabs))
		} else if t := w.add(*info); w.current != nil && info.OpenerID == w.current.TargetID {
			w.current = t
			w.note(fmt.Sprintf("The page opened tab %d, which is now the current one.", t.number))
		}
	}
	if w.current == nil && !w.attached && len(w.tabs) > 0 { // None of the user's own is taken unasked.
		w.current = w.tabs[len(w.tabs)-1]
	}
	return nil
}

func (w *window) add(info target.Info) *tab {
	w.lastTab++
	t := &tab{Info: info, window: w, number: w.lastTab}
	w.tabs = append(w.tabs, t)
	return t
}

func (w *window) newTab(ctx context.Context) error {
	if len(w.tabs) >= mostTabs && !w.attached {
		return fmt.Errorf("%d tabs are open, so close one first", mostTabs)
	}
	made, err := send(ctx, w, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err == nil {
		w.current = w.add(target.Info{TargetID: made.TargetID, URL: "about:blank"})
	}
	return err
}

// tab returns the current one, ready for commands.
func (w *window) tab(ctx context.Context) (*tab, error) {
	if err := w.syncTabs(ctx); err != nil {
		return nil, err
	}
	if w.current == nil {
		return nil, fmt.Errorf("no tab is the current one. Open a page, or switch to one of these:\n%s", w.listTabs(ctx))
	}
	if err := w.mayShow(ctx, w.current.URL); err != nil {
		return nil, err
	}
	return w.current, w.current.enter(ctx)
}

func (w *window) numbered(number int) (*tab, error) {
	i := slices.IndexFunc(w.tabs, func(t *tab) bool { return t.number == number || number == 0 && t == w.current })
	if i < 0 {
		return nil, fmt.Errorf("there is no tab %d", number)
	}
	return w.tabs[i], nil
}

func (w *window) listTabs(ctx context.Context) string {
	lines := make([]string, len(w.tabs))
	for i, t := range w.tabs {
		if lines[i] = t.heading(); w.mayShow(ctx, t.URL) != nil {
			lines[i] = fmt.Sprintf("Tab %d is closed to you.", t.number)
		} else if t == w.current {
			lines[i] += " (current)"
		}
	}
	return strings.Join(lines, "\n")
}

// keep saves a file where the session can read it, under a name that no other has.
func (w *window) keep(name string, save func(path string) error) (string, error) {
	dir := filepath.Join(w.files, "browser")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	path := filepath.Join(dir, name)
	for n := 2; workspace.Exists(path); n++ {
		path = filepath.Join(dir, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension))
	}
	return path, save(path)
}
