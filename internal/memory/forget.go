package memory

import (
	"cmp"
	"context"
	"strings"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/terms"
)

// Delete erases memories, and returns once no file has them. It leaves only the marks by which reflection avoids them.
func (s *Shelf) Delete(ctx context.Context, ids ...string) error {
	var missing error
	err := s.write(func(tx *store.Tx) error {
		for _, id := range ids {
			texts, from := s.erase(tx, id)
			if len(texts) == 0 {
				missing = noMemory(id)
			}
			for _, text := range texts {
				tx.Exec(`INSERT INTO forgotten (mark, session_id, run) VALUES ($1, $2, $3)`, mark(text), from.Session, from.Number)
			}
		}
		return nil
	})
	s.Engine.Sources.Changed()
	return cmp.Or(err, s.Engine.Purge(ctx), missing)
}

// DeleteWithSource erases a memory and the turn that it came from, where the same was said in other words.
func (s *Shelf) DeleteWithSource(ctx context.Context, id string) error {
	m, err := s.Get(ctx, id)
	if err == nil && m.Source.Turn != 0 && !m.Source.Gone {
		err = s.Engine.Erase(ctx, m.Source.run())
	}
	if err != nil {
		return err
	}
	if err := s.Delete(ctx, id); fault.KindOf(err) != fault.NotFound { // It may have gone with its turn.
		return err
	}
	return nil
}

// erase removes a memory, and returns each wording that it had and the turn that it came from.
func (s *Shelf) erase(tx *store.Tx, id string) (texts []string, from journal.RunID) {
	const takeWording = `DELETE FROM wordings WHERE memory = $1 AND version = (SELECT max(version) FROM wordings WHERE memory = $1) RETURNING text`
	var n int64
	var text string
	more := tx.Find([]any{&n, &text, &from.Session, &from.Number}, `SELECT n, text, session_id, run FROM memories WHERE id = $1`, id)
	for ; more; more = tx.Find([]any{&text}, takeWording, n) {
		texts = append(texts, text)
		for _, erase := range s.Erasers {
			erase(tx, text)
		}
	}
	if tx.Count(`DELETE FROM memories WHERE id = $1`, id) > 0 {
		tx.Erasing()
	}
	return texts, from
}

// setAside takes memories out of use until the owner keeps or drops them, and returns how many.
func (s *Shelf) setAside(condition string, args ...any) (n int64, err error) {
	defer s.Engine.Sources.Changed()
	err = s.write(func(tx *store.Tx) error {
		n = tx.Count(`UPDATE memories SET state = 'candidate', doubt = '`+string(AskedToForget)+`', replaces = '' WHERE `+condition, args...)
		return nil
	})
	return n, err
}

// mark is the same for texts with the same telling words, and too short to say what those were.
// It tells a text from its denial, which is what the owner may say next after deleting a wrong one.
func mark(text string) int64 {
	const bits = 24
	words := telling(text)
	if terms.Denies(text) {
		words = append(words, "not")
	}
	return hash(strings.Join(words, " ")) & (1<<bits - 1)
}

// forgotten reports whether the owner has deleted what a draft says, or a memory from its turn.
func (d Draft) forgotten(tx *store.Tx) bool {
	return tx.Find([]any{new(int)}, `SELECT 1 FROM forgotten WHERE mark = $1 OR session_id = $2 AND run = $3 LIMIT 1`, mark(d.Text), d.Source.SessionID, d.Source.Turn)
}

// Project takes away what came from a turn that no longer allows memories, unless the owner has reviewed it.
// One that is set aside goes on waiting for the owner's word, as long as its turn is there.
func (s *Shelf) Project(tx *store.Tx, session string, event journal.Event) {
	if _, erased := event.Body.(journal.Erased); event.Withdraws() {
		s.withdraw(tx, `session_id = $1 AND (run = $2 OR $2 = 0) AND (doubt <> $3 OR $4)`, session, event.Run, string(AskedToForget), erased)
	}
}

// Observe announces what [Shelf.Project] has done.
func (s *Shelf) Observe(_ string, event journal.Event) {
	if event.Withdraws() {
		s.Changed()
	}
}

// Farewell takes away what nobody asked to have kept from a session that is being deleted.
func (s *Shelf) Farewell(tx *store.Tx, session string) {
	s.withdraw(tx, `session_id = $1 AND (state = 'candidate' OR author = 'reflection')`, session)
}

// withdraw erases unreviewed memories as if they had never been made, so whatever they superseded is in use again.
func (s *Shelf) withdraw(tx *store.Tx, condition string, args ...any) {
	for id := ""; tx.Find([]any{&id}, `SELECT id FROM memories WHERE session_id <> '' AND NOT reviewed AND `+condition+` ORDER BY n DESC LIMIT 1`, args...); {
		tx.Exec(`UPDATE memories SET state = 'kept', superseded_by = '' WHERE superseded_by = $1
			AND id = (SELECT replaces FROM memories WHERE id = $1 AND state = 'kept')`, id)
		s.erase(tx, id)
	}
}
