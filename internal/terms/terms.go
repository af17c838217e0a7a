// Package terms turns text into the terms by which it is found. A text and a
// question that use the same word get the same term, whatever its case, its
// accents, its width or its English ending. It needs no dictionary of
// Chinese, Japanese or Korean: there each character is a term, and so is each
// pair of neighbours.
//
// A term holds only letters, digits and marks, so it is safe in any query.
package terms

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// longest is the number of bytes of a word that count. What is longer is a
// hash or an encoded file, and its start is enough to find it by.
const longest = 64

// A Token is a term and the bytes of the text that it stands for.
type Token struct {
	Term       string
	Start, End int
	// Filler marks an English function word, such as "the" or "which".
	Filler bool
}

// Of returns the terms to index a text by, in order. The terms of a part of a
// text are a part of the terms of the whole, so phrases can be matched.
func Of(text string) []string {
	all := make([]string, 0, len(text)/5+1)
	for token := range In(text) {
		all = append(all, token.Term)
	}
	return all
}

// In yields the terms of [Of], each with its place in the text.
func In(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{text: text, yield: yield, word: make([]byte, 0, longest+utf8.UTFMax)}
		for c := range folded(text) {
			if !s.take(c) {
				return
			}
		}
		s.endWord()
	}
}

// IsCharacter reports whether a term is one character of Chinese, Japanese or
// Korean, which says much less than a word or a pair does.
func IsCharacter(term string) bool {
	r, size := utf8.DecodeRuneInString(term)
	return size == len(term) && isCJK(r)
}

// A scanner gathers characters into words and pairs.
type scanner struct {
	text  string
	yield func(Token) bool

	word       []byte
	start, end int  // of the word
	previous   char // the last character, if it was CJK
	resume     int  // where the ending of a contraction is over
}

// take reads one character, and reports whether more are wanted.
func (s *scanner) take(c char) bool {
	previous := s.previous
	s.previous = char{}
	switch {
	case c.start < s.resume:
		return true
	case isCJK(c.r):
		s.previous = c
		if previous.r != 0 && !s.emit(previous.start, c.end, previous.r, c.r) {
			return false
		}
		return s.endWord() && s.emit(c.start, c.end, c.r)
	case inWord(c.r):
		if len(s.word) == 0 {
			s.start = c.start
		}
		if len(s.word) < longest {
			s.word = utf8.AppendRune(s.word, c.r)
		}
		s.end = c.end
		return true
	case (c.r == '\'' || c.r == '’') && len(s.word) > 0:
		ending := contraction(s.text[c.end:])
		s.resume = c.end + len(ending)
		if ending == "t" { // "won't" is not "won"
			s.word, s.end = append(s.word, 't'), s.resume
		}
	}
	return s.endWord()
}

func (s *scanner) endWord() bool {
	if len(s.word) == 0 {
		return true
	}
	w := lookUp(s.word)
	s.word = s.word[:0]
	return s.yield(Token{Term: w.stem, Start: s.start, End: s.end, Filler: w.filler})
}

// emit yields one or two characters as a term, which shares the text's bytes
// unless folding changed them.
func (s *scanner) emit(start, end int, characters ...rune) bool {
	spelled := make([]byte, 0, 2*utf8.UTFMax)
	for _, r := range characters {
		spelled = utf8.AppendRune(spelled, r)
	}
	term := s.text[start:end]
	if term != string(spelled) {
		term = string(spelled)
	}
	return s.yield(Token{Term: term, Start: start, End: end})
}

// contraction returns the English ending with which the text after an
// apostrophe begins, or "".
func contraction(after string) string {
	for _, ending := range [...]string{"s", "t", "m", "d", "ll", "re", "ve"} {
		if len(after) < len(ending) || !strings.EqualFold(after[:len(ending)], ending) {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(after[len(ending):]); !inWord(next) || isCJK(next) {
			return ending
		}
	}
	return ""
}
