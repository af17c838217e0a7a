package timetable

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own.

	"keel/internal/fault"
	"keel/internal/lang"
)

// zones keeps each zone that was found, since finding one reads a file.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, lang.Errorf("There is no time zone %.64q; name one by its city, such as \"Europe/Berlin\" or \"Asia/Shanghai\".", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// Zone returns the name of a zone as it is stored. Its errors are [fault.Invalid].
func Zone(typed string) (string, error) {
	name := spellZone(tidy(typed))
	_, err := loadZone(name)
	return name, fault.Invalid.Mark(err)
}

// spellZone turns "america/new york" into "America/New_York". What is not a
// zone either way stays as it was typed.
func spellZone(typed string) string {
	name := strings.ReplaceAll(typed, " ", "_")
	titled := []byte(strings.ToLower(name))
	for i, c := range titled {
		if 'a' <= c && c <= 'z' && (i == 0 || strings.IndexByte("/_-", titled[i-1]) >= 0) {
			titled[i] = c - 'a' + 'A'
		}
	}
	spellings := []string{name, string(titled)}
	if name == strings.ToLower(name) {
		// Some file systems would find it as it is, but the next machine may not.
		spellings = []string{string(titled), strings.ToUpper(name)}
	}
	for _, spelling := range spellings {
		if _, err := loadZone(spelling); err == nil {
			return spelling
		}
	}
	return typed
}

// wall returns what a clock shows at t if it is set as the zone's clocks are
// at another time. The reading is labelled UTC, where no hour is skipped or
// repeated.
func wall(t, setAt time.Time) time.Time {
	_, offset := setAt.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// strike returns the first instant after a time at which the zone's clocks
// show a wanted reading; wanted gives the first that follows any reading, or
// zero. With once, a reading that the clocks repeat counts only the first
// time, and one that they skip counts at the end of the gap.
func strike(after time.Time, zone *time.Location, once bool, wanted func(time.Time) time.Time) time.Time {
	// Each round looks at one stretch in which the clocks are not changed.
	for from := after.In(zone).Add(time.Nanosecond); ; {
		start, end := from.ZoneBounds()
		if !end.IsZero() && !end.After(from) {
			// ZoneBounds ends a leap year one day early.
			end = end.Add(24 * time.Hour)
		}
		shown := wall(from, from)
		floor := shown
		if reached := wall(start, start.Add(-time.Second)); once && (from.Equal(start) || reached.After(floor)) {
			floor = reached
		}
		reading := wanted(floor.Add(-time.Nanosecond))
		if reading.IsZero() {
			return reading
		}
		if at := from.Add(max(reading.Sub(shown), 0)); end.IsZero() || at.Before(end) {
			return at.Round(0)
		}
		from = end
	}
}
