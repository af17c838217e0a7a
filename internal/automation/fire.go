package automation

import (
	"context"
	"strconv"
	"time"

	"keel/internal/lang"
	"keel/internal/store"
)

const (
	// mostMissed is how many slots of one gap get a record each. One more stands for all before them.
	mostMissed = 1000
	// batch is how many automations, and about how many records, one commit takes.
	batch = 500
)

// A slot is an execution that is about to be recorded.
type slot struct {
	automation, cause string
	source            Source
	at                time.Time
	count             int
	status            Status
	reason, payload   string
}

// insert records a slot, unless it has a record.
func (s *Scheduler) insert(tx *store.Tx, fresh slot) (id string) {
	var ended time.Time
	if id = store.NewID(); fresh.status != Queued {
		ended = s.Now()
	} else {
		s.duty.KickWith(tx, fresh.automation)
	}
	tx.Exec(`INSERT INTO executions (id, automation_id, cause, slot, slots, source, term, status, reason, payload, ended_at, news)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT DO NOTHING`,
		id, fresh.automation, fresh.cause, fresh.at.UnixMicro(), fresh.count, string(fresh.source), s.term, string(fresh.status), fresh.reason, fresh.payload,
		store.Micros(ended), fresh.status == Missed || fresh.status == Failed)
	return id
}

// makeWay halts an execution that only waits to be tried again, and reports whether another
// is at work. One that a crash left does not count: the next is queued behind it.
func (s *Scheduler) makeWay(tx *store.Tx, automation string) (halted, busy bool) {
	halted = tx.Count(`UPDATE executions SET halt = $2 WHERE automation_id = $1 AND `+isOpen+` AND status = $3 AND halt = '' AND source <> $4`,
		automation, string(Failed), string(Retrying), string(Webhook)) > 0
	tx.Get(&busy, `SELECT EXISTS (SELECT 1 FROM executions WHERE automation_id = $1 AND `+isOpen+` AND ended_at = 0 AND halt = '' AND term = $2)`, automation, s.term)
	return halted, busy
}

// A firing is all the slots of one automation that have come.
type firing struct {
	record
	slots []slot
	// then is the slot after them.
	then time.Time
	// halted says that an earlier execution has had to make way.
	halted bool
}

// fireDue records the slots that have come, and returns when the next does.
func (s *Scheduler) fireDue(ctx context.Context) (due time.Time, err error) {
	now := s.wall()
	if err := s.rewind(ctx, now); err != nil {
		return due, err
	}
	records, err := store.All(ctx, s.DB, scanRecord, selectRecords+`WHERE `+isPending+` AND next_at <= $1 ORDER BY next_at LIMIT $2`, now.UnixMicro(), batch)
	var firings []firing
	for i, size := 0, 0; i < len(records) && size < batch; i++ {
		firings = append(firings, records[i].firing(now))
		size += len(firings[i].slots)
	}
	if len(firings) > 0 {
		err = s.write(func(tx *store.Tx) error {
			for i := range firings {
				s.fire(tx, &firings[i], now)
			}
			return nil
		})
	}
	for _, f := range firings {
		if s.kick(f.id); f.halted {
			s.interrupt(f.id)
		}
	}
	if err == nil {
		_, _, err = store.One(ctx, s.DB, func(row store.Row) (bool, error) { return true, row.Scan((*instant)(&due)) },
			`SELECT next_at FROM automations WHERE `+isPending+` ORDER BY next_at LIMIT 1`)
	}
	return due, err
}

// firing works out the slots up to now. Only the latest is to run.
func (a record) firing(now time.Time) firing {
	at := func(t time.Time, count int, status Status, reason string) slot {
		return slot{automation: a.id, cause: strconv.FormatInt(t.UnixMicro(), 10), source: Schedule, at: t, count: count, status: status, reason: reason}
	}
	times, err := a.Open(a.since)
	if err != nil {
		return firing{record: a, slots: []slot{at(a.next, 1, Failed, err.Error())}}
	}
	f, total := firing{record: a, then: a.next}, 0
	var latest []time.Time
	for ; !f.then.IsZero() && !f.then.After(now); f.then = times.Next(f.then) {
		latest, total = append(latest[max(0, len(latest)-mostMissed):], f.then), total+1
	}
	reason := lang.T("Keel was not running then, and a later slot has taken its place.")
	if earlier := total - len(latest); earlier > 0 {
		f.slots = append(f.slots, at(a.next, earlier, Missed, reason))
	}
	for _, t := range latest[:len(latest)-1] {
		f.slots = append(f.slots, at(t, 1, Missed, reason))
	}
	f.slots = append(f.slots, at(latest[len(latest)-1], 1, Queued, ""))
	return f
}

// fire moves an automation's timetable on and records its slots, unless it has been changed since it was read.
func (s *Scheduler) fire(tx *store.Tx, f *firing, now time.Time) {
	if tx.Count(`UPDATE automations SET next_at = $4, advanced_at = $5 WHERE id = $1 AND next_at = $2 AND since = $3 AND NOT paused`,
		f.id, f.next.UnixMicro(), f.since.UnixMicro(), store.Micros(f.then), now.UnixMicro()) == 0 {
		return
	}
	var busy bool
	f.halted, busy = s.makeWay(tx, f.id)
	for _, each := range f.slots {
		if each.status == Queued && busy && f.needsSession() && f.At == "" {
			each.status, each.reason = Skipped, lang.T("The execution before it was still running.")
		}
		s.insert(tx, each)
	}
}

// rewind brings back the timetables that a clock which was ahead has moved into the future. What
// was only missed by that clock is yet to come. What has run keeps its record, and so never runs again.
func (s *Scheduler) rewind(ctx context.Context, now time.Time) error {
	ahead, err := store.All(ctx, s.DB, scanRecord, selectRecords+`WHERE advanced_at > $1`, now.UnixMicro())
	if len(ahead) == 0 {
		return err
	}
	return s.write(func(tx *store.Tx) error {
		for _, a := range ahead {
			from := now
			for _, t := range []time.Time{a.since, a.resumed} {
				if t.After(from) {
					from = t
				}
			}
			if next, err := a.slotAfter(from); err == nil && !next.IsZero() {
				tx.Exec(`UPDATE automations SET next_at = $2 WHERE id = $1 AND since = $3`, a.id, next.UnixMicro(), a.since.UnixMicro())
				tx.Exec(`DELETE FROM executions WHERE automation_id = $1 AND slot >= $2 AND status = $3 AND source = $4`, a.id, next.UnixMicro(), string(Missed), string(Schedule))
			}
			tx.Exec(`UPDATE automations SET advanced_at = $2 WHERE id = $1`, a.id, now.UnixMicro())
		}
		return nil
	})
}
