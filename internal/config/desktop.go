package config

import (
	"cmp"
	"time"

	"keel/internal/lang"
)

// Desktop says whether the agent may ask to use the windows of other programs.
type Desktop struct {
	Tools        bool    `toml:"tools"`
	GrantMinutes float64 `toml:"grant_minutes"`
}

// Grant returns GrantMinutes, or its default.
func (d Desktop) Grant() time.Duration {
	return time.Duration(cmp.Or(d.GrantMinutes, 15) * float64(time.Minute))
}

func (d Desktop) validate() error {
	const longest = 8 * 60
	if !(d.GrantMinutes >= 0 && d.GrantMinutes <= longest) {
		return key{"desktop", "grant_minutes"}.blame(lang.Errorf("grant_minutes is more than 0, and 480 at most"))
	}
	return nil
}
