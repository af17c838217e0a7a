package search

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"keel/internal/terms"
)

// A snippet's size is in bytes, which comes to about the same width in any script.
const (
	snippetBytes = 220
	// leadBytes come before its first match.
	leadBytes = 40
)

// A Highlight is a part of a snippet, counted in UTF-16 code units as JavaScript counts.
type Highlight struct {
	Start int `json:"start"`
	End   int `json:"end" doc:"The first unit after it."`
}

// snippet returns the line that shows best why a text was found, and where in the text it starts.
func snippet(text string, q query) (_ string, _ []Highlight, from int) {
	matches := q.matching(text)
	if len(matches) > 0 && len(text) > snippetBytes {
		from = boundary(text, min(richest(matches).Start-leadBytes, len(text)-snippetBytes))
	}
	to := boundary(text, from+snippetBytes)

	l := line{highlights: []Highlight{}}
	if from > 0 {
		l.add('…', false)
	}
	for i, r := range text[from:to] {
		for len(matches) > 0 && matches[0].End <= from+i {
			matches = matches[1:]
		}
		l.add(r, len(matches) > 0 && matches[0].Start <= from+i)
	}
	if to < len(text) {
		l.add('…', false)
	}
	return l.String(), l.highlights, from
}

// richest returns the match after which a snippet has the most different terms.
func richest(matches []terms.Token) (best terms.Token) {
	counts, most, end := map[string]int{}, 0, 0
	for _, first := range matches {
		for ; end < len(matches) && matches[end].Start < first.Start+snippetBytes-leadBytes; end++ {
			counts[matches[end].Term]++
		}
		if len(counts) > most {
			best, most = first, len(counts)
		}
		if counts[first.Term]--; counts[first.Term] == 0 {
			delete(counts, first.Term)
		}
	}
	return best
}

// boundary returns where to cut a text at or soon after a byte: at a space, or else between characters.
func boundary(text string, at int) int {
	const longestWord = 16
	if at <= 0 || at >= len(text) {
		return max(0, min(at, len(text)))
	}
	if space := strings.IndexAny(text[at:min(at+longestWord, len(text))], " \n"); space >= 0 {
		return at + space
	}
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}

// A line is text with each gap made one space, and with its highlights.
type line struct {
	strings.Builder
	units      int
	gap        bool
	highlights []Highlight
}

func (l *line) add(r rune, highlighted bool) {
	if unicode.IsSpace(r) || unicode.IsControl(r) {
		l.gap = l.units > 0
		return
	}
	if last := len(l.highlights) - 1; highlighted && (last < 0 || l.highlights[last].End < l.units) {
		l.space()
		l.highlights = append(l.highlights, Highlight{Start: l.units})
	}
	l.space()
	l.WriteRune(r)
	if l.units += utf16.RuneLen(r); highlighted {
		l.highlights[len(l.highlights)-1].End = l.units
	}
}

func (l *line) space() {
	if l.gap {
		l.WriteByte(' ')
		l.units, l.gap = l.units+1, false
	}
}
