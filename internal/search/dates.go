package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	mostDates = 3
	// toldWithin is how many days after something happened people still speak of it.
	toldWithin = 6
	// someLeapYear stands in for a year that was not named.
	someLeapYear = 2000
)

// A period is some days in a row.
type period struct {
	first   time.Time
	days    int
	anyYear bool
}

// phrases match what was said in the period, or soon after.
func (p period) phrases() (days []phrase) {
	for i := range p.days + toldWithin {
		day := p.first.AddDate(0, 0, i)
		if days = append(days, inRow(dayMark(day))); !p.anyYear {
			days[i] = inRow(dayMark(day), yearMark(day))
		}
	}
	return days
}

// datePattern matches a month, with or without a day and a year, in English, in Chinese or in digits.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		name = `(?i:january|february|march|april|june|july|august|september|october|november|december)|May`
		day  = `(?P<day>\d\d?)(?:st|nd|rd|th)?\b`
	)
	return regexp.MustCompile(`\b(?:` + day + ` (?:of )?)?(?P<month>` + name + `)\b(?: ` + day + `)?(?:,? (?:of )?(?P<year>\d{4}))?` +
		`|(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d\d?|十[一二]?|[一二三四五六七八九]) ?月(?: ?(?P<day>\d\d?) ?[日号])?` +
		`|\b(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?\b`)
})

// datesIn returns the periods that a text names.
func datesIn(text string, now time.Time) (found []period) {
	for _, groups := range datePattern().FindAllStringSubmatch(text, mostDates) {
		parts := map[string]int{}
		for i, name := range datePattern().SubexpNames() {
			if name != "" && groups[i] != "" {
				parts[name] = number(groups[i])
			}
		}
		year, month, day := parts["year"], time.Month(parts["month"]), parts["day"]
		p := period{days: 1, anyYear: year == 0}
		if p.anyYear {
			year = someLeapYear
		}
		if day == 0 {
			day, p.days = 1, 31
		}
		if p.first = time.Date(year, month, day, 0, 0, 0, 0, now.Location()); p.first.Month() == month {
			found = append(found, p)
		}
	}
	return append(found, recentIn(strings.ToLower(text), now)...)
}

// number reads digits, or a month's name.
func number(text string) int {
	if t, err := time.Parse("January", text); err == nil {
		return int(t.Month())
	}
	if i := slices.Index(strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二"), text); i >= 0 {
		return i + 1
	}
	n, _ := strconv.Atoi(text) // The pattern has let nothing else through.
	return n
}

// recentIn returns the periods that a text names from where it stands.
func recentIn(text string, now time.Time) (found []period) {
	for _, recent := range [...]struct {
		english, chinese string
		first            time.Time
		days             int
	}{
		{"today", "今天", now, 1},
		{"yesterday", "昨天", now.AddDate(0, 0, -1), 1},
		{"last week", "上周", now.AddDate(0, 0, -7-int(now.Weekday()+6)%7), 7},
		{"last month", "上个月", now.AddDate(0, -1, 1-now.Day()), 31},
	} {
		if strings.Contains(text, recent.english) || strings.Contains(text, recent.chinese) {
			found = append(found, period{first: recent.first, days: recent.days})
		}
	}
	return found
}
