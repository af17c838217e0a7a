package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"keel/internal/terms"
)

// mostTerms bounds those of a question.
const mostTerms = 48

// A match is a memory that shares terms with a question.
type match struct {
	*card
	// evidence sums the weights of those terms.
	evidence float64
	// topical says that one of them is no everyday word.
	topical bool
}

// score favours short memories, in which a shared term is more of the whole.
func (m match) score() float64 {
	const typicalTokens = 30
	return m.evidence / (0.75 + 0.25*float64(m.tokens)/typicalTokens)
}

// A ranking is what memory has for a text.
type ranking struct {
	matches []match
	pinned  []*card
	// strong is the evidence of a term that few memories have, and least that of one which is not common.
	strong, least float64
}

// relevant returns those of the wanted matches that are more than chance, best first. A word that
// many memories have, such as a name, is enough only if nothing matches much better.
func (r ranking) relevant(wanted func(*card) bool) []match {
	var most float64
	for _, m := range r.matches {
		if m.topical && m.evidence > most && wanted(m.card) {
			most = m.evidence
		}
	}
	enough := max(r.least, min(r.strong, most*2/3))
	return r.best(func(m match) bool { return m.topical && m.evidence >= enough && wanted(m.card) })
}

// best returns the matches that are wanted, best first.
func (r ranking) best(wanted func(match) bool) []match {
	chosen := slices.DeleteFunc(r.matches, func(m match) bool { return !wanted(m) })
	slices.SortFunc(chosen, func(a, b match) int { return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(b.n, a.n)) })
	return chosen
}

func (s *Shelf) rank(ctx context.Context, text string) (r ranking, err error) {
	const few, ofCharacter, ofEveryday = 12, 0.75, 0.3
	x := &s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.refresh(ctx, s.DB, s.Engine.Sources.Revision()); err != nil || x.count == 0 {
		return r, err
	}
	oneIn := func(n int) float64 { return x.weight(max(few, min(x.count/n, common-1))) }
	r.pinned, r.strong, r.least = x.pinned, oneIn(500), oneIn(2)
	for _, term := range asked(text) {
		var cards []*card
		if cards, err = x.having(ctx, s.DB, term); err != nil {
			break
		}
		weight, everyday := x.weight(len(cards)), terms.IsEveryday(term)
		if everyday {
			weight *= ofEveryday
		} else if terms.IsCharacter(term) {
			weight *= ofCharacter
		}
		for _, c := range cards {
			if c.place == 0 {
				r.matches = append(r.matches, match{card: c})
				c.place = len(r.matches)
			}
			m := &r.matches[c.place-1]
			m.evidence, m.topical = m.evidence+weight, m.topical || !everyday
		}
	}
	for _, m := range r.matches {
		m.place = 0
	}
	return r, err
}

// weight returns what it says of a memory that it shares a term with a question, if so many do.
func (x *index) weight(having int) float64 {
	if having >= common {
		having = x.count
	}
	return math.Log(1 + float64(x.count)/float64(having))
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
