package channel

import (
	"context"
	"sync"
	"time"
)

// lanes does one kind of work for many chats: in order within each, and with no
// goroutine for a chat that has none.
type lanes struct {
	ctx  context.Context
	work func(chat string)

	mu sync.Mutex
	// again has the chats being worked on, and whether there has been news since that began.
	again map[string]bool
	busy  sync.WaitGroup
}

// kick sees that the work runs for a chat, from now or once more.
func (l *lanes) kick(chat string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, working := l.again[chat]
	if l.again[chat] = working; working || l.ctx.Err() != nil {
		return
	}
	l.busy.Go(func() {
		for more := true; more; more = l.finish(chat) {
			l.work(chat)
		}
	})
}

func (l *lanes) finish(chat string) (more bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if more = l.again[chat] && l.ctx.Err() == nil; more {
		l.again[chat] = false
	} else {
		delete(l.again, chat)
	}
	return more
}

// wait returns when all work has stopped, once the context has ended.
func (l *lanes) wait() {
	l.mu.Lock() // Any kick that has not seen the end is now counted.
	l.again = map[string]bool{}
	l.mu.Unlock()
	l.busy.Wait()
}

// backoff returns the pause after some failures in a row, or the longer one that a platform asks for.
func backoff(failures int, asked time.Duration) time.Duration {
	return max(asked, min(250*time.Millisecond<<min(failures, 10), time.Minute))
}

// sleep reports whether it slept to the end.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
