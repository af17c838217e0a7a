package markup

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"keel/internal/snip"
)

// Units counts a text in UTF-16, as most platforms do for their limits.
func Units(text string) int { return len(utf16.Encode([]rune(text))) }

// Split cuts a text into parts that fit, none of them blank. It prefers the end
// of a paragraph, then of a line, a sentence and a word. Unless the text is plain,
// a block of code or a table that is cut is whole again in each part. A character
// that does not fit alone is a part all the same.
func Split(text string, plain bool, fits func(part string) bool) (parts []string) {
	s := splitter{text: text, fits: fits}
	if !plain {
		s.text, s.blocks = findBlocks(text)
	}
	for start := 0; start < len(s.text); {
		from := s
		end := from.cut(start)
		if end == start { // What reopens the block leaves no room.
			from.blocks = nil
			_, size := utf8.DecodeRuneInString(s.text[start:])
			end = max(from.cut(start), start+size)
		}
		if strings.TrimSpace(s.text[start:end]) != "" {
			parts = append(parts, from.part(start, end))
		}
		start = end
	}
	return parts
}

type splitter struct {
	text   string
	blocks []block
	fits   func(string) bool
}

// A block is code or a table. Its body lies between head and foot, which a part that cuts it repeats.
type block struct {
	start, body, bodyEnd, end int
	head, foot                string
}

// within returns the block that a cut would fall in, or else an empty one.
func (s splitter) within(at int) block {
	i := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].end > at })
	if i < len(s.blocks) && s.blocks[i].start < at {
		return s.blocks[i]
	}
	return block{}
}

func (s splitter) part(start, end int) string {
	head, words, foot := s.within(start).head, s.text[start:end], s.within(end).foot
	if head == "" {
		words = strings.TrimLeft(words, "\r\n")
	}
	if foot == "" {
		return head + strings.TrimRight(words, " \t\r\n")
	}
	return head + strings.TrimSuffix(words, "\n") + "\n" + foot
}

// snap moves a cut out of a character, and out of a block's head or foot.
func (s splitter) snap(at int) int {
	if at >= len(s.text) {
		return len(s.text)
	}
	at = snip.Boundary(s.text, at)
	switch b := s.within(at); {
	case b.head == "":
		return at
	case at <= b.body:
		return b.start
	case at >= b.bodyEnd-1:
		return b.end
	}
	return at
}

// cut returns where the part from start should end, which is start if nothing fits.
func (s splitter) cut(start int) int {
	fits := func(end int) bool { return end <= start || s.fits(s.part(start, end)) }
	// Doubling, and then halving, never measures much more than a part.
	low, high := 0, 1024
	for ; fits(s.snap(start + high)); low, high = high, 2*high {
		if start+high >= len(s.text) {
			return len(s.text)
		}
	}
	for high-low > 1+low/64 {
		if middle := (low + high) / 2; fits(s.snap(start + middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	if low == 0 {
		return start
	}
	most := max(start, s.snap(start+low))
	least := start + (most-start)/3
	for _, ends := range [][]string{{"\n\n"}, {"\n"}, {". ", "! ", "? ", "。", "！", "？", "；"}, {" ", "，", "、"}} {
		best := start
		for _, end := range ends {
			if i := strings.LastIndex(s.text[least:most], end); i >= 0 {
				best = max(best, s.snap(least+i+len(end)))
			}
		}
		if best > start && fits(best) {
			return best
		}
	}
	if whole := s.snap(least + lastCharacter(s.text[least:most], s.text[most:])); whole > least && fits(whole) {
		return whole
	}
	return most
}

// lastCharacter returns the last place in a text that parts no accent, joined emoji or escape from its character.
func lastCharacter(text, following string) int {
	const joiner = '\u200d'
	next, _ := utf8.DecodeRuneInString(following)
	for text != "" {
		last, size := utf8.DecodeLastRuneInString(text)
		if last != joiner && last != '\\' && next != joiner && !unicode.In(next, unicode.M, unicode.Sk) {
			break
		}
		text, next = text[:len(text)-size], last
	}
	return len(text)
}

// findBlocks also moves deeply indented code to the margin: without the list that held it, its fence would be none.
func findBlocks(text string) (_ string, blocks []block) {
	var out strings.Builder
	for text != "" {
		line := firstLine(text)
		rest := text[len(line):]
		b := block{start: out.Len()}
		var body, closing string
		if f, opens := fenceOf(line); opens {
			code, whole := f.extent(rest)
			body, closing, rest = rest[:code], rest[code:whole], rest[whole:]
			if f.indent >= 4 && strings.TrimSpace(line[:f.indent]) == "" {
				line, body, closing, f.indent = line[f.indent:], dedent(body, f.indent), dedent(closing, f.indent), 0
			}
			b.foot = strings.Repeat(" ", f.indent) + f.marks
			b.head = b.foot + f.info + "\n"
		} else if rule := firstLine(rest); strings.Contains(line, "|") && strings.Contains(rule, "|") && strings.Contains(rule, "-") && strings.Trim(rule, "|-: \t\r\n") == "" {
			line, rest = line+rule, rest[len(rule):]
			rows := rest
			for strings.Contains(firstLine(rest), "|") {
				rest = rest[len(firstLine(rest)):]
			}
			b.head, body = line, rows[:len(rows)-len(rest)]
		}
		out.WriteString(line + body + closing)
		if b.head != "" {
			b.body, b.bodyEnd, b.end = b.start+len(line), out.Len()-len(closing), out.Len()
			blocks = append(blocks, b)
		}
		text = rest
	}
	return out.String(), blocks
}

func dedent(text string, indent int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(indent, len(line)-len(strings.TrimLeft(line, " \t"))):])
	}
	return out.String()
}
