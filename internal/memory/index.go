package memory

import (
	"cmp"
	"context"
	"hash/fnv"
	"slices"
	"sync"
	"time"

	"keel/internal/store"
	"keel/internal/terms"
)

const (
	// common is the number of memories at which a term tells next to nothing. Only so many, the newest, count for it.
	common = 256
	// worthLoading is how many terms are read one by one before all are. A process that runs one turn never gets there.
	worthLoading = 100
)

// A card is what recall needs to know of a memory.
type card struct {
	n       int64
	id      string
	version int
	state   State
	scope   Scope
	expires int64
	tokens  int
	worded  int64
	text    string
	// place is where the ranking in progress has it, counting from 1.
	place int
}

const selectCards = `SELECT n, id, version, state, scope, expires_at, tokens, worded_at, text FROM memories `

func (c *card) inUse(scopes []Scope, now time.Time) bool {
	return c.state == Kept && (c.expires == 0 || c.expires > now.UnixMicro()) && slices.Contains(scopes, c.scope)
}

// An index keeps what has been read of the tables since they last changed, so that most turns make no query.
type index struct {
	mu sync.Mutex
	// revision is that of the engine's sources, which moves when a deleted turn takes memories with it.
	revision int64
	count    int
	pinned   []*card
	cards    map[string]*card
	// postings is nil until the count and the pinned cards have been read. If whole, it has every term.
	postings map[int64][]*card
	whole    bool
}

func (x *index) reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.postings, x.cards, x.pinned = nil, nil, nil
}

// cached returns a card if that needs no query.
func (x *index) cached(id string, revision int64) *card {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.postings == nil || x.revision != revision {
		return nil
	}
	return x.cards[id]
}

func (x *index) scan(row store.Row) (*card, error) {
	c := &card{}
	err := row.Scan(&c.n, &c.id, &c.version, &c.state, &c.scope, &c.expires, &c.tokens, &c.worded, &c.text)
	x.cards[c.id] = cmp.Or(x.cards[c.id], c)
	return x.cards[c.id], err
}

func (x *index) refresh(ctx context.Context, db *store.DB, revision int64) (err error) {
	if x.postings != nil && x.revision == revision {
		if !x.whole && len(x.postings) >= worthLoading {
			return x.load(ctx, db)
		}
		return nil
	}
	x.postings, x.pinned, x.cards, x.whole = nil, nil, map[string]*card{}, false
	if x.count, _, err = store.One(ctx, db, store.Column[int], `SELECT count(*) FROM memories`); err == nil && x.count > 0 {
		x.pinned, err = store.All(ctx, db, x.scan, selectCards+`WHERE n IN (SELECT n FROM memories WHERE pinned) ORDER BY n`)
	}
	if err == nil {
		x.postings, x.revision = map[int64][]*card{}, revision
	}
	return err
}

// load reads every memory. To find their terms again is quicker than to read those.
func (x *index) load(ctx context.Context, db *store.DB) error {
	all, err := store.All(ctx, db, x.scan, selectCards+`ORDER BY n DESC`)
	if err != nil {
		return err
	}
	x.postings, x.whole = map[int64][]*card{}, true
	for _, c := range all {
		for _, term := range telling(c.text) {
			if key := hash(term); len(x.postings[key]) < common {
				x.postings[key] = append(x.postings[key], c)
			}
		}
	}
	return nil
}

func (x *index) having(ctx context.Context, db *store.DB, term string) ([]*card, error) {
	key := hash(term)
	if cards, known := x.postings[key]; known || x.whole {
		return cards, nil
	}
	cards, err := store.All(ctx, db, x.scan, selectCards+`JOIN memory_terms ON memory = n WHERE term = $1 ORDER BY memory DESC LIMIT $2`, key, common)
	if err == nil {
		x.postings[key] = cards
	}
	return cards, err
}

// post records the terms of a memory.
func post(tx *store.Tx, n int64, text string) {
	for _, term := range telling(text) {
		tx.Exec(`INSERT INTO memory_terms (term, memory) VALUES ($1, $2) ON CONFLICT DO NOTHING`, hash(term), n)
	}
}

// telling returns a text's distinct terms, without its function words.
func telling(text string) (all []string) {
	for token := range terms.In(text) {
		if !token.Filler {
			all = append(all, token.Term)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func hash(term string) int64 {
	h := fnv.New64a()
	h.Write([]byte(term))
	return int64(h.Sum64() >> 1)
}
