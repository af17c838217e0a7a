package search

import (
	"hash/fnv"
	"strconv"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/terms"
)

// An entry is a message in the index. Its id says enough to rank it by, so
// that a search reads no row of a message which it does not show:
//
//	the session's slot | position in it (24 bits) | asks (1 bit) | size (2 bits)
type entry int64

// A place is an entry's slot and position. Neighbours have consecutive places.
type place int64

const (
	traitBits    = 3
	positionBits = 24
	asksBit      = 4

	// The same layout, for SQL.
	placeShift = "3"
	slotShift  = "27"
)

func (p place) slot() int64  { return int64(p >> positionBits) }
func (e entry) place() place { return place(e >> traitBits) }
func (e entry) asks() bool   { return e&asksBit != 0 }

// density discounts a long message, which holds any word more easily.
func (e entry) density() float64 { return 1 - 0.1*float64(e&(asksBit-1)) }

// span returns the first and the last entry that a session can have.
func span(slot int64) (first, last entry) {
	const shift = positionBits + traitBits
	return entry(slot << shift), entry((slot+1)<<shift - 1)
}

// traits returns the low bits of a message's entry.
func traits(text string) (e entry) {
	for _, size := range [...]int{600, 2400, 10_000} {
		if len(text) > size {
			e++
		}
	}
	if strings.ContainsAny(text, "?？") {
		e |= asksBit
	}
	return e
}

// document returns what a message is found by: its terms, and then marks for its day and its speaker.
func document(said journal.Said) string {
	var tokens []byte
	for token := range terms.In(said.Text) {
		tokens = appendToken(tokens, token.Term)
	}
	tokens = appendToken(appendToken(tokens, dayMark(said.At)), yearMark(said.At))
	if name := speaker(said.Text); name != "" {
		tokens = appendToken(tokens, speakerMark(name))
	}
	return string(tokens)
}

// Marks have punctuation, so no term is ever taken for one.
func dayMark(t time.Time) string     { return t.Format("/01/02") }
func yearMark(t time.Time) string    { return t.Format("2006/") }
func speakerMark(term string) string { return term + ":" }

// speaker returns the name before the colon in a line of a transcript or a group chat.
func speaker(text string) (name string) {
	const longestLabel = 60
	label, _, found := strings.Cut(strings.ReplaceAll(text[:min(len(text), longestLabel)], "：", ": "), ": ")
	if !found {
		return ""
	}
	for token := range terms.In(label) {
		if !terms.IsCharacter(token.Term) {
			name = token.Term
		}
	}
	return name
}

// appendToken adds a term as FTS5 gets it, which is as a hash. Even with secure-delete,
// FTS5 keeps the first letters of a deleted term if one of its pages began with it.
func appendToken(tokens []byte, term string) []byte {
	const (
		bits   = 41                 // Eight digits, and one false match in two million with a million terms.
		golden = 0x9e3779b97f4a7c15 // FNV leaves the last letter out of its high bits.
	)
	hash := fnv.New64a()
	hash.Write([]byte(term))
	return append(strconv.AppendUint(tokens, hash.Sum64()*golden>>(64-bits), 36), ' ')
}
