package search

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A filter is a request whose times have been read.
type filter struct {
	Request
	after, before int64
}

// arguments returns those of [filtered].
func (f filter) arguments() []any {
	return []any{f.SessionID, f.ProjectID, f.Agent, f.Channel, string(f.Role), f.after, f.before, f.asker.Session, f.asker.Number}
}

// filtered follows a FROM that has entries as e. Its last condition leaves out a fork's copy
// of a message that an older session of its family has too, unless that fork was asked for.
const filtered = ` CROSS JOIN search_sessions i CROSS JOIN sessions s WHERE i.slot = e.id >> ` + slotShift + ` AND s.id = i.session_id
	AND ` + searchable + ` AND $1 IN ('', s.id) AND $2 IN ('', s.project_id) AND $3 IN ('', s.agent) AND $4 IN ('', s.channel) AND $5 IN ('', e.role)
	AND e.at >= $6 AND e.at < $7 AND NOT (s.id = $8 AND e.run = $9)
	AND (s.id = s.family OR s.id = $1 OR NOT EXISTS (SELECT 1 FROM search_entries twin
		CROSS JOIN search_sessions CROSS JOIN sessions older WHERE slot = twin.id >> ` + slotShift + ` AND older.id = session_id
		AND twin.at = e.at AND twin.run = e.run AND older.family = s.family AND ` + searchable + ` AND (older.created_at, older.id) < (s.created_at, s.id)))`

// title is a hit's. A session's opening stands in for one only if a search may read that, which its words say.
const title = `CASE WHEN s.title = '' AND s.words <> '' THEN s.opening ELSE s.title END`

func (r Request) filter() (filter, error) {
	after, err := moment(r.After, math.MinInt64)
	before, unread := moment(r.Before, math.MaxInt64)
	return filter{r, after, before}, cmp.Or(err, unread)
}

// moment reads a time or a local day as the database has times.
func moment(text string, absent int64) (int64, error) {
	if text == "" {
		return absent, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t.UnixMicro(), nil
		}
	}
	return 0, fault.Invalid.Mark(lang.Errorf("%.40q is neither a day, such as 2027-03-01, nor an RFC 3339 time.", text))
}

// passing yields the candidates that a filter lets through, from a rank on, without their messages. It looks up
// ever more at once. A filter that still has not filled the page is strict, so it then lists the sessions worth looking in.
func (x *Index) passing(ctx context.Context, ranked iter.Seq[place], only filter, skip, atOnce int) iter.Seq2[Hit, error] {
	const mostAtOnce = 2048
	return func(yield func(Hit, error) bool) {
		var (
			batch []place
			ranks []int
			slots []int64 // Nil until they are listed.
		)
		flush := func() bool {
			hits, err := x.hitsAt(ctx, only, batch, ranks)
			if atOnce = min(4*atOnce, mostAtOnce); atOnce == mostAtOnce && len(hits) < len(batch)/8 && slots == nil && err == nil {
				slots, err = x.slotsOf(ctx, only)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(Hit{}, err)
				return false
			}
			batch, ranks = batch[:0], ranks[:0]
			return !slices.ContainsFunc(hits, func(hit Hit) bool { return !yield(hit, nil) })
		}
		rank := 0
		for candidate := range ranked {
			if _, listed := slices.BinarySearch(slots, candidate.slot()); rank >= skip && (listed || slots == nil) {
				batch, ranks = append(batch, candidate), append(ranks, rank)
			}
			if rank++; len(batch) == atOnce && !flush() {
				return
			}
		}
		if len(batch) > 0 {
			flush()
		}
	}
}

// hitsAt returns those of some places that a filter lets through, each with its rank.
func (x *Index) hitsAt(ctx context.Context, only filter, places []place, ranks []int) ([]Hit, error) {
	return store.All(ctx, x.DB, func(row store.Row) (h Hit, err error) {
		var i int
		err = row.Scan(&i, &h.Seq, &h.SessionID, &h.Title, &h.Agent, &h.ProjectID, &h.Channel, &h.Archived)
		h.rank = ranks[i]
		return h, err
	}, `SELECT ranked.key, e.seq, s.id, `+title+`, s.agent, s.project_id, s.channel, s.archived
		FROM json_each($10) ranked CROSS JOIN search_entries e`+filtered+`
		AND e.id >= CAST(value AS BIGINT) << `+placeShift+` AND e.id < (CAST(value AS BIGINT) + 1) << `+placeShift+` ORDER BY 1`,
		append(only.arguments(), store.JSON(places))...)
}

// slotsOf returns those of the sessions in which a filter may let something through, in order.
func (x *Index) slotsOf(ctx context.Context, f filter) ([]int64, error) {
	query, args := `SELECT slot FROM sessions CROSS JOIN search_sessions WHERE session_id = id
		AND $1 IN ('', project_id) AND $2 IN ('', agent) AND $3 IN ('', channel)`, []any{f.ProjectID, f.Agent, f.Channel}
	if f.After+f.Before != "" {
		query += ` INTERSECT SELECT id >> ` + slotShift + ` FROM search_entries WHERE at >= $4 AND at < $5`
		args = append(args, f.after, f.before)
	}
	return store.All(ctx, x.DB, store.Column[int64], query+` ORDER BY 1`, args...)
}
