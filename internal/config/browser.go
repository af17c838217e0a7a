package config

import (
	"cmp"
	"time"

	"keel/internal/lang"
)

// Browser says which browser the agent drives.
type Browser struct {
	// Path is the program, if it is not a usual one on PATH.
	Path    string `toml:"path"`
	Visible bool   `toml:"visible"`
	// Attach is where the user's own browser listens for debuggers.
	Attach      string  `toml:"attach"`
	IdleMinutes float64 `toml:"idle_minutes"`
}

// Idle returns IdleMinutes, or its default.
func (b Browser) Idle() time.Duration {
	return time.Duration(cmp.Or(b.IdleMinutes, 10) * float64(time.Minute))
}

// AttachURL returns Attach, or its default.
func (b Browser) AttachURL() string { return cmp.Or(b.Attach, "http://127.0.0.1:9222") }

func (b Browser) validate() error {
	const day = 24 * 60
	if !(b.IdleMinutes >= 0 && b.IdleMinutes <= day) {
		return key{"browser", "idle_minutes"}.blame(lang.Errorf("idle_minutes is more than 0, and 1440 at most"))
	}
	return validateURL(key{"browser", "attach"}, b.Attach, "http", "ws")
}
