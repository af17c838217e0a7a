package search

import (
	"context"
	"time"

	"keel/internal/store"
)

const (
	// embeddedAtOnce is the most texts that every known endpoint takes in a request.
	embeddedAtOnce = 10
	// embeddedBytes is the start of a message that stands for it. It fits a model of 512 tokens.
	embeddedBytes = 1200
	// embedPatience leaves a local model time to load.
	embedPatience = 2 * time.Minute
)

// embedAll gives every entry its vector, for as long as the endpoint works.
func (x *Index) embedAll(ctx context.Context) (err error) {
	x.vectors.embedding.Lock()
	defer x.vectors.embedding.Unlock()
	for more := true; more && err == nil; {
		more, err = x.embedNext(ctx, x.Model(), embedPatience)
	}
	return unlessEndpoint(err)
}

// embedSome lets a search embed the latest messages itself, unless that work is in hand.
// So it is fresh in meaning too, and works where nothing runs in the background.
func (x *Index) embedSome(ctx context.Context, model string) (err error) {
	if !x.vectors.embedding.TryLock() {
		return nil
	}
	defer x.vectors.embedding.Unlock()
	for until, more := time.Now().Add(queryPatience/3), true; more && err == nil && time.Now().Before(until); {
		more, err = x.embedNext(ctx, model, queryPatience)
	}
	return unlessEndpoint(err)
}

type unembedded struct {
	id      entry
	session string
	seq     int64
}

// embedNext takes one step towards a vector from a model for every entry, and reports whether there may be more.
func (x *Index) embedNext(ctx context.Context, model string, patience time.Duration) (more bool, _ error) {
	switch current, _, err := store.One(ctx, x.DB, store.Column[string], `SELECT model FROM search_state`); {
	case err != nil:
		return false, err
	case current != model:
		return ctx.Err() == nil, x.DB.Write(func(tx *store.Tx) error { retire(tx, model); return nil })
	case !x.vectors.usable(model):
		return false, nil
	}
	// A turn that has not ended may yet be told not to be kept.
	batch, err := store.All(ctx, x.DB, func(row store.Row) (u unembedded, err error) {
		err = row.Scan(&u.id, &u.session, &u.seq)
		return u, err
	}, `SELECT e.id, i.session_id, e.seq FROM search_entries e CROSS JOIN search_sessions i CROSS JOIN runs
		WHERE i.slot = e.id >> `+slotShift+` AND runs.session_id = i.session_id AND number = e.run
		AND NOT embedded AND ended_seq IS NOT NULL AND EXISTS (SELECT 1 FROM sessions WHERE sessions.id = i.session_id AND `+searchable+`)
		ORDER BY e.id DESC LIMIT $1`, embeddedAtOnce)
	if err != nil || len(batch) == 0 {
		return false, err
	}
	texts := make([]string, len(batch))
	for i, u := range batch {
		said, found, err := x.message(ctx, u.session, u.seq)
		if !found { // It has been deleted or withheld since, so the next batch will lack it.
			return err == nil, err
		}
		texts[i] = excerpt(said.Text, 0, embeddedBytes)
	}
	packed, err := x.embed(ctx, model, patience, texts...)
	if err != nil {
		return false, err
	}
	return true, x.DB.Write(func(tx *store.Tx) error {
		for i, u := range batch {
			if tx.Count(`UPDATE search_entries SET embedded = TRUE WHERE id = $1 AND seq = $2`, u.id, u.seq) == 1 { // It may have gone meanwhile.
				tx.Exec(`INSERT INTO search_vectors (id, vector) VALUES ($1, $2)`, u.id, append([]byte{}, packed[i]...))
			}
		}
		return nil
	})
}

// retire deletes some of the last model's vectors. Once none is left, the next model takes over.
func retire(tx *store.Tx, next string) {
	const some = `(SELECT id FROM search_vectors ORDER BY id LIMIT 2000)`
	tx.Exec(`UPDATE search_entries SET embedded = FALSE WHERE id IN ` + some)
	tx.Exec(`DELETE FROM search_vectors WHERE id IN ` + some)
	tx.Exec(`UPDATE search_state SET model = $1 WHERE NOT EXISTS (SELECT 1 FROM search_vectors)`, next)
}

// excerpt returns about so many bytes of a text, from a place that is between characters.
func excerpt(text string, from, bytes int) string {
	return text[min(from, len(text)):boundary(text, from+bytes)]
}
