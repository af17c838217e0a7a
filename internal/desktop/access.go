package desktop

import (
	"context"
	"errors"
	"fmt"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

// An Access is the part of a call's arguments that names a window, with what was found on looking at that.
type Access struct {
	Window int `json:"window" minimum:"1" doc:"Its number"`

	session *session
	window  *window
	targets []permission.Target
	// lasts says that the user was told of a grant, and not asked for this call alone.
	lasts bool
}

// Targets returns none, as they are found by looking.
func (*Access) Targets() []permission.Target { return nil }

// approach finds a call's window as it is now, and has ask work out what the call needs there.
func (d *Desk) approach(ctx context.Context, env tool.Env, a *Access, ask func(context.Context, Screen) error) (_ []permission.Target, err error) {
	if env.Unattended() { // The gate refuses it, in words that must not give away a title.
		return []permission.Target{permission.View.Of(fmt.Sprint(a.Window))}, nil
	}
	a.session = d.session(env.Session)
	a.session.mu.Lock()
	defer a.session.mu.Unlock()
	if a.window, err = a.session.window(a.Window); err != nil {
		return nil, err
	}
	err = d.use(ctx, patience, func(ctx context.Context, screen Screen) error {
		if err := a.refresh(ctx, screen); err != nil {
			return err
		}
		return ask(ctx, screen)
	})
	return a.targets, err
}

var errClosed = errors.New("the window has closed")

func (a *Access) refresh(ctx context.Context, screen Screen) error {
	now, err := screen.Refresh(ctx, a.window.Window)
	if errors.Is(err, ErrGone) {
		a.session.drop(a.window)
		return fmt.Errorf("%w. Call desktop_windows for those that are open", errClosed)
	} else if err == nil {
		a.window.Window = now
	}
	return err
}

// need adds a kind of access to the call's targets.
func (a *Access) need(env tool.Env, kind permission.Kind) {
	target := kind.Of(a.window.inApprovals())
	if env.Inner() { // A script cannot ask. It is told what it lacks, which must not give away a title.
		target = kind.Of(fmt.Sprint(a.Window))
	}
	if a.targets = append(a.targets, target); a.window.grants.hold(kind) && (kind == permission.View || !a.window.perilous()) {
		env.Hold(target)
	}
}

// enter does the work of a call that the gate has let through, and grants what the user has just approved if that lasts.
func (d *Desk) enter(env tool.Env, a *Access, work func() (string, error)) (tool.Result, error) {
	a.session.mu.Lock()
	defer a.session.mu.Unlock()
	for _, target := range a.targets {
		if a.lasts && env.Approved(target) {
			a.window.grants.add(target.Kind(), d.Config.Config().Desktop.Grant())
		}
	}
	text, err := work()
	return tool.Result{Text: text, Untrusted: true}, err
}

// lasting tells the user how far a grant goes.
func (d *Desk) lasting() string {
	return lang.T("Your approval holds for %g minutes in this session, whatever the window comes to show.", d.Config.Config().Desktop.Grant().Minutes())
}
