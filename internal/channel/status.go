package channel

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"keel/internal/doctor"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// A State says how an account's connection stands.
type State string

// The states.
const (
	Off State = "off"
	// Stopped accounts wait for a Keel that serves, and is not quiet.
	Stopped       State = "stopped"
	Misconfigured State = "misconfigured"
	NeedsLogin    State = "needs_login"
	Connecting    State = "connecting"
	Online        State = "online"
	Retrying      State = "retrying"
)

// An Account is a table of the config, and how it stands.
type Account struct {
	ID          string    `json:"id"`
	Type        string    `json:"type"`
	Agent       string    `json:"agent"`
	Owner       string    `json:"owner,omitempty"`
	Bot         string    `json:"bot,omitempty" doc:"Its name on the platform."`
	State       State     `json:"state" enum:"off,stopped,misconfigured,needs_login,connecting,online,retrying"`
	HeardAt     time.Time `json:"heard_at,omitzero" doc:"The last successful poll, event or heartbeat."`
	Error       string    `json:"error,omitempty" doc:"The last one, which may be past if it is online."`
	ErrorAt     time.Time `json:"error_at,omitzero"`
	Pending     int       `json:"pending" doc:"How many deliveries have yet to be sent."`
	Undelivered int       `json:"undelivered" doc:"How many were given up."`
}

type health struct {
	guard  sync.Mutex
	status Account
}

func (h *health) change(change func(*Account)) Account {
	h.guard.Lock()
	defer h.guard.Unlock()
	change(&h.status)
	return h.status
}

func (h *health) heard()           { h.change(func(s *Account) { s.State, s.HeardAt = Online, time.Now() }) }
func (h *health) named(bot string) { h.change(func(s *Account) { s.Bot = bot }) }

// fail records why the account is in a state, unless that is its credentials.
func (a *account) fail(state State, err error) {
	text := a.Engine.Vault.Redact(err.Error())
	if CauseOf(err) == Expired {
		if state = NeedsLogin; a.platform.Login != nil {
			text += " " + lang.T("Log in under Settings, Channels, or with \"keel channel login %s\".", a.name)
		}
	}
	a.change(func(s *Account) {
		if s.Error != text || s.State != state {
			slog.Warn("a channel is not connected", "account", a.name, "state", state, "error", text)
		}
		s.State, s.Error, s.ErrorAt = state, text, time.Now()
	})
}

// A link is what only the process that holds an account knows of it.
type link struct {
	Status Account
	// Bot is empty until it is connected, and until then any of its bots may be the one.
	Bot string
}

func (h *Hub) standingHere(ctx context.Context, name string) (l link, _ error) {
	if err := h.Duty.Here(ctx); err != nil {
		return l, err
	}
	h.mu.Lock()
	a, running := h.accounts[name], h.running
	h.mu.Unlock()
	if a != nil && a.connected.Load() {
		l.Bot = a.bot
	}
	switch {
	case h.Config.Config().Channels[name].Disabled:
		l.Status.State = Off
	case a != nil:
		l.Status = a.change(func(*Account) {})
	case running:
		l.Status.State = Connecting
	default:
		l.Status.State = Stopped
	}
	return l, nil
}

// account returns how one that is in the config stands.
func (h *Hub) account(ctx context.Context, name string) (Account, error) {
	l, err := h.standing(ctx, name)
	if err != nil {
		return Account{}, err
	}
	status := l.Status
	settings := h.Config.Config().Channels[name]
	status.ID, status.Type, status.Agent, status.Owner = name, cmp.Or(settings.Type, name), cmp.Or(settings.Agent, permission.DefaultAgent), settings.Owner
	_, _, err = store.One(ctx, h.DB, func(row store.Row) (bool, error) { return true, row.Scan(&status.Pending, &status.Undelivered) },
		`SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'failed')
		FROM deliveries JOIN chats ON key = chat WHERE account = $1`, name)
	return status, err
}

// Examine tries each account's credentials, for the doctor.
func (h *Hub) Examine(ctx context.Context) (checks []doctor.Check) {
	for _, name := range h.names() {
		if h.Config.Config().Channels[name].Disabled {
			continue
		}
		detail, warn, err := h.examine(ctx, name)
		if err != nil {
			detail = err.Error()
		}
		checks = append(checks, doctor.Check{Name: "channels", OK: err == nil, Warning: warn && err == nil, Detail: name + ": " + detail})
	}
	return checks
}

func (h *Hub) examine(ctx context.Context, name string) (detail string, warn bool, err error) {
	status, err := h.account(ctx, name)
	if err == nil {
		err = h.Engine.Agents.Check(status.Agent)
	}
	if err == nil && status.State != Online {
		err = h.probe(ctx, name)
	}
	switch {
	case status.State == NeedsLogin || status.State == Retrying:
		return "", false, errors.New(status.Error)
	case status.Owner == "":
		return lang.T("It has no owner yet. Write to the bot, and run `keel channel pair` with the code that it answers."), true, err
	case status.Undelivered > 0:
		return lang.T("Some messages were not delivered; `keel channel deliveries` lists them."), true, err
	}
	return lang.T("The platform accepts its credentials."), false, err
}

func (h *Hub) probe(ctx context.Context, name string) error {
	platform, settings, err := h.connection(name)
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, settings.Silence(callTimeout))
		defer cancel()
		_, err = platform.Open(settings).Connect(ctx)
	}
	return err
}
