package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"keel/internal/lang"
)

// A Channel is one [channels.NAME] table: an account on a chat platform.
type Channel struct {
	// Type is the platform. It defaults to the table's name.
	Type     string `toml:"type"`
	Disabled bool   `toml:"disabled"`
	Agent    string `toml:"agent"`

	// Each platform takes some of these.
	Token     string `toml:"token"`
	AppToken  string `toml:"app_token"`
	AppID     string `toml:"app_id"`
	AppSecret string `toml:"app_secret"`
	BaseURL   string `toml:"base_url"`
	// ExtraURL is the platform's second host, if it has one for tokens or for media.
	ExtraURL string `toml:"extra_url"`
	// Timeout is how many seconds a poll or a connection may stay silent.
	Timeout int `toml:"timeout"`

	// Owner and Allow are the ids of people, and Groups those in which anybody may talk.
	Owner  string   `toml:"owner"`
	Allow  []string `toml:"allow"`
	Groups []string `toml:"groups"`
	// GuestTools are the tools and groups that all but the owner get besides ask_user.
	GuestTools []string `toml:"guest_tools"`
	Progress   string   `toml:"progress" oneof:"off brief full"`
}

// Silence returns how long a connection may be silent, given the platform's usual time.
func (c Channel) Silence(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(c.Timeout)*time.Second, usual)
}

// Keys returns the settings that platforms ask for, by their names in the file.
func (c *Channel) Keys() map[string]*string {
	return map[string]*string{"token": &c.Token, "app_token": &c.AppToken, "app_id": &c.AppID, "app_secret": &c.AppSecret}
}

var accountName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,39}$`) })

// validateChannels leaves a missing key, platform or agent to stop only its own account.
func (c Config) validateChannels() (err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Channels)) {
		table, account := key{"channels", name}, c.Channels[name]
		if !accountName().MatchString(name) {
			return table.blame(lang.Errorf("an account's name is up to 40 lower-case letters, digits, dots, dashes and underscores"))
		}
		err = cmp.Or(err, validateTime(table.child("timeout"), account.Timeout), oneOf(table.child("progress"), account.Progress, "off", "brief", "full"),
			validateURL(table.child("base_url"), account.BaseURL, "http", "https"), validateURL(table.child("extra_url"), account.ExtraURL, "http", "https"))
	}
	return err
}

// ResolveChannel returns an account with its type, and with what each reference stands for.
func (s *Store) ResolveChannel(name string) (_ Channel, err error) {
	account := s.Config().Channels[name]
	account.Type = cmp.Or(account.Type, name)
	for _, setting := range slices.Sorted(maps.Keys(account.Keys())) {
		value, missing := s.resolve(key{"channels", name, setting}, *account.Keys()[setting])
		*account.Keys()[setting], err = value, cmp.Or(err, missing)
	}
	return account, err
}

// credentials returns the keys that are secret, as written.
func (c Channel) credentials() map[string]string {
	return map[string]string{"token": c.Token, "app_token": c.AppToken, "app_secret": c.AppSecret}
}
