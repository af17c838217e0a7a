package config

import (
	"cmp"
	"math"
	"time"

	"keel/internal/lang"
)

// Team limits what each project's leader and workers do by themselves.
type Team struct {
	// Workers is how many a project may have.
	Workers int `toml:"workers"`
	// Rounds is how many of a leader's turns may give out work before the user has to speak again.
	Rounds int `toml:"rounds"`
	// SilentMinutes is how long a worker may show no sign of life before that is reported.
	SilentMinutes float64 `toml:"silent_minutes"`
}

// MostWorkers returns Workers, or its default.
func (t Team) MostWorkers() int { return cmp.Or(t.Workers, 64) }

// MostRounds returns Rounds, or its default.
func (t Team) MostRounds() int { return cmp.Or(t.Rounds, 30) }

// Silence returns SilentMinutes, or its default.
func (t Team) Silence() time.Duration {
	const year = 365 * 24 * 60
	return time.Duration(min(cmp.Or(t.SilentMinutes, 10), year) * float64(time.Minute))
}

func (t Team) validate() error {
	silent := key{"team", "silent_minutes"}
	if math.IsInf(t.SilentMinutes, 0) || math.IsNaN(t.SilentMinutes) {
		return silent.blame(lang.Errorf("%s takes an ordinary number", silent))
	}
	return cmp.Or(notNegative(key{"team", "workers"}, t.Workers), notNegative(key{"team", "rounds"}, t.Rounds), notNegative(silent, t.SilentMinutes))
}
