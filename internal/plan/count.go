package plan

import (
	"context"
	"time"

	"keel/internal/store"
)

// Counts are the lengths that the lists of these names have without a limit.
type Counts struct{ NeedingUser, UnderWay, EndedAfter int }

// Count counts them all from an index, and reads no plan. One that is [Waiting] is stored as running.
func (d *Desk) Count(ctx context.Context, after time.Time) (Counts, error) {
	counts, _, err := store.One(ctx, d.DB, func(row store.Row) (c Counts, err error) {
		err = row.Scan(&c.NeedingUser, &c.UnderWay, &c.EndedAfter)
		return c, err
	}, `SELECT (SELECT count(*) FROM plans WHERE status IN ('draft', 'needs_you')),
		(SELECT count(*) FROM plans WHERE status IN ('queued', 'running', 'paused')),
		(SELECT count(*) FROM plans WHERE status IN ('completed', 'cancelled') AND changed_at > $1)`, after.UnixMicro())
	return counts, err
}
