// Package desktop has the tools that read and work the windows of other programs. What a window does is outside the
// sandbox, so each takes the user's approval, which no mode or rule stands in for. A [Backend] does the system's part.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"keel/internal/config"
	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/lang"
)

// patience is how long a program has for one step of a call.
const patience = 15 * time.Second

// A Desk shares the user's desktop among sessions. Between calls it holds no connection, and it stores nothing.
type Desk struct {
	Config *config.Store
	// Backend is nil on a system that has none.
	Backend Backend

	lease    lease
	sessions sync.Map // Of *session, by id.
}

func (d *Desk) session(id string) *session {
	s, _ := d.sessions.LoadOrStore(id, &session{})
	return s.(*session)
}

// Forget takes back all that a session was granted.
func (d *Desk) Forget(session string) {
	d.sessions.Delete(session)
	d.lease.release(session)
}

// Observe ends a lease with its run, and a session's grants when the user stops it.
func (d *Desk) Observe(session string, event journal.Event) {
	if ended, ok := event.Body.(journal.Ended); ok && ended.Status == journal.Stopped {
		d.Forget(session)
	} else if ok {
		d.lease.release(session)
	}
}

// Examine checks the desktop, if its tools are switched on.
func (d *Desk) Examine(ctx context.Context) []doctor.Check {
	if !d.Config.Config().Desktop.Tools {
		return nil
	} else if d.Backend == nil {
		return []doctor.Check{{Name: "desktop", OK: true, Warning: true, Detail: lang.T("The desktop tools work only on Linux, so the agent has none here.")}}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return d.Backend.Examine(ctx)
}

// use connects for one piece of work, which has a limit of time.
func (d *Desk) use(ctx context.Context, limit time.Duration, work func(context.Context, Screen) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	screen, err := d.Backend.Connect(ctx)
	if err == nil {
		err = work(ctx, screen)
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the program did not answer in %.0f seconds. If you asked it to do something, it may yet do so: look before you ask again", limit.Seconds())
	} else if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
