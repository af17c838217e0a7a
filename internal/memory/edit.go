package memory

import (
	"cmp"
	"context"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// An Amendment changes a memory. Nil leaves a field as it is.
type Amendment struct {
	Text      *string `json:"text,omitempty"`
	Kind      *Kind   `json:"kind,omitempty" enum:"preference,fact,event,workflow"`
	Scope     *Scope  `json:"scope,omitempty" maxLength:"200"`
	Pinned    *bool   `json:"pinned,omitempty"`
	ExpiresAt *string `json:"expires_at,omitempty" maxLength:"40" doc:"RFC 3339, or a day through which it holds; empty for never."`
	Keep      bool    `json:"keep,omitempty" doc:"Also puts a candidate, or one that is superseded or expired, to use."`
	Version   int     `json:"version,omitempty" doc:"Refuses the change unless the memory is still at this one."`
}

// Until reads a time of expiry: RFC 3339, a day through which a memory holds, or nothing.
func Until(text string) (time.Time, error) {
	if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return day.AddDate(0, 0, 1), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		return at, invalid(lang.Errorf("%.40q is not a day; write one like \"%s\".", text, time.Now().AddDate(0, 1, 0).Format(time.DateOnly)))
	}
	return at, nil
}

func (a Amendment) applyTo(m Memory) (c Content, err error) {
	c = m.Content
	c.Text, c.Kind, c.Scope, c.Pinned = *cmp.Or(a.Text, &c.Text), *cmp.Or(a.Kind, &c.Kind), *cmp.Or(a.Scope, &c.Scope), *cmp.Or(a.Pinned, &c.Pinned)
	if a.ExpiresAt != nil {
		c.ExpiresAt, err = Until(*a.ExpiresAt)
	} else if a.Keep && !c.ExpiresAt.After(time.Now()) {
		c.ExpiresAt = time.Time{}
	}
	return c, err
}

// Amend changes a memory as its owner says. A new text is a new version, and sessions that were given the old one keep it.
func (s *Shelf) Amend(ctx context.Context, id string, a Amendment) (Memory, error) {
	old, err := s.Get(ctx, id)
	if err != nil {
		return old, err
	}
	c, err := a.applyTo(old)
	if err == nil {
		c, err = s.settle(ctx, c, old.Content)
	}
	if err != nil {
		return old, err
	}
	err = s.write(func(tx *store.Tx) error {
		if !tx.Find([]any{new(int)}, `SELECT 1 FROM memories WHERE id = $1 AND version = $2`, id, cmp.Or(a.Version, old.Version)) {
			return fault.Conflict.Mark(lang.Errorf("That memory has changed meanwhile; look at it again."))
		}
		if err := roomToPin(tx, id, c); err != nil && (!old.Pinned || a.Keep || c.Text != old.Text || c.Scope != old.Scope) {
			return err
		}
		if c.Text != old.Text {
			reword(tx, old.n, c.Text)
		}
		tx.Exec(`UPDATE memories SET kind = $2, scope = $3, pinned = $4, expires_at = $5, reviewed = TRUE WHERE id = $1`,
			id, string(c.Kind), string(c.Scope), c.Pinned, store.Micros(c.ExpiresAt))
		if a.Keep {
			tx.Exec(`UPDATE memories SET state = 'kept', doubt = '', superseded_by = '' WHERE id = $1`, id)
		}
		if a.Keep && old.State == Candidate {
			supersede(tx, c.Replaces, id)
		}
		if a.Keep || old.State == Kept {
			absorbTwin(tx, id, c)
		}
		return nil
	})
	if err != nil {
		return old, err
	}
	if old.Doubt == AskedToForget {
		s.Engine.Sources.Changed()
	}
	return s.Get(ctx, id)
}

func reword(tx *store.Tx, n int64, text string) {
	tx.Exec(`INSERT INTO wordings (memory, version, at, text) SELECT n, version, worded_at, text FROM memories WHERE n = $1`, n)
	tx.Exec(`UPDATE memories SET text = $2, tokens = $3, fingerprint = $4, worded_at = $5, version = version + 1 WHERE n = $1`,
		n, text, tokensOf(text), fingerprint(text), time.Now().UnixMicro())
	tx.Exec(`DELETE FROM memory_terms WHERE memory = $1`, n)
	post(tx, n, text)
}

// absorbTwin lets a memory take the place of another that now says the same.
func absorbTwin(tx *store.Tx, id string, c Content) {
	var twin string
	if tx.Find([]any{&twin}, `SELECT id FROM memories WHERE fingerprint = $1 AND scope = $2 AND state = 'kept' AND id <> $3`, fingerprint(c.Text), string(c.Scope), id) {
		supersede(tx, twin, id)
	}
}

// A Review settles candidates.
type Review struct {
	Keep []string `json:"keep,omitempty" nullable:"false" maxItems:"200"`
	Drop []string `json:"drop,omitempty" nullable:"false" maxItems:"200" doc:"These are deleted."`
}

// Settle carries out a review. One candidate's failure does not hold back the others.
func (s *Shelf) Settle(ctx context.Context, r Review) (err error) {
	for _, id := range r.Keep {
		_, failure := s.Amend(ctx, id, Amendment{Keep: true})
		err = cmp.Or(err, failure)
	}
	return cmp.Or(err, s.Delete(ctx, r.Drop...))
}
