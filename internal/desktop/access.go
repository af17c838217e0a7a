package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	// perilous says that each action there must be approved.
	perilous bool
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
	target := kind.Of(a.window.String())
	if a.targets = append(a.targets, target); a.window.grants.hold(kind) && (kind == permission.View || !a.perilous) {
		env.Hold(target)
	}
}

// enter does the work of a call that the gate has let through, and grants what the user has just approved if that lasts.
func (d *Desk) enter(env tool.Env, a *Access, lasts bool, work func() (string, error)) (tool.Result, error) {
	a.session.mu.Lock()
	defer a.session.mu.Unlock()
	for _, target := range a.targets {
		if lasts && env.Approved(target) {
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

// weigh finds out whether to work the window would give the agent more than the window, and returns the warning for the user.
func (a *Access) weigh(ctx context.Context, screen Screen) (string, error) {
	root, err := screen.Element(ctx, a.window.Window, a.window.ID)
	if err != nil {
		return "", err
	}
	tree, err := read(ctx, screen, root, 0)
	warning := peril(a.window.Window, tree)
	if a.perilous = warning != ""; !a.perilous {
		warning = lang.T("The program acts with all your rights, outside the sandbox. If it can run commands or reach Keel, as a chat can, the agent could approve its own requests through it.")
	}
	return warning, err
}

// peril returns why no grant to work a window may last, if it is of a sort that leads out of the sandbox or to Keel's approvals.
func peril(w Window, tree *node) string {
	named := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(strings.ToLower(w.Program), word) })
	}
	switch {
	case named("keel") || strings.Contains(w.Title, "Keel"):
		return lang.T("This window may show Keel itself, where the agent could approve its own requests and change its settings. So each action there asks.")
	case tree.has(Terminal) || named("term konsole kgx ptyxis tilix ghostty kitty alacritty guake yakuake"):
		return lang.T("This window has a terminal. What is entered there runs outside the sandbox with all your rights, and could approve the agent's own requests. So each action there asks.")
	case tree.has(WebPage) || named("firefox chrom edge brave vivaldi opera epiphany librewolf electron"):
		return lang.T("This window shows web pages, with your sign-ins. It could open Keel, where the agent could approve its own requests. So each action there asks.")
	}
	return ""
}
