package timetable

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/lang"
)

// star is the bit by which the library marks a field that is a bare star.
const star = 1 << 63

// fewTimes is how many times of day are still easier to read as a list.
const fewTimes = 6

// words is made from the values that the line matches and not from its text,
// so it cannot disagree with the slots.
func (l *line) words() string {
	hours, minutes := members(l.Hour, 0, 23), members(l.Minute, 0, 59)
	days, daily := l.days()
	switch {
	case len(hours)*len(minutes) <= fewTimes, len(minutes) == 1 && scattered(hours):
		var times []string
		for _, hour := range hours {
			for _, minute := range minutes {
				times = append(times, timeOfDay(hour, minute))
			}
		}
		return lang.T("%[1]s at %[2]s", days, list(times))
	case daily:
		return rhythm(hours, minutes)
	}
	return lang.T("%[1]s, %[2]s", days, rhythm(hours, minutes))
}

// days describes the days, and reports whether that is all of them.
func (l *line) days() (string, bool) {
	dates, weekdays, months := members(l.Dom, 1, 31), members(l.Dow|l.Dow&1<<7, 1, 7), members(l.Month, 1, 12)
	// If neither day field is a star, a day needs to match only one of them.
	either := (l.Dom|l.Dow)&star == 0
	allDates, allWeekdays := len(dates) == 31, len(weekdays) == 7
	inMonths := spans(months, monthName)
	var words string
	switch {
	case allDates && allWeekdays, either && (allDates || allWeekdays):
		if len(months) == 12 {
			return lang.T("every day"), true
		}
		words = lang.T("every day")
	case allWeekdays && len(months) == 12:
		return lang.T("on the %s of every month", spans(dates, ordinal)), false
	case allWeekdays:
		return lang.T("on the %s of %s", spans(dates, ordinal), inMonths), false
	case allDates:
		words = weekly(weekdays)
	case len(months) == 12:
		words = lang.T("on the %s of every month and %s", spans(dates, ordinal), weekly(weekdays))
	default:
		return lang.T("in %s, on the %s and %s", inMonths, spans(dates, ordinal), weekly(weekdays)), false
	}
	if len(months) < 12 {
		words = lang.T("%[1]s in %[2]s", words, inMonths)
	}
	return words, false
}

func weekly(weekdays []int) string {
	if slices.Equal(weekdays, []int{1, 2, 3, 4, 5}) {
		return lang.T("every weekday")
	}
	return lang.T("every %s", spans(weekdays, weekdayName))
}

// rhythm describes more times of day than can be listed.
func rhythm(hours, minutes []int) string {
	first, last := timeOfDay(hours[0], minutes[0]), timeOfDay(hours[len(hours)-1], minutes[len(minutes)-1])
	hourStep, minuteStep := step(hours), step(minutes)
	var words string
	switch {
	case len(minutes) == 1 && hourStep > 1:
		words = interval(time.Duration(hourStep) * time.Hour)
		if first == "00:00" && hourStep*len(hours) == 24 {
			return words
		}
		return lang.T("%s from %s to %s", words, first, last)
	case len(minutes) == 1 && (minutes[0] == 0 || hourStep == 1 && len(hours) < 24):
		words = interval(time.Hour)
	case minuteStep*len(minutes) == 60 && (minutes[0] == 0 || hourStep == 1 && len(hours) < 24):
		words = interval(time.Duration(minuteStep) * time.Minute)
	default:
		words = lang.T("every hour at %s", spans(minutes, func(minute int) string { return lang.T(":%02d", minute) }))
	}
	if len(hours) == 24 {
		return words
	}
	var stretches []string
	for _, run := range runs(hours) {
		from, to := timeOfDay(run[0], minutes[0]), timeOfDay(run[len(run)-1], minutes[len(minutes)-1])
		stretches = append(stretches, lang.T("from %s to %s", from, to))
	}
	if lang.Chinese() {
		return list(stretches) + " " + words
	}
	return words + " " + list(stretches)
}

func members(bits uint64, low, high int) []int {
	var values []int
	for value := low; value <= high; value++ {
		if bits>>value&1 == 1 {
			values = append(values, value)
		}
	}
	return values
}

// step returns the distance between neighbours if it is always the same, or 0.
// One value alone is a run of step 1.
func step(values []int) int {
	size := 1
	for i := 1; i < len(values); i++ {
		if i > 1 && values[i]-values[i-1] != size {
			return 0
		}
		size = values[i] - values[i-1]
	}
	return size
}

// scattered reports whether values are neither evenly spaced nor all in ranges.
func scattered(values []int) bool {
	return step(values) == 0 && slices.ContainsFunc(runs(values), func(run []int) bool { return len(run) == 1 })
}

// runs splits values wherever one is missing.
func runs(values []int) [][]int {
	var all [][]int
	start := 0
	for i, value := range values {
		if i+1 == len(values) || values[i+1] != value+1 {
			all, start = append(all, values[start:i+1]), i+1
		}
	}
	return all
}

// spans names values, with three or more in a row as a range.
func spans(values []int, name func(int) string) string {
	var names []string
	for _, run := range runs(values) {
		if len(run) > 2 {
			names = append(names, lang.T("%[1]s to %[2]s", name(run[0]), name(run[len(run)-1])))
			continue
		}
		for _, value := range run {
			names = append(names, name(value))
		}
	}
	return list(names)
}

func list(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	comma := ", "
	if lang.Chinese() {
		comma = "、"
	}
	return lang.T("%[1]s and %[2]s", strings.Join(items[:last], comma), items[last])
}

func timeOfDay(hour, minute int) string { return fmt.Sprintf("%02d:%02d", hour, minute) }

func weekdayName(weekday int) string {
	return strings.Fields(lang.T("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"))[weekday-1]
}

func monthName(month int) string {
	return time.Date(0, time.Month(month), 1, 0, 0, 0, 0, time.UTC).Format(lang.T("January"))
}

func ordinal(date int) string {
	suffix := "th"
	switch {
	case lang.Chinese():
		suffix = "日"
	case date/10 != 1 && date%10 >= 1 && date%10 <= 3:
		suffix = []string{"st", "nd", "rd"}[date%10-1]
	}
	return strconv.Itoa(date) + suffix
}
