package timetable

import (
	"slices"
	"strings"
	"testing"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
)

// noon is on a Saturday, at 13:00 in Berlin.
var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func open(t *testing.T, w When) Timetable {
	t.Helper()
	w, err := w.Settle(noon)
	if err != nil {
		t.Fatal(err)
	}
	table, err := w.Open(noon)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestSettleReadsTimesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"2027-01-02T18:00:00Z":      "2027-01-02T18:00:00Z",
		"2027-01-02 18:00:00+08:00": "",
		"2027-01-02T12:00:00.5Z":    "2027-01-02T12:00:00.5Z",
		" 2027-01-02   18:00 ":      "2027-01-02T18:00:00+01:00",
		"2027/7/2t8:00:30":          "2027-07-02T08:00:30+02:00",
		"１８：００":                     "2027-01-02T18:00:00+01:00",
		"6 pm":                      "2027-01-02T18:00:00+01:00",
		"13:00":                     "2027-01-03T13:00:00+01:00",
		"+20m":                      "2027-01-02T13:20:00+01:00",
		"In 1 hour 30 minutes":      "2027-01-02T14:30:00+01:00",
		"2027-03-28 02:30":          "2027-03-28T03:00:00+02:00", // Skipped.
		"2027-10-31 02:30":          "2027-10-31T02:30:00+02:00", // Repeated.
	} {
		got, err := When{At: typed, Timezone: "europe/berlin"}.Settle(noon)
		if got.At != want || (err == nil) != (want != "") || err == nil && got.Timezone != "Europe/Berlin" {
			t.Errorf("%q gave %+v, %v; want %q", typed, got, err, want)
		}
	}
	for typed, want := range map[string]string{"": "", "utc": "UTC", "america/new york": "America/New_York", "Etc/GMT+5": "Etc/GMT+5"} {
		if got, err := (When{Every: "1h", Timezone: typed}).Settle(noon); err != nil || got.Timezone != want {
			t.Errorf("the zone %q gave %q, %v", typed, got.Timezone, err)
		}
	}
}

func TestSettleRefusesWithAnExample(t *testing.T) {
	lang.Set("en")
	for w, want := range map[When]string{
		{}:                                   "exactly one",
		{At: "18:00", Every: "1h"}:           "exactly one",
		{At: "2026-01-01 10:00"}:             "has passed",
		{At: "25:00"}:                        "not a time",
		{At: "2027-02-30 10:00"}:             "not a time",
		{At: "+soon"}:                        "not a length",
		{Every: "5"}:                         "not a length",
		{Every: "-5s"}:                       "not a length",
		{Every: "1 month"}:                   "not a length",
		{Every: "500ms"}:                     "from a second",
		{Every: "99999999999999999999w"}:     "from a second",
		{Cron: "0 0 31 2 *"}:                 "never comes",
		{Cron: "61 * * * *"}:                 "Cannot read",
		{Cron: ", * * * *"}:                  "Cannot read",
		{Cron: "*/0 * * * *"}:                "Cannot read",
		{Cron: "TZ=UTC * * * *"}:             "Cannot read",
		{Cron: "0 0 9 * * *"}:                "has 6",
		{Cron: "@every 5m"}:                  "@hourly",
		{Cron: "@reboot"}:                    "@hourly",
		{Every: "1h", Timezone: "Mars/Base"}: "no time zone",
	} {
		if _, err := w.Settle(noon); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", w, err, want)
		}
	}
}

func TestIntervalsCountFromTheStart(t *testing.T) {
	table := open(t, When{Every: "1d12h"})
	const every = 36 * time.Hour
	for after, want := range map[time.Duration]time.Duration{-week: every, 0: every, every - 1: every, every: 2 * every, 9000*every + 1: 9001 * every} {
		if got := table.Next(noon.Add(after)).Sub(noon); got != want {
			t.Errorf("after %v came %v, want %v", after, got, want)
		}
	}
}

func TestOnceHasOneSlotEvenInThePast(t *testing.T) {
	table, err := When{At: noon.Format(time.RFC3339)}.Open(noon.Add(week))
	if err != nil || !table.Next(noon.Add(-1)).Equal(noon) || !table.Next(noon).IsZero() {
		t.Errorf("got %v and then %v, %v", table.Next(noon.Add(-1)), table.Next(noon), err)
	}
}

type reading struct{ minute, hour, date, weekday int }

// A rule is a cron line, and what it means.
type rule struct {
	text    string
	anyHour bool
	matches func(reading) bool
}

// walk returns each rule's slots. It knows nothing of cron lines or of when clocks
// change: it looks at a clock once a minute, and remembers the latest reading.
func walk(lines []rule, zone *time.Location, start, end time.Time) [][]time.Time {
	read := func(clock time.Time) reading {
		return reading{clock.Minute(), clock.Hour(), clock.Day(), int(clock.Weekday())}
	}
	want := make([][]time.Time, len(lines))
	var latest time.Time
	for now := start; now.Before(end); now = now.Add(time.Minute) {
		local := now.In(zone)
		_, offset := local.Zone()
		clock := now.Add(time.Duration(offset) * time.Second)
		if latest.IsZero() {
			latest = clock.Add(-time.Minute)
		}
		var fresh []reading
		for latest.Before(clock) {
			latest = latest.Add(time.Minute)
			fresh = append(fresh, read(latest))
		}
		shown := read(clock)
		for i, l := range lines {
			if l.anyHour && l.matches(shown) || !l.anyHour && slices.ContainsFunc(fresh, l.matches) {
				want[i] = append(want[i], now)
			}
		}
	}
	return want
}

func TestCronAgreesWithAWalkThroughTheYear(t *testing.T) {
	lines := []rule{
		{"30 2 * * *", false, func(r reading) bool { return r.hour == 2 && r.minute == 30 }},
		{"@daily", false, func(r reading) bool { return r.hour == 0 && r.minute == 0 }},
		{"*/15 0-3,23 * * *", false, func(r reading) bool { return (r.hour <= 3 || r.hour == 23) && r.minute%15 == 0 }},
		{"45 1 13 * 7", false, func(r reading) bool { return r.hour == 1 && r.minute == 45 && (r.date == 13 || r.weekday == 0) }},
		{"@hourly", true, func(r reading) bool { return r.minute == 0 }},
		{"*/20 * * * sat,sun", true, func(r reading) bool { return r.minute%20 == 0 && r.weekday%6 == 0 }},
		{"10 */2 * * *", true, func(r reading) bool { return r.minute == 10 && r.hour%2 == 0 }},
	}
	for _, name := range []string{"Australia/Lord_Howe", "America/Santiago", "America/New_York", "Europe/Berlin", "Asia/Kolkata"} {
		// A leap year, and late enough that every zone file has only a rule for it.
		start, end := time.Date(2040, 1, 5, 0, 0, 0, 0, time.UTC), time.Date(2041, 1, 5, 0, 0, 0, 0, time.UTC)
		zone, _ := time.LoadLocation(name)
		want := walk(lines, zone, start, end)
		for i, l := range lines {
			table, last := open(t, When{Cron: l.text, Timezone: name}), start.Add(-1)
			for _, slot := range want[i] {
				for _, after := range []time.Time{last, last.Add(slot.Sub(last) / 2), slot.Add(-1)} {
					if got := table.Next(after); !got.Equal(slot) {
						t.Fatalf("%q after %v gave %v, want %v", l.text, after.In(zone), got, slot.In(zone))
					}
				}
				last = slot
			}
		}
	}
}

func TestLeapDayIsFoundAcrossACentury(t *testing.T) {
	got := open(t, When{Cron: "0 0 29 2 *", Timezone: "Europe/Berlin"}).Next(time.Date(2096, 3, 1, 0, 0, 0, 0, time.UTC))
	if got.Format(time.DateTime) != "2104-02-29 00:00:00" {
		t.Errorf("got %v", got)
	}
}

func TestWords(t *testing.T) {
	t.Cleanup(func() { lang.Set("en") })
	for w, want := range map[When][2]string{
		{At: "2027-01-04 18:00"}: {"Once, on Mon 4 Jan at 18:00", "仅一次，1月4日周一 18:00"},
		{At: "2028-01-04 18:00"}: {"Once, on Tue 4 Jan 2028 at 18:00", "仅一次，2028年1月4日周二 18:00"},
		{Every: "90m"}:           {"Every 90 minutes", "每 90 分钟"},
		{Every: "14d"}:           {"Every 2 weeks", "每 2 周"},
		{Every: "5s"}:            {"Every 5 seconds", "每 5 秒"},

		{Cron: "0 9 * * 1-5", Timezone: "Europe/Berlin"}: {"Every weekday at 09:00 (Europe/Berlin)", "每周一至周五 09:00（Europe/Berlin）"},

		{Cron: "* * * * *"}:          {"Every minute", "每分钟"},
		{Cron: "*/15 * * * *"}:       {"Every 15 minutes", "每 15 分钟"},
		{Cron: "*/25 * * * *"}:       {"Every hour at :00, :25 and :50", "每小时的 00 分、25 分、50 分"},
		{Cron: "@hourly"}:            {"Every hour", "每小时"},
		{Cron: "0 */2 * * *"}:        {"Every 2 hours", "每 2 小时"},
		{Cron: "30 */3 * * *"}:       {"Every 3 hours from 00:30 to 21:30", "00:30 至 21:30 每 3 小时"},
		{Cron: "*/15 9-17 * * 1-5"}:  {"Every weekday, every 15 minutes from 09:00 to 17:45", "每周一至周五，09:00 至 17:45 每 15 分钟"},
		{Cron: "0 8-11,14-17 * * *"}: {"Every hour from 08:00 to 11:00 and from 14:00 to 17:00", "08:00 至 11:00、14:00 至 17:00 每小时"},
		{Cron: "0 9,18 * * 6,0"}:     {"Every Saturday and Sunday at 09:00 and 18:00", "每周六、周日 09:00、18:00"},
		{Cron: "0 9 1,12,22 * *"}:    {"On the 1st, 12th and 22nd of every month at 09:00", "每月1日、12日、22日 09:00"},
		{Cron: "0 1-6,9 * * *"}:      {"Every day at 01:00, 02:00, 03:00, 04:00, 05:00, 06:00 and 09:00", "每天 01:00、02:00、03:00、04:00、05:00、06:00、09:00"},
		{Cron: "@yearly"}:            {"On the 1st of January at 00:00", "每年1月的1日 00:00"},
		{Cron: "0 9 * 6-8 mon"}:      {"Every Monday in June to August at 09:00", "6月至8月的每周一 09:00"},
		{Cron: "0 9 13 * 5"}:         {"On the 13th of every month and every Friday at 09:00", "每月13日以及每周五 09:00"},
		{Cron: "0 9 1-31 * 5"}:       {"Every day at 09:00", "每天 09:00"},
	} {
		for i, tag := range []string{"en", "zh"} {
			if lang.Set(tag); open(t, w).Words() != want[i] {
				t.Errorf("%+v is %q, want %q", w, open(t, w).Words(), want[i])
			}
		}
	}
}

func TestSayCountsDaysInTheZone(t *testing.T) {
	lang.Set("en")
	table := open(t, When{Cron: "@daily", Timezone: "Asia/Shanghai"})
	for hours, want := range map[time.Duration]string{-21: "yesterday at 23:00", 3: "today at 23:00", 4: "tomorrow at 00:00", 37: "Mon 4 Jan at 09:00"} {
		if got := table.Say(noon.Add(hours*time.Hour), noon); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
