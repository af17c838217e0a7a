package timetable

import (
	"strconv"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// longest keeps sums of durations far from overflowing.
	longest = 100 * 365 * day
)

// Duration reads a length of time of at least a second, such as "90m",
// "1d12h" or "2 weeks". A day is 24 hours. Its errors are [fault.Invalid].
func Duration(text string) (time.Duration, error) {
	const digits = "0123456789."
	var sum float64
	rest := strings.ToLower(tidy(text))
	for ok := true; ok; ok = rest != "" {
		named := strings.TrimLeft(rest, digits)
		count, err := strconv.ParseFloat(strings.TrimSuffix(rest, named), 64)
		rest = strings.TrimLeftFunc(named, func(r rune) bool { return !strings.ContainsRune(digits, r) })
		size := unit(strings.TrimSpace(strings.TrimSuffix(named, rest)))
		if err != nil || size == 0 {
			return 0, fault.Invalid.Mark(lang.Errorf("%.64q is not a length of time; write one like \"30s\", \"90m\", \"1d12h\" or \"2w\".", text))
		}
		sum += count * float64(size)
	}
	if sum < float64(time.Second) || sum > float64(longest) {
		return 0, fault.Invalid.Mark(lang.Errorf("A length of time is from a second to 100 years, such as \"90m\"; %.64q is not.", text))
	}
	return time.Duration(sum).Round(time.Millisecond), nil
}

func unit(name string) time.Duration {
	switch name {
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds", "秒", "秒钟":
		return time.Second
	case "m", "min", "mins", "minute", "minutes", "分", "分钟":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours", "小时", "个小时":
		return time.Hour
	case "d", "day", "days", "天":
		return day
	case "w", "week", "weeks", "周":
		return week
	}
	return 0
}

// moment reads the time of something that happens once, in now's zone.
func moment(typed string, now time.Time) (time.Time, error) {
	text := strings.ToUpper(typed)
	for _, prefix := range []string{"+", "IN "} {
		if strings.HasPrefix(text, prefix) {
			delay, err := Duration(typed[len(prefix):])
			return now.Add(delay).Truncate(time.Millisecond), err
		}
	}
	for _, layout := range []string{"15:04", "15:04:05", "3PM", "3:04PM"} {
		if clock, err := time.Parse(layout, strings.ReplaceAll(text, " ", "")); err == nil {
			return strike(now, now.Location(), true, func(after time.Time) time.Time {
				year, month, date := after.Date()
				reading := time.Date(year, month, date, clock.Hour(), clock.Minute(), clock.Second(), 0, time.UTC)
				if reading.After(after) {
					return reading
				}
				return reading.Add(day)
			}), nil
		}
	}
	text = strings.NewReplacer(" ", "T", "/", "-").Replace(text)
	for _, layout := range []string{"2006-1-2T15:04", "2006-1-2T15:04:05"} {
		if at, err := time.Parse(layout+"Z07:00", text); err == nil {
			return at, nil
		}
		if reading, err := time.Parse(layout, text); err == nil {
			// No zone is a day ahead of UTC.
			return strike(reading.Add(-day), now.Location(), true, func(time.Time) time.Time { return reading }), nil
		}
	}
	return time.Time{}, lang.Errorf("%.64q is not a time; write one like \"18:00\", \"%s 18:00\" or \"+20m\".", typed, now.AddDate(0, 0, 1).Format(time.DateOnly))
}
