package desktop

import (
	"context"
	"sync"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

// Kit returns the group while it is switched on, and never to a guest. No call is
// repeated after a crash, and none is [tool.ReadOnly], as they must run in their order.
func (d *Desk) Kit() func(journal.Created) tool.Kit {
	kit := sync.OnceValue(func() tool.Kit {
		return tool.Kit{Groups: []tool.Group{tool.Fixed("desktop", "read and work the windows of the user's programs",
			tool.NewLooking("desktop_windows", "List the open windows. The user approves each that you then use.", tool.Other, d.lookBeforeListing, d.list),
			tool.NewLooking("desktop_look", "Read a window's accessibility tree, as [NUMBER] role name = text {actions}, or take a screenshot of it.",
				tool.Other, d.lookBeforeLooking, d.look),
			tool.NewLooking("desktop_act", "Do one of an element's actions, and learn what changed. It leaves the mouse and the keyboard to the user.",
				tool.Other, d.lookBeforeActing, d.act),
			tool.NewLooking("desktop_input", "The last resort, where desktop_act cannot do it: use the real mouse or keyboard in a window. Every call asks the user.",
				tool.Other, d.lookBeforeSending, d.send),
		)}}
	})
	return func(session journal.Created) tool.Kit {
		if d.Backend == nil || session.Guest || !d.Config.Config().Desktop.Tools {
			return tool.Kit{}
		}
		return kit()
	}
}

type listArgs struct{}

func (listArgs) Targets() []permission.Target { return nil }

func (listArgs) OnlyReads() bool { return true }

// lookBeforeListing asks, since titles tell much. It first tries the desktop, so that nobody is asked in vain.
func (d *Desk) lookBeforeListing(ctx context.Context, env tool.Env, _ listArgs) ([]permission.Target, error) {
	s := d.session(env.Session)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grants.hold(permission.View) {
		env.Hold(permission.Windows)
	}
	env.Tell(lang.T("Your approval holds for %g minutes in this session. To read or work a window asks again.", d.Config.Config().Desktop.Grant().Minutes()))
	return []permission.Target{permission.Windows}, d.use(ctx, patience, func(context.Context, Screen) error { return nil })
}

func (d *Desk) list(ctx context.Context, env tool.Env, _ listArgs) (tool.Result, error) {
	s := d.session(env.Session)
	s.mu.Lock()
	defer s.mu.Unlock()
	if env.Approved(permission.Windows) {
		s.grants.add(permission.View, d.Config.Config().Desktop.Grant())
	}
	var lines []string
	err := d.use(ctx, patience, func(ctx context.Context, screen Screen) error {
		open, silent, err := screen.Windows(ctx)
		for _, w := range s.meet(open) {
			line := w.String()
			if w.mayShowKeel() {
				line += " may be Keel itself: leave it alone unless the user names it"
			}
			lines = append(lines, line)
		}
		for _, program := range silent {
			lines = append(lines, program+" does not answer, so its windows are left out.")
		}
		if len(lines) == 0 && err == nil {
			lines = append(lines, "No program shows a window to accessibility tools.")
		}
		return err
	})
	return tool.Result{Text: tool.Lines(lines...), Untrusted: true}, err
}
