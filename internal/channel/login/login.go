// Package login gets an account its keys by a QR code, on the platforms that
// work so. The code shows wherever the owner is: in the API, and in the log.
package login

import (
	"context"
	"slices"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/secret"
)

// patience ends a login that has been left alone.
const patience = 15 * time.Minute

// A Desk runs logins, one at a time for each account.
type Desk struct {
	Config    *config.Store
	Vault     *secret.Vault
	Platforms func() []channel.Platform
	// Go runs a login in the background, with a context that ends with the app.
	Go func(func(context.Context))

	mu       sync.Mutex
	attempts map[string]*attempt
}

// Begin starts a login in place of any other of the account's, and returns once there is a code or a failure.
func (d *Desk) Begin(ctx context.Context, account string) (ChannelLogin, error) {
	d.Config.Refresh()
	if _, exists := d.Config.Config().Channels[account]; !exists {
		return ChannelLogin{}, fault.NotFound.Mark(lang.Errorf("There is no account %q to log in; `keel channel add` makes one.", account))
	}
	settings, _ := d.Config.ResolveChannel(account) // A key that is missing is what a login is for.
	platforms := d.Platforms()
	i := slices.IndexFunc(platforms, func(p channel.Platform) bool { return p.Type == settings.Type && p.Login != nil })
	if i < 0 {
		return ChannelLogin{}, fault.Invalid.Mark(lang.Errorf("An account of the type %q has no login. Its keys go in its settings.", settings.Type))
	}
	a := newAttempt(account)
	d.replace(account, a)
	d.Go(func(app context.Context) {
		defer context.AfterFunc(app, a.cancel)()
		defer a.cancel()
		limited, cancel := context.WithTimeout(a.ctx, patience)
		defer cancel()
		got, err := platforms[i].Login(limited, settings, a)
		switch {
		case a.ctx.Err() != nil:
			err = lang.Errorf("The login was cancelled.")
		case err == nil:
			err = d.save(account, settings, got)
		case limited.Err() != nil:
			err = lang.Errorf("The login has expired. Begin it again when your phone is at hand.")
		}
		a.end(err)
	})
	select {
	case <-a.shown.Done():
		return a.now(), nil
	case <-ctx.Done():
		return ChannelLogin{}, ctx.Err()
	}
}

// replace cancels an account's login, and keeps another, or nil, in its place.
func (d *Desk) replace(account string, with *attempt) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if old := d.attempts[account]; old != nil {
		old.cancel()
	}
	if d.attempts == nil {
		d.attempts = map[string]*attempt{}
	}
	d.attempts[account] = with
}

func (d *Desk) find(account string) (*attempt, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if a := d.attempts[account]; a != nil {
		return a, nil
	}
	return nil, fault.NotFound.Mark(lang.Errorf("No login has been begun for %q.", account))
}

// save writes only what the login changed, so that references and edits made meanwhile stay.
func (d *Desk) save(account string, before, after config.Channel) error {
	d.Config.Refresh()
	if _, exists := d.Config.Config().Channels[account]; !exists {
		return lang.Errorf("The account was removed during its login.")
	}
	learned := func(c *config.Channel) map[string]*string {
		settings := c.Keys()
		settings["owner"], settings["base_url"] = &c.Owner, &c.BaseURL
		return settings
	}
	changes, old := map[string]any{}, learned(&before)
	for name, value := range learned(&after) {
		if *value != *old[name] {
			changes[name] = *value
		}
	}
	return d.Config.Apply(config.Patch{Changes: map[string]any{"channels": map[string]any{account: changes}}, Vault: d.Vault})
}
