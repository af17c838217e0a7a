package desktop

import (
	"errors"
	"sync"
	"time"
)

// leaseTime is how long a session keeps the lease after it begins an input. No input may take longer.
const leaseTime = 2 * time.Minute

var errLeased = errors.New("another session has the mouse and the keyboard, so nothing was sent. It keeps them until its run ends, or for two minutes after its last input")

// A lease is the right to the one mouse and keyboard, which one session has at a time.
type lease struct {
	mu     sync.Mutex
	holder string
	until  time.Time
	// sending is held during an input, so that even one whose run was stopped ends before the next begins.
	sending sync.Mutex
}

// check reports why a session could not have the lease now.
func (l *lease) check(session string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.refuses(session)
}

func (l *lease) refuses(session string) error {
	if l.holder != session && time.Now().Before(l.until) {
		return errLeased
	}
	return nil
}

// during takes or renews the lease for a session, and sends its input.
func (l *lease) during(session string, send func() error) error {
	if err := l.take(session); err != nil {
		return err
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	return send()
}

func (l *lease) take(session string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.refuses(session)
	if err == nil {
		l.holder, l.until = session, time.Now().Add(leaseTime)
	}
	return err
}

func (l *lease) release(session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holder == session {
		l.until = time.Time{}
	}
}
