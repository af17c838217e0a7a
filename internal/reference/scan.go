package reference

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"keel/internal/markdown"
)

// longestName bounds the work that one @ can cause.
const longestName = 512

// A mention is an @ that may be a reference. Where its name ends, only the disk can tell.
type mention struct {
	// rest is all the text after the @, or after its opening quote.
	rest string
	// ends are the lengths that the name may have, longest first.
	ends   []int
	quoted bool
}

// mentions yields those of a text, but for any in code, in a quotation, in an address or of a card.
func mentions(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		said := markdown.Said(text)
		for at := range len(said) {
			if said[at] != '@' || at > 0 && (inWord(said[at-1]) || strings.IndexByte(`.@-/\`, said[at-1]) >= 0) {
				continue
			}
			if m := mentionIn(said[at+1:]); len(m.ends) > 0 && !yield(m) {
				return
			}
		}
	}
}

func mentionIn(rest string) mention {
	for open, closing := range map[string]string{`"`: `"`, "“": "”"} { // Phones curl quotes.
		if inside, ok := strings.CutPrefix(rest, open); ok {
			if end := strings.IndexAny(inside[:min(len(inside), longestName)], closing+"\n"); end > 0 && inside[end] != '\n' {
				return mention{inside, []int{end}, true}
			}
			return mention{}
		}
	}
	m := mention{rest: rest}
	for i, r := range rest[:min(len(rest), longestName+1)] + " " {
		if i > longestName || i == 0 && r == '#' {
			break
		}
		// A name of dots alone is an ellipsis, or the end of a sentence.
		if strings.Trim(rest[:i], ".") != "" && rest[:i] != "/" && mayEnd(rest[i:]) {
			m.ends = append(m.ends, i)
		}
		if unicode.IsSpace(r) {
			break
		}
	}
	slices.Reverse(m.ends)
	return m
}

// mayEnd reports whether a name may end before a text: at a space, at punctuation
// that is no part of a longer name, or at a script that is written without spaces.
func mayEnd(after string) bool {
	r, _ := utf8.DecodeRuneInString(after)
	switch {
	case after == "" || unicode.IsSpace(r) || strings.HasPrefix(after, "#L"):
		return true
	case r == '.':
		return mayEnd(strings.TrimLeft(after, "."))
	case r < utf8.RuneSelf:
		return strings.ContainsRune(",;:!?)]}>\"'`*", r)
	}
	return unicode.In(r, unicode.P, unicode.S, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func inWord(b byte) bool {
	return b == '_' || b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}

// lines are those of a file from first to last, counted from 1. The zero value is all.
type lines struct{ first, last int }

// linesAfter reads the ":10" or ":10-20" that follows a name, or the "#L10-L20" of a code host's link.
func (m mention) linesAfter(end int) lines {
	text, ok := strings.CutPrefix(strings.TrimLeft(m.rest[end:], `"”`), ":")
	if !ok {
		text, ok = strings.CutPrefix(text, "#L")
	}
	first, text := number(text)
	if !ok || first == 0 {
		return lines{}
	}
	if text, ok = strings.CutPrefix(text, "-"); ok {
		if last, _ := number(strings.TrimPrefix(text, "L")); last > 0 {
			return lines{min(first, last), max(first, last)}
		}
	}
	return lines{first, first}
}

func number(text string) (n int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	n, _ = strconv.Atoi(text[:len(text)-len(rest)]) // None is 0, and too many digits the largest.
	return n, rest
}
