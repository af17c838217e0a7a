package channel

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/config"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	callTimeout = 30 * time.Second
	// fileTimeout is that of a call that carries a file.
	fileTimeout = 3 * time.Minute
	// expiredPause is how often credentials that were refused are tried again.
	expiredPause = time.Hour
)

// An account is one table of the config at work. A change to its connection makes a new one.
type account struct {
	*Hub
	name     string
	platform Platform
	opened   config.Channel
	// adapter is nil if the settings cannot work.
	adapter Adapter
	// claimed is guarded by the hub.
	claimed string
	// bot is set before connected, and then never changes.
	bot       string
	connected atomic.Bool

	ctx     context.Context
	cancel  context.CancelFunc
	stopped chan struct{}

	handling, delivering, attending *lanes.Lanes
	// lines holds the [*line] of each chat.
	lines sync.Map
	health
}

func newAccount(ctx context.Context, h *Hub, name string, platform Platform, settings config.Channel, unusable error) *account {
	a := &account{Hub: h, name: name, platform: platform, opened: settings, stopped: make(chan struct{})}
	a.ctx, a.cancel = context.WithCancel(ctx)
	a.handling, a.delivering, a.attending = lanes.New(a.ctx, a.handleAll), lanes.New(a.ctx, a.deliverAll), lanes.New(a.ctx, a.attend)
	if a.status.State = Connecting; unusable == nil {
		a.adapter = platform.Open(settings)
	} else if errors.Is(unusable, errOff) {
		a.status.State = Off
	} else {
		a.fail(Misconfigured, unusable)
	}
	return a
}

// settings returns the account's as they now stand.
func (a *account) settings() config.Channel { return a.Config.Config().Channels[a.name] }

func (a *account) stop() {
	a.cancel()
	<-a.stopped
}

// run receives until the account is stopped, and returns when all its work has.
func (a *account) run() {
	defer close(a.stopped)
	for failures := 0; a.adapter != nil && a.ctx.Err() == nil; failures++ {
		began := time.Now()
		err := a.receive()
		if a.ctx.Err() != nil {
			break
		}
		if time.Since(began) > a.opened.Silence(time.Minute) {
			failures = 0
		}
		lanes.Sleep(a.ctx, a.interrupted(err, failures))
	}
	<-a.ctx.Done()
	for _, l := range []*lanes.Lanes{a.handling, a.delivering, a.attending} {
		l.Wait()
	}
}

// interrupted returns how long to wait before connecting again. That the platform asks for it once is no failure.
func (a *account) interrupted(err error, failures int) time.Duration {
	if err == nil && failures < 2 {
		return lanes.Backoff(failures, 0)
	}
	err = cmp.Or(err, lang.Errorf("The platform keeps closing the connection."))
	if a.fail(Retrying, err); CauseOf(err) == Expired {
		return expiredPause
	}
	return lanes.Backoff(failures, explain(err).After)
}

// receive returns why it could not go on, or nil if it was asked to connect again.
func (a *account) receive() (err error) {
	defer survive(&err)
	if !a.connected.Load() {
		if err := a.connect(); err != nil {
			return err
		}
	}
	cursor, _, err := store.One(a.ctx, a.DB, store.Column[string], `SELECT cursor FROM bots WHERE id = $1`, a.bot)
	if err != nil {
		return err
	}
	return a.adapter.Receive(a.ctx, cursor, func(messages []Message, next string) error {
		if next == cursor {
			next = ""
		}
		if err := a.take(messages, next); err != nil {
			return err
		}
		if a.heard(); next != "" {
			cursor = next
		}
		return nil
	})
}

func (a *account) connect() error {
	ctx, cancel := context.WithTimeout(a.ctx, a.opened.Silence(callTimeout))
	defer cancel()
	bot, err := a.adapter.Connect(ctx)
	if err != nil {
		return err
	}
	id := a.platform.Type + ":" + bot.ID
	if err := a.claim(a, id); err != nil {
		return err
	}
	err = a.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO bots (id, cursor) VALUES ($1, '') ON CONFLICT DO NOTHING`, id)
		tx.Exec(`UPDATE chats SET account = $2 WHERE bot = $1 AND account <> $2`, id, a.name)
		return nil
	})
	if err == nil {
		a.bot = id
		a.named(bot.Name)
		a.connected.Store(true)
		a.resume()
	}
	return err
}

// resume starts all the work that the store holds for the bot. It is also how it recovers from a crash.
func (a *account) resume() {
	if !a.connected.Load() {
		return
	}
	a.abandon(a.name, a.bot, lang.T("The account now has another bot, which cannot write in this chat."))
	for l, query := range map[*lanes.Lanes]string{
		a.handling:   `SELECT DISTINCT chat FROM inbox WHERE bot = $1 AND state <> 'handled'`,
		a.delivering: `SELECT DISTINCT chat FROM deliveries JOIN chats ON key = chat WHERE state = 'pending' AND bot = $1 AND NOT held`,
		a.attending: `SELECT DISTINCT chat FROM routes JOIN chats ON key = chat WHERE bot = $1 AND NOT only_waits
			AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.session_id = routes.session_id AND outcome = '')`,
	} {
		chats, err := store.All(a.ctx, a.DB, store.Column[string], query, a.bot)
		if err != nil {
			slog.Error("cannot look for a channel's work", "account", a.name, "error", err)
		}
		for _, chat := range chats {
			l.Kick(chat)
		}
	}
}

// survive turns a panic, as odd input may cause in an adapter, into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = lang.Errorf("Keel hit a bug in this channel (%v).", cause)
		slog.Error("channel panicked", "cause", cause, "stack", string(debug.Stack()))
	}
}
