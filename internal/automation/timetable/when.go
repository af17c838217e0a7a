// Package timetable says when an automation is due: once, at an interval or
// by a cron line. It reads no clock, so the same question always has the same
// answer, and each slot is one instant however the clocks change around it.
package timetable

import (
	"time"

	"golang.org/x/text/width"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/snip"
)

// When is a timetable as it is asked for and stored.
type When struct {
	At       string `json:"at,omitempty" maxLength:"64" example:"2027-01-02 18:00" doc:"Once: a date and time, a time of day such as 18:00, or a delay such as +20m. Stored as RFC 3339."`
	Every    string `json:"every,omitempty" maxLength:"64" example:"90m" doc:"At an interval of at least a second, in s, m, h, d and w."`
	Cron     string `json:"cron,omitempty" maxLength:"256" example:"0 9 * * 1-5" doc:"By a cron line: minute, hour, day, month and weekday, or @hourly, @daily, @weekly, @monthly or @yearly."`
	Timezone string `json:"timezone,omitempty" maxLength:"64" example:"Europe/Berlin" doc:"The zone of at and cron. The default is the server's."`
}

// IsZero reports whether w names no time at all.
func (w When) IsZero() bool { return w.At == "" && w.Every == "" && w.Cron == "" }

// Settle checks what somebody typed, and returns the form to store, which
// means the same at any later time. Its errors are [fault.Invalid].
func (w When) Settle(now time.Time) (When, error) {
	w = When{At: tidy(w.At), Every: tidy(w.Every), Cron: tidy(w.Cron), Timezone: spellZone(tidy(w.Timezone))}
	if w.At != "" {
		zone, err := loadZone(w.Timezone)
		if err != nil {
			return When{}, fault.Invalid.Mark(err)
		}
		at, err := moment(w.At, now.In(zone))
		if err != nil {
			return When{}, fault.Invalid.Mark(err)
		}
		w.At = at.Format(time.RFC3339Nano)
	}
	t, err := w.Open(now)
	switch {
	case err != nil:
		return When{}, err
	case !t.Next(now).IsZero():
		return w, nil
	case w.At != "":
		err = lang.Errorf("That time, %s, has passed; give a later one, such as \"+20m\".", t.Say(t.once, now))
	default:
		err = lang.Errorf("The cron line %q names a day that never comes; \"0 9 1 * *\" is 09:00 on the 1st of every month.", w.Cron)
	}
	return When{}, fault.Invalid.Mark(err)
}

// Open returns the timetable of a settled When, even if all of it is past.
// An interval counts from since.
func (w When) Open(since time.Time) (Timetable, error) {
	zone, err := loadZone(w.Timezone)
	if err != nil {
		return Timetable{}, fault.Invalid.Mark(err)
	}
	t := Timetable{zone: zone, zoneName: w.Timezone, since: since}
	switch {
	case w.At != "" && w.Every == "" && w.Cron == "":
		t.once, err = time.Parse(time.RFC3339, w.At)
	case w.Every != "" && w.At == "" && w.Cron == "":
		t.every, err = Duration(w.Every)
	case w.Cron != "" && w.At == "" && w.Every == "":
		t.line, err = parseLine(w.Cron)
	default:
		err = lang.Errorf("Give exactly one of at (\"18:00\"), every (\"90m\") and cron (\"0 9 * * 1-5\").")
	}
	if err != nil {
		return Timetable{}, fault.Invalid.Mark(err)
	}
	return t, nil
}

// A Timetable is a series of slots. The zero value has none.
type Timetable struct {
	zone     *time.Location
	zoneName string // Empty for the server's.
	since    time.Time

	// One of these is set.
	once  time.Time
	every time.Duration
	line  *line
}

// Next returns the first slot strictly after a time, or zero if there is none.
func (t Timetable) Next(after time.Time) time.Time {
	switch {
	case t.line != nil:
		return t.line.next(after, t.zone)
	case t.every > 0:
		passed := max(after.Round(0).Sub(t.since), 0).Truncate(t.every)
		return t.since.Round(0).Add(passed).Add(t.every).In(t.zone)
	case t.once.After(after):
		return t.once.In(t.zone)
	}
	return time.Time{}
}

// tidy undoes stray spaces, and the full-width forms that a Chinese keyboard
// gives to digits and punctuation.
func tidy(text string) string { return snip.OneLine(width.Fold.String(text)) }
