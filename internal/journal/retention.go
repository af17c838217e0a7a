package journal

import (
	"context"
	"slices"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Retention says where a turn is kept besides its transcript. Every reader asks
// it, and nothing else. A turn goes by the stricter of its own and its session's.
type Retention string

// The retentions, each of which keeps less than the one before. The empty one is standard.
const (
	Standard      Retention = "standard"
	NoMemory      Retention = "no_memory"
	NotSearchable Retention = "not_searchable"
	TurnOnly      Retention = "turn_only"
)

// Retentions lists them in that order.
var Retentions = []Retention{Standard, NoMemory, NotSearchable, TurnOnly}

func (r Retention) rank() int { return max(0, slices.Index(Retentions, r)) }

// InMemory reports whether memories may be made from a turn.
func (r Retention) InMemory() bool { return r.rank() < NoMemory.rank() }

// InSearch reports whether a search may find a turn.
func (r Retention) InSearch() bool { return r.rank() < NotSearchable.rank() }

// InContext reports whether the model is sent a turn again once it has ended.
func (r Retention) InContext() bool { return r != TurnOnly }

// Stricter returns the one that keeps less.
func Stricter(a, b Retention) Retention { return Retentions[max(a.rank(), b.rank())] }

// Check reports why it is none of the retentions.
func (r Retention) Check() error {
	if r != "" && !slices.Contains(Retentions, r) {
		return fault.Invalid.Mark(lang.Errorf("There is no retention %.40q; choose standard, no_memory, not_searchable or turn_only.", r))
	}
	return nil
}

// Words says what it means.
func (r Retention) Words() string {
	switch r {
	case NoMemory:
		return lang.T("No memory is made from it. A search still finds it.")
	case NotSearchable:
		return lang.T("No memory is made from it, and no search finds it.")
	case TurnOnly:
		return lang.T("It stays in the transcript alone: no later turn, search or memory has it.")
	}
	return lang.T("It can be searched, and memories can be made from it.")
}

// Retained gives its run another retention than the one that its input had.
type Retained struct {
	Retention Retention `json:"retention" enum:"standard,no_memory,not_searchable,turn_only"`
}

// Recut says that turns have left the context or come back to it. The history
// is made afresh from a run on, and no earlier compaction since that counts.
type Recut struct {
	From int `json:"from"`
	// Without lists those of the runs from there that are left out.
	Without []int `json:"without,omitempty"`
}

func (Retained) eventType() string { return "retained" }
func (Recut) eventType() string    { return "recut" }

// Withdraws reports whether an event deletes a turn, or keeps one or all from memory.
func (e Event) Withdraws() bool {
	switch body := e.Body.(type) {
	case Retained:
		return !body.Retention.InMemory()
	case Changed:
		return body.Retention != nil && !body.Retention.InMemory()
	case Erased:
		return true
	}
	return false
}

// alter returns the body of an earlier event as the history must now take it.
func (c Recut) alter(event Event) Body {
	switch body := event.Body.(type) {
	case Compacted, Snapshot:
		return Blank{}
	case Input:
		body.Retention = Standard
		if _, out := slices.BinarySearch(c.Without, event.Run); out {
			body.Retention = TurnOnly
		}
		return body
	}
	return event.Body
}

const selectRetentions = `SELECT number, first_seq, runs.retention, sessions.retention FROM runs JOIN sessions ON id = session_id WHERE session_id = $1 `

// A policy is what is stored of one turn's retention.
type policy struct {
	run          int
	first        int64
	own, session Retention
}

func (p *policy) columns() []any { return []any{&p.run, &p.first, &p.own, &p.session} }

func scanPolicy(row store.Row) (p policy, err error) {
	err = row.Scan(p.columns()...)
	return p, err
}

func (p policy) effective() Retention { return Stricter(p.own, p.session) }

// Retention returns the one that a turn goes by.
func (j *Journal) Retention(ctx context.Context, id RunID) (Retention, error) {
	p, found, err := store.One(ctx, j.db, scanPolicy, selectRetentions+`AND number = $2`, id.Session, id.Number)
	if err == nil && !found {
		err = NoRun(id.String())
	}
	return p.effective(), err
}

// RetentionIn is [Journal.Retention] within a transaction. A turn that has been deleted is not found.
func RetentionIn(tx *store.Tx, id RunID) (_ Retention, found bool) {
	var p policy
	found = tx.Find(p.columns(), selectRetentions+`AND number = $2`, id.Session, id.Number)
	return p.effective(), found
}

// RecutFor returns the recut that must go with a new retention for a run, or with run 0
// for its session. It is from no run if the context stays as it is.
func (j *Journal) RecutFor(ctx context.Context, id RunID, to Retention) (c Recut, err error) {
	turns, err := store.All(ctx, j.db, scanPolicy, selectRetentions+`ORDER BY number`, id.Session)
	start := -1
	for i, before := range turns {
		switch id.Number {
		case 0:
			turns[i].session = to
		case before.run:
			turns[i].own = to
		}
		if start < 0 && turns[i].effective().InContext() != before.effective().InContext() {
			start = i
		}
	}
	if err != nil || start < 0 {
		return c, err
	}
	// It takes the place of those that it reaches past, so it must reach as far as they did.
	earlier, err := store.All(ctx, j.db, scanEvent, selectEvents+`WHERE session_id = $1 AND type = 'recut' ORDER BY seq DESC`, id.Session)
	for _, event := range earlier {
		for start > 0 && event.Seq > turns[start].first && turns[start-1].run >= event.Body.(Recut).From {
			start--
		}
	}
	c.From = turns[start].run
	for _, turn := range turns[start:] {
		if !turn.effective().InContext() {
			c.Without = append(c.Without, turn.run)
		}
	}
	return c, err
}

// allSearchable is true of a row of sessions if a search may find its every turn.
const allSearchable = `NOT EXISTS (SELECT 1 FROM runs WHERE session_id = sessions.id AND runs.retention IN ('not_searchable', 'turn_only'))`

// AllSearchable reports whether a search may find every turn of a session.
func (j *Journal) AllSearchable(ctx context.Context, session string) (bool, error) {
	own, all, err := store.One(ctx, j.db, store.Column[Retention], `SELECT retention FROM sessions WHERE id = $1 AND `+allSearchable, session)
	return all && own.InSearch(), err
}

// TitledFrom reports whether a session's title is one that a model wrote after reading a turn.
func (j *Journal) TitledFrom(ctx context.Context, id RunID) (bool, error) {
	event, found, err := store.One(ctx, j.db, scanEvent, selectEvents+`WHERE session_id = $1
		AND seq > (SELECT first_seq FROM runs WHERE session_id = $1 AND number = $2) AND `+lastTitle+` LIMIT 1`, id.Session, id.Number)
	return found && err == nil && event.Body.(Changed).Guessed, err
}

// lastTitle finds the events that set a title, latest first.
const lastTitle = `type = 'changed' AND body LIKE '{"title":%' ORDER BY seq DESC`

// refreshWords sets what a search of the list reads.
func refreshWords(tx *store.Tx, session string) {
	tx.Exec(`UPDATE sessions SET words = CASE WHEN retention IN ('not_searchable', 'turn_only') THEN ''
		WHEN `+allSearchable+` THEN lower(title || ' ' || opening) ELSE lower(title) END WHERE id = $1`, session)
}
