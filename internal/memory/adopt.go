package memory

import (
	"context"

	"keel/internal/store"
)

// Knows reports whether a scope has a memory already, or why it could not. The scope need not exist yet.
func (s *Shelf) Knows(ctx context.Context, c Content) (known bool, err error) {
	if c, err = s.settle(ctx, c, Content{Scope: c.Scope}); err != nil {
		return false, err
	}
	_, known, err = store.One(ctx, s.DB, store.Column[int], `SELECT 1 FROM memories WHERE fingerprint = $1 AND scope = $2 LIMIT 1`, fingerprint(c.Text), string(c.Scope))
	return known, err
}

// Adopt saves another program's memories, and calls also in the same transaction. One that there is no room to pin is saved unpinned.
func (s *Shelf) Adopt(ctx context.Context, drafts []Draft, also func(*store.Tx)) (err error) {
	for i, d := range drafts {
		if drafts[i].Content, err = s.settle(ctx, d.Content, Content{ExpiresAt: d.ExpiresAt}); err != nil {
			return err
		}
	}
	return s.write(func(tx *store.Tx) error {
		for _, d := range drafts {
			d.Source.Author, d.Pinned = ByImport, d.Pinned && roomToPin(tx, "", d.Content) == nil
			s.put(tx, d)
		}
		also(tx)
		return nil
	})
}
