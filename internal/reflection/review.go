package reflection

import (
	"context"
	"strings"

	"keel/internal/channel"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/memory"
	"keel/internal/store"
)

// offer gives each chat those of the new memories that came from it and wait. It returns how many wait in all.
func (r *Reflector) offer(tx *store.Tx, session string, added []string, chats map[int]string) (waiting int) {
	byChat := map[string][]string{}
	for _, id := range added {
		var turn int
		if tx.Find([]any{&turn}, `SELECT run FROM memories WHERE id = $1 AND state = 'candidate'`, id) {
			waiting++
			byChat[chats[turn]] = append(byChat[chats[turn]], id)
		}
	}
	for chat, candidates := range byChat {
		r.Offer(tx, session, chat, candidates)
	}
	return waiting
}

// Candidates are a shelf's, as a chat reviews them.
type Candidates struct{ Shelf *memory.Shelf }

// From implements [channel.Candidates].
func (Candidates) From(tx *store.Tx, run journal.RunID) []string {
	var ids string
	tx.Get(&ids, `SELECT COALESCE(string_agg(id, ' ' ORDER BY n), '') FROM memories
		WHERE session_id = $1 AND session_id <> '' AND run = $2 AND state = 'candidate'`, run.Session, run.Number)
	return strings.Fields(ids)
}

// Get implements [channel.Candidates].
func (c Candidates) Get(ctx context.Context, id string) (channel.Candidate, error) {
	m, err := c.Shelf.Get(ctx, id)
	if fault.KindOf(err) == fault.NotFound {
		return channel.Candidate{}, nil
	}
	note := strings.TrimPrefix(m.Summary(), m.Text)
	return channel.Candidate{Text: m.Text, Note: strings.TrimSpace(note), Kept: m.State != memory.Candidate}, err
}

// Keep implements [channel.Candidates].
func (c Candidates) Keep(ctx context.Context, id string) error {
	_, err := c.Shelf.Amend(ctx, id, memory.Amendment{Keep: true})
	return err
}

// Drop implements [channel.Candidates].
func (c Candidates) Drop(ctx context.Context, id string) error { return c.Shelf.Delete(ctx, id) }
