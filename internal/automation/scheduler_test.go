package automation

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/internal/agent"
	"keel/internal/automation/timetable"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/mandate"
	"keel/internal/project"
	"keel/internal/store"
	"keel/internal/store/storetest"
)

// These tests cover what the binary cannot be made to do: a year passing, and a clock that jumps.

const day = 24 * time.Hour

// A machine is a store with a wall clock, on which schedulers come and go.
type machine struct {
	*Scheduler
	t *testing.T
	// skew is how far the wall clock is ahead of the timers'.
	skew atomic.Int64
	// fuse ends the scheduler after so many more commits, as a crash does.
	fuse atomic.Int64
	stop func()

	mu     sync.Mutex
	posted map[string]mandate.Letter
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func boot(t *testing.T) *machine {
	dir := t.TempDir()
	db, settings := storetest.Open(t), must(config.Open(dir))
	m := &machine{t: t, posted: map[string]mandate.Letter{}}
	m.skew.Store(int64(time.Until(newYear)))
	office := &mandate.Office{DB: db, Engine: engine.New(engine.Options{Agents: &agent.Roster{Config: settings}}), Projects: &project.Registry{DB: db}}
	office.Announce = func(letter mandate.Letter, _ string) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.posted[letter.ID] = letter
	}
	m.Scheduler = New(Options{DB: db, Office: office, Config: settings, Now: func() time.Time { return time.Now().Add(time.Duration(m.skew.Load())) }})
	m.start()
	t.Cleanup(func() {
		m.stop()
		db.Close()
	})
	return m
}

func (m *machine) start() {
	ctx, cancel := context.WithCancel(m.t.Context())
	options := m.Options
	options.Changed = func() {
		if m.fuse.Add(-1) == 0 {
			cancel()
		}
	}
	m.Scheduler = New(options)
	var running sync.WaitGroup
	running.Go(m.Start(ctx))
	m.stop = func() {
		cancel()
		running.Wait()
	}
	synctest.Wait()
}

func (m *machine) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// jump moves the wall clock while no timer does, as a suspend or the setting of a clock does.
func (m *machine) jump(d time.Duration) {
	m.skew.Add(int64(d))
	m.pass(nap)
}

func (m *machine) add(when timetable.When, window string) string {
	return must(m.Create(m.t.Context(), Recipe{Name: "n", When: when, Text: "hello", CatchUp: window})).ID
}

// history returns all of an automation's executions, earliest first.
func (m *machine) history(id string) (all []Execution) {
	for page := (store.Page[Execution]{}); ; {
		page = must(m.History(m.t.Context(), id, page.Next, 200))
		if all = append(all, page.Items...); page.Next == "" {
			slices.Reverse(all)
			return all
		}
	}
}

func (m *machine) expect(id string, want ...string) {
	m.t.Helper()
	var got []string
	for _, x := range m.history(id) {
		got = append(got, fmt.Sprint(x.Slot.UTC().Format("Jan 2 15:04 "), x.Status))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		m.t.Errorf("the executions (-want +got):\n%s", diff)
	}
}

// daily returns, for each day, the first instant at which a zone's clocks read a time or later.
func daily(zone *time.Location, clock string, until time.Time) (slots []time.Time) {
	read := func(t time.Time) (date string, due bool) {
		return t.In(zone).Format(time.DateOnly), t.In(zone).Format("15:04") >= clock
	}
	fired, due := read(newYear)
	if !due {
		fired = ""
	}
	for t := newYear.Add(15 * time.Minute); !t.After(until); t = t.Add(15 * time.Minute) {
		if date, due := read(t); due && date > fired {
			slots, fired = append(slots, t), date
		}
	}
	return slots
}

// addAYear adds timetables of each kind, and returns the slots that each should have by the end.
func (m *machine) addAYear(end time.Time) map[string][]time.Time {
	want := map[string][]time.Time{}
	for _, name := range []string{"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kolkata"} {
		for clock, line := range map[string]string{"00:00": "0 0 * * *", "01:30": "30 1 * * *", "02:15": "15 2 * * *", "23:30": "30 23 * * *"} {
			want[m.add(timetable.When{Cron: line, Timezone: name}, "2h")] = daily(must(time.LoadLocation(name)), clock, end)
		}
	}
	interval := m.add(timetable.When{Every: "7h"}, "2h")
	for at := newYear.Add(7 * time.Hour); !at.After(end); at = at.Add(7 * time.Hour) {
		want[interval] = append(want[interval], at)
	}
	want[m.add(timetable.When{At: "2027-10-31 02:30", Timezone: "Asia/Kolkata"}, "2h")] = []time.Time{time.Date(2027, 10, 30, 21, 0, 0, 0, time.UTC)}
	return want
}

// guarantee: slot-fires-once
func TestAYearInFiveZonesHasOneRecordForEachSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, random, end := boot(t), rand.New(rand.NewPCG(1, 2)), newYear.Add(365*day)
		want := m.addAYear(end)

		restarts := 0
		for ; m.Now().Add(5 * day).Before(end); restarts++ {
			m.fuse.Store(random.Int64N(300))
			m.pass(time.Duration(random.Int64N(int64(day))))
			m.stop()
			time.Sleep(time.Duration(random.Int64N(int64(1 + 2*day*time.Duration(random.IntN(10)/9)))))
			m.fuse.Store(random.Int64N(100))
			m.start()
		}
		m.stop()
		m.fuse.Store(0)
		m.start()
		m.pass(end.Sub(m.Now()))

		counts := map[Status]int{}
		for id, slots := range want {
			before := m.history(id)
			must(m.List(t.Context(), Filter{}, "", 200))
			if !cmp.Equal(before, m.history(id)) {
				t.Error("listing changed a record")
			}
			var got []time.Time
			for _, x := range before {
				got, counts[x.Status] = append(got, x.Slot), counts[x.Status]+1
				if sent := m.posted[x.ID].Text == "hello"; sent != (x.Status == Completed) || sent && x.EndedAt.Sub(x.Slot) > 2*time.Hour {
					t.Errorf("sent is %v for %+v", sent, x)
				}
			}
			if diff := cmp.Diff(slots, got); diff != "" {
				t.Errorf("the slots of %+v (-want +got):\n%.2000s", must(m.Get(t.Context(), id)).When, diff)
			}
		}
		if len(counts) != 2 || counts[Completed] < 1000 || counts[Missed] < 100 || restarts < 100 {
			t.Errorf("%d restarts gave %v", restarts, counts)
		}
		t.Log(restarts, "restarts:", counts)
	})
}

func TestASuspendCatchesUpTheLatestSlotWithinItsWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := boot(t)
		hourly, strict := m.add(timetable.When{Cron: "0 * * * *", Timezone: "UTC"}, ""), m.add(timetable.When{At: "01:00", Timezone: "UTC"}, "30m")
		m.pass(time.Minute)
		m.jump(3*time.Hour + 20*time.Minute)
		m.expect(hourly, "Jan 1 01:00 missed", "Jan 1 02:00 missed", "Jan 1 03:00 completed")
		m.expect(strict, "Jan 1 01:00 missed")
		if told := m.posted[m.history(strict)[0].ID].Text; told != `"n" was due today at 01:00, and did not run: Keel was not able to until it was too late.`+"\n\nhello" {
			t.Errorf("the owner was told %q", told)
		}
	})
}

func TestAClockThatIsSetBackRepeatsNothingAndStallsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := boot(t)
		hourly, reminder := m.add(timetable.When{Cron: "0 * * * *", Timezone: "UTC"}, "5m"), m.add(timetable.When{At: "03:30", Timezone: "UTC"}, "5m")
		m.pass(time.Hour + time.Minute)
		m.jump(-10 * time.Minute)
		m.pass(time.Hour + 10*time.Minute)
		m.expect(hourly, "Jan 1 01:00 completed", "Jan 1 02:00 completed")

		m.jump(10*day + 30*time.Minute) // By mistake.
		m.jump(-10*day - 30*time.Minute)
		m.pass(2 * time.Hour)
		m.expect(hourly, "Jan 1 01:00 completed", "Jan 1 02:00 completed", "Jan 1 03:00 completed", "Jan 1 04:00 completed")
		m.expect(reminder, "Jan 1 03:30 completed")

		m.stop() // It boots with no clock, and learns the time later.
		m.skew.Add(-int64(50 * 365 * day))
		m.start()
		m.pass(time.Minute)
		m.jump(50 * 365 * day)
		m.pass(time.Hour)
		m.expect(hourly, "Jan 1 01:00 completed", "Jan 1 02:00 completed", "Jan 1 03:00 completed", "Jan 1 04:00 completed", "Jan 1 05:00 completed")
		m.expect(reminder, "Jan 1 03:30 completed")
	})
}

func TestAHugeGapIsCountedAndAPauseHasNoSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := boot(t)
		id := m.add(timetable.When{Every: "1m"}, "")
		m.jump(30 * day)
		must(m.Pause(t.Context(), id))
		m.pass(day)
		must(m.Resume(t.Context(), id))
		m.pass(time.Minute)
		slots, all := 0, m.history(id)
		for _, x := range all {
			slots += x.Slots
		}
		if slots != 30*24*60+1 || len(all) != mostMissed+3 {
			t.Errorf("%d records stand for %d slots", len(all), slots)
		}
	})
}
