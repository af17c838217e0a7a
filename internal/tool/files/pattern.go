package files

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiterals bounds the passes that are made over a file.
const maxLiterals = 32

// A pattern is a regular expression with a shortcut. Looking for plain bytes is
// a hundred times faster, so it runs only on lines that hold one of literals.
type pattern struct {
	regexp   *regexp.Regexp
	literals []literal // With none, run picks the lines.
	run      run
	// folded says that the literals are to be sought in lower-cased text.
	folded bool
}

func compile(expression string) (*pattern, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{regexp: compiled}
	texts := p.required(tree)
	if texts == nil {
		run, err := runOf(tree)
		return &pattern{regexp: compiled, run: run}, err
	}
	// These are the only letters beyond ASCII that fold into it.
	for _, pair := range [][2]string{{"kK", "\u212a"}, {"sS", "\u017f"}} {
		if p.folded && strings.ContainsAny(strings.Join(texts, ""), pair[0]) {
			texts = append(texts, pair[1])
		}
	}
	for _, text := range texts {
		needle := []byte(text)
		if p.folded {
			needle = appendLower(nil, needle)
		}
		p.literals = append(p.literals, newLiteral(needle))
	}
	return p, nil
}

// required returns strings of which every match of re holds one, if it knows any.
func (p *pattern) required(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpLiteral:
		folded := re.Flags&syntax.FoldCase != 0
		p.folded = p.folded || folded
		// U+FFFD matches any invalid byte, and only ASCII is lower-cased.
		for part := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool {
			return r == utf8.RuneError || folded && r > unicode.MaxASCII && unicode.SimpleFold(r) != r
		}) {
			texts = better(texts, []string{part})
		}
	case syntax.OpCapture, syntax.OpPlus:
		return p.required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return p.required(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			texts = better(texts, p.required(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			branch := p.required(sub)
			if texts = append(texts, branch...); branch == nil || len(texts) > maxLiterals {
				return nil
			}
		}
	}
	return texts
}

// better picks the set whose shortest string is longer, and so rarer.
func better(a, b []string) []string {
	shortest := func(texts []string) int {
		if texts == nil {
			return 0
		}
		return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

// A literal is sought by its rarest byte, since that search uses vector
// instructions and every false start interrupts it.
type literal struct {
	text []byte
	rare int
}

func newLiteral(text []byte) literal {
	// Roughly how common bytes are in source code, the commonest last. The lead
	// bytes of Chinese are among them, so that a later byte is chosen.
	const common = "zqjCRIESAT\xe4\xe5\xe6\xe7\xe8\xe9_w21k\"=vy/gb()mh.,xpf0udclosainrt\te "
	l := literal{text: text}
	for i, b := range text {
		if strings.IndexByte(common, b) < strings.IndexByte(common, text[l.rare]) {
			l.rare = i
		}
	}
	return l
}

// index returns where the literal first starts, or else len(haystack).
func (l literal) index(haystack []byte) int {
	for at := 0; at+len(l.text) <= len(haystack); at++ {
		skip := bytes.IndexByte(haystack[at+l.rare:], l.text[l.rare])
		if skip < 0 {
			break
		}
		if at += skip; bytes.HasPrefix(haystack[at:], l.text) {
			return at
		}
	}
	return len(haystack)
}

// appendLower sets the bit that makes an ASCII letter lower case, eight bytes at
// a time. It does so in every byte, which only admits a few more candidates.
func appendLower(dst, text []byte) []byte {
	for ; len(text) >= 8; text = text[8:] {
		dst = binary.LittleEndian.AppendUint64(dst, binary.LittleEndian.Uint64(text)|0x2020202020202020)
	}
	for _, b := range text {
		dst = append(dst, b|0x20)
	}
	return dst
}
