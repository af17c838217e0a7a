package timetable

import (
	"strings"
	"testing"
	"time"

	"keel/internal/fault"
)

func FuzzASettledTimetableOnlyMovesOn(f *testing.F) {
	for field, texts := range [][]string{{"18:00", "2027-03-28 02:30", "+20m", "in 2 weeks", "3pm"}, {"1d12h", "９０分钟"}, {"0 9 * * 1-5", "*/7 2 29 feb,mar sun", "@daily", "1-5/2 ? 1,31 * 7"}} {
		for i, text := range texts {
			f.Add(uint8(field), text, uint8(i), uint32(1_806_000_000))
		}
	}
	zones := []string{"UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"}
	f.Fuzz(func(t *testing.T, field uint8, text string, zone uint8, seconds uint32) {
		w, now := When{Timezone: zones[int(zone)%len(zones)]}, time.Unix(1_700_000_000+int64(seconds%1_000_000_000), 0)
		*[]*string{&w.At, &w.Every, &w.Cron}[field%3] = text
		settled, err := w.Settle(now)
		if err != nil {
			if fault.KindOf(err) != fault.Invalid || strings.Contains(err.Error(), "parsing time") {
				t.Errorf("it is refused with: %v", err)
			}
			return
		}
		table, err := settled.Open(now)
		if again, other := settled.Settle(now); err != nil || other != nil || again != settled {
			t.Fatalf("it is %+v, %v, and then %+v, %v", settled, err, again, other)
		}
		if words := table.Words(); words == "" || strings.Contains(words, "%!") {
			t.Errorf("in words it is %q", words)
		}
		for range 2 {
			next := table.Next(now)
			if next.IsZero() {
				break
			}
			// No slot may lie between, and asking from just before one must find it.
			if !next.After(now) || !table.Next(now.Add(next.Sub(now)/2)).Equal(next) || !table.Next(next.Add(-time.Nanosecond)).Equal(next) {
				t.Fatalf("after %s comes %s", now, next)
			}
			now = next
		}
	})
}
