package eval

import (
	"slices"
	"time"

	"keel/internal/automation"
	"keel/internal/automation/timetable"
	"keel/internal/lang"
)

// compared is how many slots must agree: enough for a week of days, and one more.
const compared = 8

// A schedule is a [timetable.When], as a task writes it.
type schedule struct {
	At       string `toml:"at"`
	Cron     string `toml:"cron"`
	Timezone string `toml:"timezone"`
}

// flaw says how some automations, which were asked for at a time, depart from the schedule.
// It goes by their slots, so it takes any way of writing them, in one automation or in several.
func (s schedule) flaw(automations []automation.Automation, asked, now time.Time) (string, error) {
	want, err := timetable.When{At: s.At, Cron: s.Cron, Timezone: s.Timezone}.Settle(asked)
	if err != nil {
		return "", err
	}
	var (
		slots []time.Time
		words string
		slack time.Duration
	)
	for _, a := range automations {
		if !a.Paused {
			slots, words = append(slots, slotsOf(a.When, a.CreatedAt, asked)...), words+a.Words+"\n"
		}
	}
	slices.SortFunc(slots, time.Time.Compare)
	if s.At != "" { // A delay counts from whenever the model got to it, and the model is told the time to the minute.
		slack = now.Sub(asked) + time.Minute
	}
	switch near := func(a, b time.Time) bool { return a.Sub(b).Abs() <= slack }; {
	case slices.EqualFunc(slots[:min(len(slots), compared)], slotsOf(want, asked, asked), near):
		return "", nil
	case words == "":
		return lang.T("nothing is scheduled"), nil
	}
	return lang.T("wanted %s, and got %s", quote(s.At+s.Cron+" "+s.Timezone), quote(words)), nil
}

func slotsOf(when timetable.When, since, after time.Time) (slots []time.Time) {
	table, _ := when.Open(since) // It is settled.
	for slot := table.Next(after); !slot.IsZero() && len(slots) < compared; slot = table.Next(slot) {
		slots = append(slots, slot)
	}
	return slots
}
