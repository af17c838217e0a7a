package search

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"math"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A filter is the arguments of [filtered].
type filter []any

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
	if err != nil {
		return nil, err
	}
	before, err := moment(r.Before, math.MaxInt64)
	return filter{r.SessionID, r.ProjectID, r.Agent, r.Channel, string(r.Role), after, before, r.asker.Session, r.asker.Number}, err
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

// passing yields the candidates that a filter lets through, from a rank on, without their messages.
// It looks up ever more at once, so that a strict filter costs few queries.
func (x *Index) passing(ctx context.Context, ranked iter.Seq[place], only filter, skip, atOnce int) iter.Seq2[Hit, error] {
	const (
		mostAtOnce = 4096
		query      = `SELECT ranked.key + $11, e.seq, s.id, ` + title + `, s.agent, s.project_id, s.channel, s.archived
			FROM json_each($10) ranked CROSS JOIN search_entries e` + filtered + `
			AND e.id >= CAST(value AS BIGINT) << ` + placeShift + ` AND e.id < (CAST(value AS BIGINT) + 1) << ` + placeShift + ` ORDER BY 1`
	)
	return func(yield func(Hit, error) bool) {
		var batch []place
		flush := func() bool {
			places, _ := json.Marshal(batch) // They are numbers.
			hits, err := store.All(ctx, x.DB, scanHit, query, append(only, string(places), skip)...)
			if err != nil || ctx.Err() != nil {
				yield(Hit{}, cmp.Or(err, ctx.Err()))
				return false
			}
			skip, batch, atOnce = skip+len(batch), batch[:0], min(4*atOnce, mostAtOnce)
			return !slices.ContainsFunc(hits, func(hit Hit) bool { return !yield(hit, nil) })
		}
		rank := 0
		for candidate := range ranked {
			if rank++; rank > skip {
				batch = append(batch, candidate)
			}
			if len(batch) == atOnce && !flush() {
				return
			}
		}
		if len(batch) > 0 {
			flush()
		}
	}
}

func scanHit(row store.Row) (h Hit, err error) {
	err = row.Scan(&h.rank, &h.Seq, &h.SessionID, &h.Title, &h.Agent, &h.ProjectID, &h.Channel, &h.Archived)
	return h, err
}
