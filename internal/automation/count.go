package automation

import (
	"context"
	"time"

	"keel/internal/store"
)

// Counts are the lengths that the lists of these names have without a limit.
type Counts struct{ Troubled, Finished, Underway, Upcoming int }

// Count counts them all. Of the finished, it takes those that ended after a time.
func (s *Scheduler) Count(ctx context.Context, after time.Time) (Counts, error) {
	counts, _, err := store.One(ctx, s.DB, func(row store.Row) (c Counts, err error) {
		err = row.Scan(&c.Troubled, &c.Finished, &c.Underway, &c.Upcoming)
		return c, err
	}, `SELECT (SELECT count(*) FROM automations WHERE `+isTroubled+`),
		(SELECT count(DISTINCT automation_id || status) FROM executions WHERE news AND ended_at > $1),
		(SELECT count(*) FROM executions WHERE `+isOpen+` AND ended_at = 0),
		(SELECT count(*) FROM automations WHERE `+isPending+`)`, store.Micros(after))
	return counts, err
}

// isTroubled chooses the automations that will fire again though their latest execution failed.
const isTroubled = `failures > 0 AND NOT paused AND (next_at > 0 OR webhook)`
