package memory

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"keel/internal/store"
	"keel/internal/terms"
)

const (
	// common is the number of memories at which a term tells next to nothing. Only so many, the newest, are read for it.
	common = 256
	// mostTerms bounds those of a question, and cachedTerms those that stay in memory.
	mostTerms, cachedTerms = 48, 20_000
)

// A card is what ranking needs to know of a memory.
type card struct {
	n       int64
	id      string
	version int
	state   State
	scope   Scope
	expires int64
	tokens  int
}

const selectCards = `SELECT n, id, version, state, scope, expires_at, tokens FROM memories `

func (c *card) inUse(scopes []Scope, now time.Time) bool {
	return c.state == Kept && (c.expires == 0 || c.expires > now.UnixMicro()) && slices.Contains(scopes, c.scope)
}

// An index keeps what has been read of the tables since they last changed, so that a turn in familiar words makes no query.
type index struct {
	mu sync.Mutex
	// revision is that of the engine's sources, which moves when a deleted turn takes memories with it.
	revision int64
	count    int
	pinned   []*card
	cards    map[int64]*card
	// postings is nil until the count and the pinned cards have been read.
	postings map[string][]*card
}

func (x *index) reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.postings = nil
}

func (x *index) scan(row store.Row) (*card, error) {
	c := &card{}
	err := row.Scan(&c.n, &c.id, &c.version, &c.state, &c.scope, &c.expires, &c.tokens)
	x.cards[c.n] = cmp.Or(x.cards[c.n], c)
	return x.cards[c.n], err
}

func (x *index) refresh(ctx context.Context, db *store.DB, revision int64) (err error) {
	if x.postings != nil && x.revision == revision && len(x.postings) < cachedTerms {
		return nil
	}
	x.postings, x.pinned, x.cards = nil, nil, map[int64]*card{}
	if x.count, _, err = store.One(ctx, db, store.Column[int], `SELECT count(*) FROM memories`); err == nil && x.count > 0 {
		x.pinned, err = store.All(ctx, db, x.scan, selectCards+`WHERE n IN (SELECT n FROM memories WHERE pinned) ORDER BY n`)
	}
	if err == nil {
		x.postings, x.revision = map[string][]*card{}, revision
	}
	return err
}

func (x *index) having(ctx context.Context, db *store.DB, term string) ([]*card, error) {
	cards, known := x.postings[term]
	if known {
		return cards, nil
	}
	cards, err := store.All(ctx, db, x.scan, selectCards+`JOIN memory_terms ON memory = n WHERE term = $1 ORDER BY memory DESC LIMIT $2`, hash(term), common)
	if err == nil {
		x.postings[term] = cards
	}
	return cards, err
}

// weight returns what it says of a memory that it shares a term with a question, if so many do.
func (x *index) weight(having int) float64 {
	if having >= common {
		having = x.count
	}
	return math.Log(1 + float64(x.count)/float64(having))
}

// A match is a memory that shares terms with a question.
type match struct {
	*card
	// evidence sums the weights of those terms, and score also favours short memories.
	evidence, score float64
}

// A standing is what a ranking found besides its matches.
type standing struct {
	pinned []*card
	// enough is the evidence that makes a match more than chance: one term that few memories have, or several.
	enough float64
}

// rank returns the wanted memories that share terms with a text, best first.
func (s *Shelf) rank(ctx context.Context, text string, wanted func(*card) bool) (matches []match, _ standing, err error) {
	const few, typicalTokens, ofCharacter = 12, 30, 0.75
	x := &s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.refresh(ctx, s.DB, s.Engine.Sources.Revision()); err != nil || x.count == 0 {
		return nil, standing{}, err
	}
	places := map[*card]int{}
	for _, term := range asked(text) {
		cards, err := x.having(ctx, s.DB, term)
		if err != nil {
			return nil, standing{}, err
		}
		weight := x.weight(len(cards))
		if terms.IsCharacter(term) {
			weight *= ofCharacter
		}
		for _, c := range cards {
			if i, seen := places[c]; seen {
				matches[i].evidence += weight
			} else if wanted(c) {
				places[c], matches = len(matches), append(matches, match{card: c, evidence: weight})
			}
		}
	}
	for i, m := range matches {
		matches[i].score = m.evidence / (0.75 + 0.25*float64(m.tokens)/typicalTokens)
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.n, a.n)) })
	return matches, standing{x.pinned, x.weight(max(few, min(x.count/500, common-1)))}, nil
}

// asked returns the terms by which memories are found for a text. Memories are short, so one character may be all that is shared.
func asked(text string) []string {
	all := terms.Asked(text)
	all = all[:min(len(all), mostTerms)]
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		for _, character := range terms.Characters(text) {
			if len(all) < 2*mostTerms && !slices.Contains(all, character) {
				all = append(all, character)
			}
		}
	}
	return all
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
		if !token.Filler && !slices.Contains(all, token.Term) {
			all = append(all, token.Term)
		}
	}
	return all
}

func hash(term string) int64 {
	h := fnv.New64a()
	h.Write([]byte(term))
	return int64(h.Sum64() >> 1)
}
