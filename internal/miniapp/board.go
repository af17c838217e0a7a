package miniapp

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/miniapp/runner"
	"keel/internal/snip"
	"keel/internal/store"
	"keel/internal/transcript"
)

const (
	keptLines   = 200
	longestLine = 4 << 10
	// longestBadge is in characters.
	longestBadge = 4
)

// A board is what an app has had to tell. Only its badge outlasts the process.
type board struct {
	revision atomic.Int64
	// badge is nil until it is set, and the stored one counts.
	badge atomic.Pointer[string]

	writing sync.Mutex
	lines   []Line
	// trouble is the latest failure, and culprit the handler that it was of.
	trouble, culprit string
}

func (a *app) hear(news runner.News) {
	for _, line := range news.Log[:min(len(news.Log), keptLines)] {
		a.note(line)
	}
	if news.Badge != nil {
		a.setBadge(*news.Badge)
	}
	if news.Changed {
		a.announce(notice{Data: true})
		a.Changed(false)
	}
}

// note adds a line to the app's log.
func (a *app) note(text string) {
	line := Line{time.Now(), transcript.Visible(snip.Ends(a.Engine.Vault.Redact(text), longestLine, "…"))}
	a.announce(notice{Line: &line})
}

// announce changes the board on every node.
func (a *app) announce(n notice) {
	n.App = a.id
	a.apply(n)
	a.tell(n)
}

func (a *app) apply(n notice) {
	a.writing.Lock()
	defer a.writing.Unlock()
	switch {
	case n.Line != nil:
		a.lines = append(a.lines[max(0, len(a.lines)+1-keptLines):], *n.Line)
	case n.Wiped:
		a.lines = nil
		a.badge.Store(new(""))
	case n.Badge != nil:
		a.badge.Store(n.Badge)
	case n.Trouble != nil:
		a.culprit, a.trouble = n.Trouble[0], n.Trouble[1]
	case n.Running != nil:
		a.running.Store(*n.Running)
	}
	if n.Data {
		a.revision.Add(1)
	}
}

func (a *app) log() []Line {
	a.writing.Lock()
	defer a.writing.Unlock()
	return append([]Line{}, a.lines...)
}

// wipe forgets the badge and the log, either of which may quote the app's data.
func (a *app) wipe() { a.announce(notice{Wiped: true}) }

// complain has the Apps page show a handler's failure, which nobody may have been there to see.
// With no failure it clears that handler's, and with no handler either, anyone's.
func (a *app) complain(handler, failure string) {
	a.writing.Lock()
	defer a.writing.Unlock()
	if failure == "" && handler != "" && handler != a.culprit {
		return
	}
	a.culprit = handler
	if failure = transcript.Visible(a.Engine.Vault.Redact(failure)); failure != a.trouble {
		a.trouble = failure
		a.tell(notice{App: a.id, Trouble: &[2]string{handler, failure}})
		a.Changed(false)
	}
}

func (a *app) problem() string {
	a.writing.Lock()
	defer a.writing.Unlock()
	return a.trouble
}

// setBadge keeps its sync off the path of the call.
func (a *app) setBadge(text string) {
	letters := []rune(strings.TrimSpace(snip.Ends(text, 64, "")))
	text = string(letters[:min(len(letters), longestBadge)])
	if old := a.badge.Swap(&text); old != nil && *old == text {
		return
	}
	a.tell(notice{App: a.id, Badge: &text})
	a.Changed(false)
	a.saving.Go(func() {
		err := a.DB.Write(func(tx *store.Tx) error {
			tx.Exec(`INSERT INTO app_badges (app, text) VALUES ($1, $2) ON CONFLICT (app) DO UPDATE SET text = excluded.text`, a.id, *a.badge.Load())
			return nil
		})
		if err != nil {
			slog.Warn("cannot keep an app's badge", "app", a.id, "error", err)
		}
	})
}

// standing returns all that the API tells of the app.
func (a *app) standing(ctx context.Context) (described App, err error) {
	described = a.describe()
	if text := a.badge.Load(); text != nil {
		described.Badge = *text
	} else {
		described.Badge, _, err = store.One(ctx, a.DB, store.Column[string], `SELECT text FROM app_badges WHERE app = $1`, a.id)
	}
	return described, err
}
