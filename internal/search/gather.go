package search

import (
	"context"
	"math"

	"keel/internal/store"
)

// Findings are all that the index knows about a query.
type findings struct {
	// matches has every entry with any of the words, in order.
	matches []found
	// weights has one for each bit of a match's words.
	weights []float64
	// lists has the entries that each expression before [byWords] matches, in order.
	lists            [][]entry
	quoted, question bool
}

// A found is an entry with a bit for each of the query's words that it has.
type found struct {
	entry
	words uint64
}

// gather reads the entries that match each part of a query, in one session or in all.
// FTS5 gives bare ids many times faster than it ranks them.
func (x *Index) gather(ctx context.Context, q query, session string) (*findings, error) {
	first, last := entry(0), entry(math.MaxInt64)
	if session != "" {
		slot, _, err := store.One(ctx, x.DB, store.Column[int64], `SELECT slot FROM search_sessions WHERE session_id = $1`, session)
		if err != nil {
			return nil, err
		}
		first, last = span(slot) // No session has the slot 0.
	}
	var total float64
	query, write := x.matching()
	var written []any
	for _, e := range q.expressions() {
		written = append(written, write(e))
	}
	lists, err := store.All(ctx, x.DB, func(row store.Row) ([]entry, error) {
		var ids []byte
		err := row.Scan(&total, &ids)
		return entriesIn(ids), err
	}, query, store.JSON(written), first, last)
	if err != nil {
		return nil, err
	}
	f := &findings{lists: lists[:byWords], quoted: len(q.phrases) > 0, question: q.question}
	for _, list := range append(lists[byWords:], lists[byPhrases]) { // A phrase may have no telling word.
		f.matches = merge(f.matches, list, 1<<len(f.weights))
		f.weights = append(f.weights, rarity(float64(len(list)), total))
	}
	for i := range q.hints {
		f.weights[len(q.words)-1-i] *= forHints
	}
	return f, nil
}

// entriesIn reads ids with commas between them.
func entriesIn(ids []byte) (list []entry) {
	var e entry
	for i, digit := range ids {
		if digit != ',' {
			e = 10*e + entry(digit-'0')
		}
		if digit == ',' || i == len(ids)-1 {
			list, e = append(list, e), 0
		}
	}
	return list
}

// merge adds a word's entries to the matches.
func merge(matches []found, list []entry, word uint64) []found {
	if len(list) == 0 {
		return matches
	}
	merged := make([]found, 0, len(matches)+len(list))
	for _, e := range list {
		for len(matches) > 0 && matches[0].entry < e {
			merged, matches = append(merged, matches[0]), matches[1:]
		}
		next := found{e, word}
		if len(matches) > 0 && matches[0].entry == e {
			next.words, matches = word|matches[0].words, matches[1:]
		}
		merged = append(merged, next)
	}
	return append(merged, matches...)
}
