package reflection

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/store"
)

const (
	// firstLook keeps reflection out of the way of a start.
	firstLook = 3 * time.Second
	lookEvery = 5 * time.Minute
	day       = 24 * time.Hour
	// recent is how far back conversations are read unasked, so that turning reflection on does not pay for years of them.
	recent = 30 * day
	// attempts is how often in a row the same work is tried unasked, each time after four times the wait before.
	attempts  = 5
	firstWait = 5 * time.Minute
)

// A streak is the failures in a row of one piece of work.
type streak struct {
	failures int
	at       int64
}

// retryAt returns when it is next tried unasked, if it is.
func (s streak) retryAt() (at time.Time, again bool) {
	if s.failures == 0 || s.failures >= attempts {
		return at, s.failures == 0
	}
	return time.UnixMicro(s.at).Add(firstWait << (2 * (s.failures - 1))), true
}

func (s streak) due(now time.Time) bool {
	at, again := s.retryAt()
	return again && !now.Before(at)
}

// cost returns how many attempts a failure uses up. A budget that is spent is back tomorrow.
func cost(failure error) int {
	if fault.KindOf(failure) == fault.Unavailable {
		return 0
	}
	return 1
}

// An unread session has an ended turn past its cursor.
type unread struct {
	session string
	// active is the time of its last message, and since that of the first which is unread.
	active, since int64
	streak
}

// due reports whether it has come to rest, or has gone a day without. One that was given up gets a try for each new message.
func (u unread) due(now time.Time, idle time.Duration) bool {
	ripe := now.Sub(time.UnixMicro(u.active)) >= idle || now.Sub(time.UnixMicro(u.since)) >= day && now.Sub(time.UnixMicro(u.at)) >= day
	return ripe && (u.streak.due(now) || u.active > u.at)
}

// backlog lists the unread conversations, those that have failed last. Unless it is to have all, it
// leaves out the old ones, and those whose last turn is read only [onRequest].
func (r *Reflector) backlog(ctx context.Context, all bool) ([]unread, error) {
	from := time.Now().Add(-recent).UnixMicro()
	if all {
		from = 0
	}
	return store.All(ctx, r.DB, func(row store.Row) (u unread, err error) {
		err = row.Scan(&u.session, &u.active, &u.since, &u.failures, &u.at)
		return u, err
	}, `SELECT id, active_at, events.at, COALESCE(failures, 0) AS failed, COALESCE(r.at, 0)
		FROM sessions LEFT JOIN reflections AS r ON r.session_id = id CROSS JOIN runs AS last CROSS JOIN events
		WHERE last.session_id = id AND last.number = (SELECT max(number) FROM runs WHERE session_id = id AND ended_seq IS NOT NULL)
			AND events.session_id = id AND events.seq = (SELECT first_seq FROM runs WHERE session_id = id AND first_seq > COALESCE(r.seq, 0) ORDER BY number LIMIT 1)
			AND purpose = 'conversation' AND trashed_at = 0 AND archived IN (FALSE, TRUE) AND active_at >= $1 AND NOT guest AND sessions.retention = 'standard'
			AND last.first_seq > COALESCE(r.seq, 0)
			AND ($2 OR (SELECT body ->> 'source' FROM events WHERE session_id = id AND seq = last.first_seq) NOT IN ($3, $4))
		ORDER BY failed, active_at DESC`, from, all, engine.Imported, program)
}

// Run reflects on each conversation that is due, and writes each digest that is, until ctx ends.
func (r *Reflector) Run(ctx context.Context) {
	for lanes.Sleep(ctx, firstLook); ctx.Err() == nil; lanes.Sleep(ctx, min(lookEvery, r.Config.Config().Memory.Idle()/6)) {
		r.chore(ctx)
	}
}

func (r *Reflector) doDue(ctx context.Context) {
	if !r.looking.TryLock() {
		return
	}
	defer r.looking.Unlock()
	settings := r.Config.Config().Memory
	var err error
	if settings.Reflects() {
		err = r.look(ctx, settings.Idle())
	}
	if settings.Digest != "" {
		err = errors.Join(err, r.digestAll(ctx, settings.Digest))
	}
	if err != nil && ctx.Err() == nil {
		slog.Error("cannot look for what to reflect on", "error", err)
	}
}

// look stops at the first failure, since the next would most likely fail in the same way.
func (r *Reflector) look(ctx context.Context, idle time.Duration) error {
	backlog, err := r.backlog(ctx, false)
	for _, u := range backlog {
		for more := u.due(time.Now(), idle); more && r.Config.Config().Memory.Reflects(); {
			var done Reflection
			if r.catchUp(ctx, u.session, false, &done) != nil {
				return nil //nolint:nilerr // It is recorded.
			}
			more = done.More
		}
	}
	return err
}
