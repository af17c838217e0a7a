package files

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A run is the shortcut of a pattern with no literal text: every match is at
// least length bytes in a row, all of them allowed. The zero run is found anywhere.
type run struct {
	allowed [256]bool
	length  int
}

func runOf(re *syntax.Regexp) (run, error) {
	re = re.Simplify()
	program, err := syntax.Compile(re)
	if err != nil {
		return run{}, err
	}
	r := run{length: shortestMatch(re)}
	for b := range r.allowed {
		r.allowed[b] = b >= utf8.RuneSelf ||
			b != '\n' && slices.ContainsFunc(program.Inst, func(step syntax.Inst) bool { return step.MatchRune(rune(b)) })
	}
	return r, nil
}

// shortestMatch counts characters, in an expression that has been simplified.
func shortestMatch(re *syntax.Regexp) (length int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			length += shortestMatch(sub)
		}
	case syntax.OpAlternate:
		length = shortestMatch(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			length = min(length, shortestMatch(sub))
		}
	}
	return length
}

// index returns where the first run starts, or else len(haystack). It tries each
// place from its far end, so that one wrong byte skips all those before it.
func (r *run) index(haystack []byte) int {
	for at := 0; at+r.length <= len(haystack); {
		end := at + r.length
		for end > at && r.allowed[haystack[end-1]] {
			end--
		}
		if end == at {
			return at
		}
		at = end
	}
	return len(haystack)
}
