// Package browser lets a model use Chromium as a person would. It reads a page as text with numbered
// elements, and each action says what changed. Every connection is judged as a fetch's is, all that
// a page says is untrusted, and passwords, payments, uploads and scripts need the user's word.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"keel/internal/config"
	"keel/internal/journal"
	"keel/internal/secret"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/tool/web"
)

const (
	mostWindows = 4
	// reprieves is how many idle times a window outlasts for a session that waits for its user.
	reprieves = 5
)

var errNoPage = errors.New("no page is open. The browser closes when it is idle, when another session needs its profile, and when Keel restarts. Start with browser_open")

// A Pool has a window for each session that browses. Only one at a time can have the lasting profile.
type Pool struct {
	Config  *config.Store
	Journal *journal.Journal
	Vault   *secret.Vault
	Trail   web.Trail
	// Dir holds the profile, and what windows keep while they are open.
	Dir string
	// Cleared has the other nodes of a cluster delete their profiles too.
	Cleared func()

	mu sync.Mutex
	// windows is nil until the first is opened.
	windows map[string]*window
}

func (p *Pool) profile() string { return filepath.Join(p.Dir, "profile") }
func (p *Pool) scratch() string { return filepath.Join(p.Dir, "open") }

// use does something in a session's window, alone. It opens one if there is none and start is set.
func (p *Pool) use(ctx context.Context, env tool.Env, start launcher, do func(*window) error) error {
	w, err := p.windowOf(ctx, env, start)
	if err != nil {
		return err
	}
	w.turn.Lock()
	defer w.turn.Unlock()
	w.idle.Stop()
	defer p.rest(env.Session, w, reprieves)
	if err = do(w); err != nil && w.ctx.Err() != nil {
		return fmt.Errorf("the browser has closed or crashed (%w). Start again with browser_open", err)
	}
	return err
}

// windowOf starts a browser outside the pool's lock, since that can take most of a minute.
func (p *Pool) windowOf(ctx context.Context, env tool.Env, start launcher) (*window, error) {
	w, isNew, err := p.place(ctx, env, start != nil)
	if err != nil {
		return nil, err
	} else if isNew {
		w.failure = start(ctx, w)
		close(w.started)
	}
	if <-w.started; w.failure != nil {
		p.release(env.Session, w)
	}
	return w, w.failure
}

// place returns a session's window, or else gives a new one its place among the others.
func (p *Pool) place(ctx context.Context, env tool.Env, mayOpen bool) (w *window, isNew bool, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.windows[env.Session]; w != nil && !w.hasEnded() {
		return w, false, nil
	} else if p.drop(env.Session); !mayOpen {
		return nil, false, errNoPage
	}
	if p.windows == nil {
		p.windows = map[string]*window{}
		_ = os.RemoveAll(p.scratch()) // A crash may have left some. They harm nothing but the disk.
	}
	free := p.makeRoom(ctx, env.Created.Guest)
	if len(p.windows) >= mostWindows {
		return nil, false, fmt.Errorf("%d other sessions are using a browser, and no more may. Use web_fetch, or try again later", mostWindows)
	}
	w = newWindow(env, filepath.Join(p.scratch(), store.NewID()))
	w.lasting.Store(free)
	p.windows[env.Session] = w
	return w, true, nil
}

// makeRoom closes the windows of sessions at rest that are in the way, and reports whether a new one can have the profile.
func (p *Pool) makeRoom(ctx context.Context, guest bool) (free bool) {
	free = !guest
	for session, w := range p.windows {
		if (w.lasting.Load() && !guest || len(p.windows) >= mostWindows) && !p.isBusy(ctx, session) || w.hasEnded() {
			p.drop(session)
		} else if w.lasting.Load() {
			free = false
		}
	}
	return free
}

func (p *Pool) isBusy(ctx context.Context, id string) bool {
	session, _ := p.Journal.Session(ctx, id) // One that is gone is not.
	return session.Busy
}

// rest has a window closed once it has been idle for long.
func (p *Pool) rest(session string, w *window, reprieves int) {
	w.idle = time.AfterFunc(p.Config.Config().Browser.Idle(), func() {
		if !w.turn.TryLock() { // Its user will let it rest again.
			return
		}
		defer w.turn.Unlock()
		if reprieves > 0 && w.ctx.Err() == nil && p.isBusy(w.ctx, session) {
			p.rest(session, w, reprieves-1)
			return
		}
		p.release(session, w)
	})
}

// release drops a window, unless another has taken its place.
func (p *Pool) release(session string, w *window) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.windows[session] == w {
		p.drop(session)
	}
}

func (p *Pool) drop(session string) {
	if w := p.windows[session]; w != nil {
		if w.isStarting() {
			w.end()
			<-w.started
		}
		w.close()
		delete(p.windows, session)
	}
}

// Has reports whether a session has a window.
func (p *Pool) Has(session string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.windows[session] != nil
}

// Forget closes a session's window, if it has one.
func (p *Pool) Forget(session string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(session)
}

// Close closes every window.
func (p *Pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for session := range p.windows {
		p.drop(session)
	}
	return nil
}

// Clear deletes the profile, with its sign-ins and its history.
func (p *Pool) Clear() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for session, w := range p.windows {
		if w.lasting.Load() {
			p.drop(session)
		}
	}
	return os.RemoveAll(p.profile())
}
