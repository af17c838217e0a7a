// Package lanes runs background work that is kept in the store: in order for each
// key, such as a chat, and with no goroutine for a key that has none.
package lanes

import (
	"context"
	"sync"
	"time"
)

// Lanes do one kind of work for many keys.
type Lanes struct {
	ctx  context.Context
	work func(key string)

	mu sync.Mutex
	// again has the keys being worked on, and whether there has been news since that began.
	again map[string]bool
	busy  sync.WaitGroup
}

// New returns lanes that start no work once ctx has ended.
func New(ctx context.Context, work func(key string)) *Lanes {
	return &Lanes{ctx: ctx, work: work, again: map[string]bool{}}
}

// Kick sees that the work runs for a key, from now or once more.
func (l *Lanes) Kick(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, working := l.again[key]
	if l.again[key] = working; working || l.ctx.Err() != nil {
		return
	}
	l.busy.Go(func() {
		for more := true; more; more = l.finish(key) {
			l.work(key)
		}
	})
}

func (l *Lanes) finish(key string) (more bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if more = l.again[key] && l.ctx.Err() == nil; more {
		l.again[key] = false
	} else {
		delete(l.again, key)
	}
	return more
}

// Wait returns when all work has stopped, once the context has ended.
func (l *Lanes) Wait() {
	l.mu.Lock() // Any kick that has not seen the end is now counted.
	l.again = map[string]bool{}
	l.mu.Unlock()
	l.busy.Wait()
}

// Backoff returns the pause after some failures in a row, or a longer one that was asked for.
func Backoff(failures int, asked time.Duration) time.Duration {
	return max(asked, min(250*time.Millisecond<<min(failures, 10), time.Minute))
}

// Sleep reports whether it slept to the end.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
