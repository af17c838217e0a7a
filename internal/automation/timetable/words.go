package timetable

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"keel/internal/lang"
)

// Words describes the timetable in the owner's language.
func (t Timetable) Words() string {
	var words string
	switch {
	case t.every > 0:
		return capital(interval(t.every))
	case t.line != nil:
		words = capital(t.line.words())
	case t.once.IsZero():
		return ""
	default:
		at := t.once.In(t.zone)
		words = lang.T("Once, on %s at %s", date(at, t.since.In(t.zone)), clock(at))
	}
	if t.zoneName == "" {
		return words
	}
	return lang.T("%[1]s (%[2]s)", words, t.zoneName)
}

// Say names a time as one would at another, in the timetable's zone.
func (t Timetable) Say(at, now time.Time) string {
	zone := cmp.Or(t.zone, time.Local)
	at, now = at.In(zone), now.In(zone)
	switch wall(at, at).Truncate(day).Sub(wall(now, now).Truncate(day)) {
	case -day:
		return lang.T("yesterday at %s", clock(at))
	case 0:
		return lang.T("today at %s", clock(at))
	case day:
		return lang.T("tomorrow at %s", clock(at))
	}
	return lang.T("%[1]s at %[2]s", date(at, now), clock(at))
}

func clock(at time.Time) string {
	if at.Second() != 0 {
		return at.Format(time.TimeOnly)
	}
	return at.Format("15:04")
}

// date leaves out the year if it is the present one.
func date(at, now time.Time) string {
	weekday := strings.Fields(lang.T("Sun Mon Tue Wed Thu Fri Sat"))[at.Weekday()]
	layout := lang.T("2 Jan")
	if at.Year() != now.Year() {
		layout = lang.T("2 Jan 2006")
	}
	return lang.T("%[1]s %[2]s", weekday, at.Format(layout))
}

// interval uses the largest unit that divides the time.
func interval(every time.Duration) string {
	switch {
	case every == week:
		return lang.T("every week")
	case every == day:
		// Not "every day": it keeps no time of day when the clocks change.
		return lang.T("every %d hours", 24)
	case every == time.Hour:
		return lang.T("every hour")
	case every == time.Minute:
		return lang.T("every minute")
	case every == time.Second:
		return lang.T("every second")
	case every%week == 0:
		return lang.T("every %d weeks", every/week)
	case every%day == 0:
		return lang.T("every %d days", every/day)
	case every%time.Hour == 0:
		return lang.T("every %d hours", every/time.Hour)
	case every%time.Minute == 0:
		return lang.T("every %d minutes", every/time.Minute)
	}
	return lang.T("every %.12g seconds", every.Seconds())
}

func capital(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}
