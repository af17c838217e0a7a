package channel

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/command"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	// lookEvery is how soon an edit of config.toml by hand takes effect.
	lookEvery  = 2 * time.Second
	sweepEvery = time.Hour
	// remembered is how long a message is known, so that a repeat or a quote of it is.
	remembered = 7 * 24 * time.Hour
	// reviewable is how long the buttons of a card of candidates work.
	reviewable = 90 * 24 * time.Hour
)

// Options are what a hub works with.
type Options struct {
	DB       *store.DB
	Engine   *engine.Engine
	Config   *config.Store
	Commands *command.Registry
	// Candidates are set before it runs.
	Candidates Candidates
	// Follow, likewise, returns the session that has taken the place of one, or else that one.
	Follow    func(ctx context.Context, session string) (string, error)
	Platforms func() []Platform
	// Workspace is the owner's directory. Each guest's lies within it.
	Workspace string
	// Posted is called when the fate of a post may have changed.
	Posted func()
	Node   *cluster.Node
}

// A Hub runs the accounts that the config has.
type Hub struct {
	Options
	// news has a signal when the config or the journal may have brought work.
	news   chan struct{}
	active atomic.Bool
	// routing is nil until it is known whether any run has come from a chat.
	routing atomic.Pointer[bool]
	// Duty has one node of a cluster hold the accounts, and standing asks that one.
	Duty     *cluster.Duty
	standing func(ctx context.Context, name string) (link, error)

	mu       sync.Mutex
	running  bool
	accounts map[string]*account
}

// NewHub returns a hub, which reaches no platform until it runs.
func NewHub(o Options) *Hub {
	h := &Hub{Options: o, news: make(chan struct{}, 1), accounts: map[string]*account{}}
	h.standing = cluster.Route(o.Node, "account", h.standingHere)
	if h.Duty = o.Node.Duty("channels", func(string) { h.Wake() }); h.Duty != nil {
		h.routing.Store(new(true)) // Any node may add a route.
	}
	return h
}

// Wake has the hub look for work.
func (h *Hub) Wake() {
	h.Duty.Kick("")
	select {
	case h.news <- struct{}{}:
	default:
	}
}

// Observe takes note of an event that has reached the disk.
func (h *Hub) Observe(_ string, event journal.Event) {
	switch event.Body.(type) {
	case journal.Input, journal.Heard, journal.Inner, journal.Receipt, journal.Wait, journal.Answer, journal.Halted, journal.Ended:
		if h.active.Load() {
			h.Wake()
		}
	}
}

// Run keeps the accounts in step with the config, until ctx ends.
func (h *Hub) Run(ctx context.Context) { h.Duty.Hold(ctx, h.run) }

func (h *Hub) run(ctx context.Context) {
	var all sync.WaitGroup
	defer all.Wait()
	var version config.Version
	var swept time.Time
	for looks := time.Tick(lookEvery); ctx.Err() == nil; {
		if now := h.Config.Version(); now != version {
			version = now
			h.reconcile(ctx, &all)
		}
		if h.active.Load() && time.Since(swept) > sweepEvery {
			swept = time.Now()
			h.sweep()
		}
		select {
		case <-ctx.Done():
		case <-looks:
			h.Config.Refresh()
		case <-h.news:
		}
		for _, a := range h.present() {
			a.resume()
		}
	}
}

func (h *Hub) present() map[string]*account {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.accounts)
}

// reconcile replaces each account whose connection the config has changed.
func (h *Hub) reconcile(ctx context.Context, all *sync.WaitGroup) {
	before, after := h.present(), map[string]*account{}
	for name := range h.Config.Config().Channels {
		platform, settings, err := h.connection(name)
		if old := before[name]; old != nil && (err == nil) == (old.adapter != nil) && reflect.DeepEqual(old.opened, settings) {
			after[name] = old
		} else {
			after[name] = newAccount(ctx, h, name, platform, settings, err)
		}
	}
	for name, old := range before {
		if after[name] != old {
			old.stop() // First, so that a bot never has two.
		}
		if after[name] == nil {
			h.abandon(name, "", lang.T("Its account has been removed."))
		}
	}
	h.mu.Lock()
	h.accounts, h.running = after, true
	h.mu.Unlock()
	h.active.Store(len(after) > 0)
	for name, a := range after {
		if before[name] != a {
			all.Go(a.run)
		}
	}
}

// errOff is why an account that is disabled has no connection.
var errOff = errors.New("disabled")

// connection returns the settings that an account's connection depends on, and why they cannot work.
func (h *Hub) connection(name string) (platform Platform, settings config.Channel, err error) {
	settings, err = h.Config.ResolveChannel(name)
	settings.Agent, settings.Owner, settings.Allow, settings.Groups, settings.GuestTools, settings.Progress = "", "", nil, nil, nil, ""
	platforms := h.Platforms()
	i := slices.IndexFunc(platforms, func(p Platform) bool { return p.Type == settings.Type })
	if i < 0 {
		var types []string
		for _, p := range platforms {
			types = append(types, p.Type)
		}
		return platform, settings, lang.Errorf("There is no platform %q; set the account's type to one of %q.", settings.Type, types)
	}
	switch platform = platforms[i]; {
	case settings.Disabled:
		return platform, settings, errOff
	case err != nil:
		return platform, settings, err
	}
	for _, key := range platform.Keys {
		if *settings.Keys()[key] == "" && platform.Login != nil {
			return platform, settings, Expired.Mark(lang.Errorf("It has not logged in yet."))
		} else if *settings.Keys()[key] == "" {
			return platform, settings, lang.Errorf("It needs its %s.", key)
		}
	}
	return platform, settings, nil
}

// claim makes a bot one account's.
func (h *Hub) claim(a *account, bot string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, other := range h.accounts {
		if other != a && other.claimed == bot {
			return lang.Errorf("The account %s has the same bot; remove one of the two.", name)
		}
	}
	a.claimed = bot
	return nil
}

// abandon shows as undelivered what an account owes, unless it is the given bot that does.
func (h *Hub) abandon(account, bot, reason string) {
	const stranded = `WHERE state = 'pending' AND chat IN (SELECT key FROM chats WHERE account = $1 AND bot <> $2)`
	_, found, err := store.One(context.Background(), h.DB, store.Column[string], `SELECT id FROM deliveries `+stranded+` LIMIT 1`, account, bot)
	if found {
		err = h.DB.Exec(`UPDATE deliveries SET state = 'failed', error = $3 `+stranded, account, bot, reason)
	}
	if err != nil {
		slog.Error("cannot give up what an account owed", "account", account, "error", err)
	}
}

func (h *Hub) sweep() {
	long := time.Now().Add(-remembered).UnixMicro()
	err := h.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM inbox WHERE state = 'handled' AND at < $1`, long)
		tx.Exec(`DELETE FROM reviews WHERE at < $1`, time.Now().Add(-reviewable).UnixMicro())
		tx.Exec(dropPosts+`at < $1 AND state = 'unconfirmed'`, long)
		tx.Exec(`DELETE FROM deliveries WHERE at < $1 AND (state = 'unconfirmed'
			OR state = 'sent' AND session_id NOT IN (SELECT id FROM sessions))`, long)
		return nil
	})
	if err != nil {
		slog.Error("cannot clear away old chat messages", "error", err)
	}
}
