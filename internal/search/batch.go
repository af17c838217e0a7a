package search

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"keel/internal/journal"
	"keel/internal/store"
)

// Turns wait for the writer while a batch is written, so a batch is small.
const (
	batchEntries = 500
	batchBytes   = 512 << 10
	// readAtOnce is smaller still, since each message may have a megabyte.
	readAtOnce = 50
)

// A stretch is the next messages of one session, ready to be written.
type stretch struct {
	session string
	// seen is the session's last event before any was read, and through is the last that the stretch covers.
	seen, through int64
	// messages have their documents for texts.
	messages []indexable
}

type indexable struct {
	journal.Said
	traits entry
}

// index brings sessions up to date.
func (x *Index) index(ctx context.Context, sessions []string) error {
	for len(sessions) > 0 {
		behind, err := x.lagging(ctx, sessions)
		if err != nil {
			return err
		}
		for sessions = nil; len(behind) > 0; {
			var batch []stretch
			if batch, behind, err = x.read(ctx, behind); err != nil {
				return err
			}
			var stale []string
			if err := x.DB.Write(func(tx *store.Tx) error { stale = write(tx, batch); return nil }); err != nil {
				return err
			}
			if len(behind) > 0 && slices.Contains(stale, behind[0].session) {
				behind = behind[1:]
			}
			sessions = append(sessions, stale...)
		}
	}
	return nil
}

// lagging returns an empty stretch for each of the sessions that is behind.
// The latest come last, and so get the highest slots, which win ties.
func (x *Index) lagging(ctx context.Context, sessions []string) ([]stretch, error) {
	return store.All(ctx, x.DB, func(row store.Row) (s stretch, err error) {
		err = row.Scan(&s.session, &s.seen, &s.through)
		return s, err
	}, `SELECT s.id, seq, COALESCE(through, 0) FROM json_each($1) CROSS JOIN sessions s
		LEFT JOIN search_sessions ON session_id = s.id WHERE s.id = value AND seq > COALESCE(through, 0) AND `+searchable+` ORDER BY active_at`, store.JSON(sessions))
}

// read fills a batch from the first of the sessions that are behind, and returns those that it leaves unfinished.
func (x *Index) read(ctx context.Context, behind []stretch) (batch, rest []stretch, _ error) {
	for entries, bytes := 0, 0; len(behind) > 0 && entries < batchEntries && bytes < batchBytes; entries++ {
		s := &behind[0]
		page, err := x.Journal.Messages(ctx, s.session, s.through, readAtOnce)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil { // Its cursor stays, so it is tried again after its next event or the next start.
			slog.Warn("a session that cannot be read is left out of search", "session", s.session, "error", err)
			behind = behind[1:]
			continue
		}
		var messages []indexable
		finished := len(page) < readAtOnce
		for _, said := range page {
			if bytes >= batchBytes {
				finished = false
				break
			}
			if s.through = said.Seq; said.Retention.InSearch() {
				m := indexable{said, traits(said.Text)}
				m.Text = document(said)
				messages, entries, bytes = append(messages, m), entries+1, bytes+len(m.Text)
			}
		}
		if finished = finished || s.through >= s.seen; finished {
			s.through, behind = max(s.through, s.seen), behind[1:]
		}
		if len(batch) == 0 || batch[len(batch)-1].session != s.session {
			batch = append(batch, *s)
		}
		last := &batch[len(batch)-1]
		last.through, last.messages = s.through, append(last.messages, messages...)
	}
	return batch, behind, nil
}

// write stores a batch along with its cursors. It returns the sessions that it left
// out, because what may be found in them has perhaps changed since they were read.
func write(tx *store.Tx, batch []stretch) (stale []string) {
	type row struct {
		id    entry
		terms string
	}
	var rows []row
	for _, s := range batch {
		var slot int64
		if !tx.Find([]any{&slot}, `INSERT INTO search_sessions (session_id, through) SELECT id, $2 FROM sessions WHERE id = $1
			AND NOT EXISTS (SELECT 1 FROM events WHERE session_id = $1 AND seq > $3 AND type IN ('changed', 'retained', 'erased'))
			ON CONFLICT (session_id) DO UPDATE SET through = $2 RETURNING slot`, s.session, s.through, s.seen) {
			stale = append(stale, s.session)
			continue
		}
		latest, last := span(slot)
		tx.Find([]any{&latest}, `SELECT id FROM search_entries WHERE id BETWEEN $1 AND $2 ORDER BY id DESC LIMIT 1`, latest, last)
		for _, m := range s.messages {
			latest = entry(latest.place()+1)<<traitBits | m.traits
			tx.Exec(`INSERT INTO search_entries (id, seq, run, at, role) VALUES ($1, $2, $3, $4, $5)`, latest, m.Seq, m.Run, m.At.UnixMicro(), string(m.Role))
			rows = append(rows, row{latest, m.Text})
		}
	}
	// FTS5 starts a new segment whenever an id goes down, or another statement comes between.
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	tx.Exec(`UPDATE search_state SET entries = entries + $1`, len(rows))
	for _, r := range rows {
		tx.Exec(`INSERT INTO search_terms (rowid, terms) VALUES ($1, $2)`, r.id, r.terms)
	}
	return stale
}
