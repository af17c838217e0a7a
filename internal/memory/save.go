package memory

import (
	"context"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// mostPinned is how many tokens may be pinned in one scope.
const mostPinned = 1500

// A Draft is a memory to be saved.
type Draft struct {
	Content
	Source Provenance
	// Waits makes it a candidate, as a Doubt always does.
	Waits bool
	Doubt Doubt
}

func (d Draft) reviewed() bool { return d.Source.Author == ByUser || d.Source.Author == ByImport }

func (d Draft) state() State {
	if d.Waits || d.Doubt != "" {
		return Candidate
	}
	return Kept
}

// Save adds a memory, and never changes the text of another. If its scope has the same one, it returns that.
func (s *Shelf) Save(ctx context.Context, d Draft) (_ Memory, err error) {
	if d.Content, err = s.settle(ctx, d.Content, Content{}); err != nil {
		return Memory{}, err
	}
	var id string
	err = s.write(func(tx *store.Tx) (err error) {
		if err = d.admissible(tx); err == nil {
			id, _ = s.put(tx, d)
		}
		return err
	})
	if err != nil {
		return Memory{}, err
	}
	return s.Get(ctx, id)
}

// Propose saves what reflection has drafted, and calls also in the same transaction with the ids of those that
// are new. It passes over a draft that is not valid, has been deleted before, or whose turn no longer allows it.
// One that there is no room to pin is saved unpinned. If also fails, nothing is saved.
func (s *Shelf) Propose(ctx context.Context, drafts []Draft, also func(tx *store.Tx, added []string) error) error {
	var valid []Draft
	for _, d := range drafts {
		var err error
		if d.Content, err = s.settle(ctx, d.Content, Content{}); err == nil {
			d.Source.Author = ByReflection
			valid = append(valid, d)
		}
	}
	return s.write(func(tx *store.Tx) error {
		var added []string
		for _, d := range valid {
			if d.Pinned = d.Pinned && roomToPin(tx, "", d.Content) == nil; replaceable(tx, d.Replaces) != nil {
				d.Replaces = ""
			}
			if d.admissible(tx) == nil && !d.forgotten(tx) {
				if id, merged := s.put(tx, d); !merged {
					added = append(added, id)
				}
			}
		}
		return also(tx, added)
	})
}

func (d Draft) admissible(tx *store.Tx) error {
	if !d.reviewed() {
		if retention, found := journal.RetentionIn(tx, d.Source.run()); !found || !retention.InMemory() {
			return fault.Conflict.Mark(lang.Errorf("No memory may be made from this turn."))
		}
	}
	if err := replaceable(tx, d.Replaces); err != nil {
		return err
	}
	return roomToPin(tx, d.Replaces, d.Content)
}

func replaceable(tx *store.Tx, id string) error {
	if id != "" && !tx.Find([]any{new(int)}, `SELECT 1 FROM memories WHERE id = $1`, id) {
		return invalid(noMemory(id))
	}
	return nil
}

// roomToPin reports why content cannot be pinned in place of a memory.
func roomToPin(tx *store.Tx, instead string, c Content) error {
	var tokens int
	if c.Pinned {
		tx.Get(&tokens, `SELECT COALESCE(sum(tokens), 0) FROM memories WHERE pinned AND scope = $1 AND state = 'kept'
			AND expires_at NOT BETWEEN 1 AND $2 AND id <> $3 AND fingerprint <> $4`, string(c.Scope), time.Now().UnixMicro(), instead, fingerprint(c.Text))
	}
	if c.Pinned && tokens+tokensOf(c.Text) > mostPinned {
		return fault.Conflict.Mark(lang.Errorf("Every turn pays for pinned memories, so a scope has at most %d tokens of them. Unpin another first.", mostPinned))
	}
	return nil
}

// put stores a draft, or merges it into its twin, which stays pinned if it was and lasts as long as either would.
func (s *Shelf) put(tx *store.Tx, d Draft) (id string, merged bool) {
	now, state := time.Now().UnixMicro(), d.state()
	var twin struct {
		n     int64
		state State
	}
	merged = tx.Find([]any{&twin.n, &id, &twin.state}, `SELECT n, id, state FROM memories WHERE fingerprint = $1 AND scope = $2
		AND state <> 'superseded' AND expires_at NOT BETWEEN 1 AND $3 ORDER BY state DESC LIMIT 1`, fingerprint(d.Text), string(d.Scope), now)
	switch {
	case merged && state == Candidate:
		tx.Exec(`UPDATE memories SET times = times + 1 WHERE n = $1`, twin.n)
	case merged && twin.state == Kept:
		tx.Exec(`UPDATE memories SET times = times + 1, pinned = pinned OR $2, reviewed = reviewed OR $3,
			expires_at = CASE WHEN expires_at > 0 AND ($4 > expires_at OR $4 = 0) THEN $4 ELSE expires_at END WHERE n = $1`,
			twin.n, d.Pinned, d.reviewed(), store.Micros(d.ExpiresAt))
	default:
		if merged { // Nothing that was only proposed may ride in with the same words.
			tx.Exec(`DELETE FROM memories WHERE n = $1`, twin.n)
		}
		id, merged = d.insert(tx, now), false
	}
	if state == Kept {
		supersede(tx, d.Replaces, id)
	}
	return id, merged
}

func (d Draft) insert(tx *store.Tx, now int64) (id string) {
	const idLength = 10 // It is typed in chats.
	var n int64
	id = store.NewID()[:idLength]
	tx.Get(&n, `INSERT INTO memories (id, state, scope, kind, pinned, expires_at, tokens, fingerprint, author, session_id, run, reviewed, doubt, replaces,
		created_at, worded_at, text) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $15, $16) RETURNING n`,
		id, string(d.state()), string(d.Scope), string(d.Kind), d.Pinned, store.Micros(d.ExpiresAt), tokensOf(d.Text), fingerprint(d.Text),
		string(d.Source.Author), d.Source.SessionID, d.Source.Turn, d.reviewed() && d.state() == Kept, string(d.Doubt), d.Replaces, now, d.Text)
	post(tx, n, d.Text)
	return id
}

// supersede retires a memory, whose pin passes to the one that takes its place.
func supersede(tx *store.Tx, old, by string) {
	var pinned bool
	if old != by && tx.Find([]any{&pinned}, `UPDATE memories SET state = 'superseded', superseded_by = $2 WHERE id = $1 RETURNING pinned AND doubt = ''`, old, by) {
		tx.Exec(`UPDATE memories SET pinned = pinned OR $2, replaces = $3 WHERE id = $1`, by, pinned, old)
	}
}

// fingerprint is the same for texts that differ only in case, width, spacing or their last stop.
// It is no looser, since "C" is not "C++".
func fingerprint(text string) string { return blob.Hash([]byte(plain(text)))[:32] }

func plain(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " "), ".。! ")
}

// tokensOf returns what a memory takes in a request.
func tokensOf(text string) int { return model.Tokens(line("0000000000", text, time.Time{})) }
