package memory

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

const selectMemories = `SELECT n, m.id, state, scope, kind, m.pinned, expires_at, version, tokens, times, author, m.session_id, run, reviewed, doubt,
	replaces, superseded_by, m.created_at, worded_at, text,
	COALESCE((SELECT text FROM memories WHERE id = m.replaces), ''), COALESCE((SELECT text FROM memories WHERE id = m.superseded_by), ''),
	m.state = 'candidate' AND EXISTS (SELECT 1 FROM memories WHERE id = m.replaces AND pinned AND doubt = ''), COALESCE(NULLIF(title, ''), opening, ''),
	m.session_id <> '' AND (sessions.id IS NULL OR run > 0 AND NOT EXISTS (SELECT 1 FROM runs WHERE session_id = m.session_id AND number = run))
	FROM memories AS m LEFT JOIN sessions ON sessions.id = m.session_id `

func scanMemory(row store.Row) (m Memory, err error) {
	var expires, created, worded int64
	err = row.Scan(&m.n, &m.ID, &m.State, &m.Scope, &m.Kind, &m.Pinned, &expires, &m.Version, &m.tokens, &m.Times, &m.Source.Author, &m.Source.SessionID,
		&m.Source.Turn, &m.Reviewed, &m.Doubt, &m.Replaces, &m.SupersededBy, &created, &worded, &m.Text, &m.ReplacesText, &m.SuccessorText, &m.TakesPin,
		&m.Source.Title, &m.Source.Gone)
	m.CreatedAt, m.WordedAt, m.DoubtWords = time.UnixMicro(created), time.UnixMicro(worded), m.Doubt.words()
	if expires != 0 {
		if m.ExpiresAt = time.UnixMicro(expires); m.State == Kept && !m.ExpiresAt.After(time.Now()) {
			m.State = Expired
		}
	}
	return m, err
}

func noMemory(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no memory %.40q.", id))
}

// Get returns one memory, in any state.
func (s *Shelf) Get(ctx context.Context, id string) (Memory, error) {
	m, found, err := store.One(ctx, s.DB, scanMemory, selectMemories+`WHERE m.id = $1`, id)
	if err == nil && !found {
		err = noMemory(id)
	}
	return m, err
}

// A Selection chooses memories. What is empty matches them all.
type Selection struct {
	Words   string `query:"q" maxLength:"1000" doc:"A question or some words. The best match comes first."`
	State   State  `query:"state" enum:"kept,candidate,superseded,expired" default:"kept"`
	Kind    Kind   `query:"kind" enum:",preference,fact,event,workflow"`
	Scope   Scope  `query:"scope" maxLength:"200"`
	Pinned  bool   `query:"pinned" doc:"Only the pinned ones."`
	Session string `query:"session_id" maxLength:"100" doc:"Only those that came from this session."`
}

// selected is true of the memories that the first seven arguments choose.
const selected = `WHERE state = $1 AND (state <> 'kept' OR (expires_at BETWEEN 1 AND $2) = $3) AND $4 IN ('', kind) AND $5 IN ('', scope)
	AND $6 IN ('', m.session_id) AND (m.pinned OR NOT $7) AND `

func (f Selection) args(more ...any) []any {
	stored := f.State
	if stored == Expired || stored == "" {
		stored = Kept
	}
	return append([]any{string(stored), time.Now().UnixMicro(), f.State == Expired, string(f.Kind), string(f.Scope), f.Session, f.Pinned}, more...)
}

// List returns memories, newest first unless words are given. If no memory has any of those, they may be part of a word.
func (s *Shelf) List(ctx context.Context, f Selection, cursor string, limit int) (store.Page[Memory], error) {
	from, err := journal.SeqOf(cursor)
	switch {
	case err != nil:
		return store.Page[Memory]{}, err
	case f.Words != "":
		r, err := s.rank(ctx, f.Words)
		if err != nil {
			return store.Page[Memory]{}, err
		} else if len(r.matches) > 0 {
			return s.search(ctx, f, r.best(func(match) bool { return true }), from, limit)
		}
	}
	rows, err := store.All(ctx, s.DB, scanMemory, selectMemories+selected+`n < $8 AND instr(lower(text), lower($10)) > 0 ORDER BY n DESC LIMIT $9`,
		f.args(cmp.Or(from, math.MaxInt64), limit+1, strings.TrimSpace(f.Words))...)
	return store.Paged(rows, limit, func(m Memory) string { return strconv.FormatInt(m.n, 10) }), err
}

// search has as its cursor the number of matches to pass over.
func (s *Shelf) search(ctx context.Context, f Selection, matches []match, skip int64, limit int) (page store.Page[Memory], err error) {
	page.Items = []Memory{}
	for i := skip; i < int64(len(matches)) && err == nil; i++ {
		var m Memory
		var found bool
		if m, found, err = store.One(ctx, s.DB, scanMemory, selectMemories+selected+`n = $8`, f.args(matches[i].n)...); !found {
			continue
		}
		if len(page.Items) == limit {
			page.Next = strconv.FormatInt(i, 10)
			break
		}
		page.Items = append(page.Items, m)
	}
	return page, err
}

// A Census counts the memories in each state.
type Census struct {
	Kept       int `json:"kept"`
	Candidate  int `json:"candidate"`
	Superseded int `json:"superseded"`
	Expired    int `json:"expired"`
}

// Count takes a census.
func (s *Shelf) Count(ctx context.Context) (Census, error) {
	census, _, err := store.One(ctx, s.DB, func(row store.Row) (c Census, err error) {
		err = row.Scan(&c.Kept, &c.Candidate, &c.Superseded, &c.Expired)
		c.Kept -= c.Expired
		return c, err
	}, `SELECT count(*) FILTER (WHERE state = 'kept'), count(*) FILTER (WHERE state = 'candidate'), count(*) FILTER (WHERE state = 'superseded'),
		count(*) FILTER (WHERE state = 'kept' AND expires_at BETWEEN 1 AND $1) FROM memories`, time.Now().UnixMicro())
	return census, err
}
