package config

import (
	"cmp"
	"time"
)

// Memory says what is recalled, and how memories are made.
type Memory struct {
	// RecallTokens limits the relevant memories that one turn is given.
	RecallTokens int `toml:"recall_tokens"`
	// Reflect is false to keep a model from proposing memories unasked.
	Reflect *bool `toml:"reflect"`
	// IdleMinutes is how long a conversation rests before it is reflected on.
	IdleMinutes int `toml:"idle_minutes"`
	// AutoKeep keeps what reflection proposes from the owner's own words, with no review.
	AutoKeep bool `toml:"auto_keep"`
	// Digest is the id of the project into which each day's digest is written.
	Digest string `toml:"digest"`
}

// Budget returns RecallTokens, or its default.
func (m Memory) Budget() int { return cmp.Or(m.RecallTokens, 1200) }

// Reflects returns Reflect, or its default.
func (m Memory) Reflects() bool { return m.Reflect == nil || *m.Reflect }

// Idle returns IdleMinutes, or its default.
func (m Memory) Idle() time.Duration { return time.Duration(cmp.Or(m.IdleMinutes, 30)) * time.Minute }

func (m Memory) validate() error {
	return cmp.Or(notNegative(key{"memory", "recall_tokens"}, m.RecallTokens), validateTime(key{"memory", "idle_minutes"}, m.IdleMinutes))
}
