package doc

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// A Measure returns the width of a character, in ems.
type Measure func(Style, rune) float64

// Estimate is the measure for formats whose reader picks the font. It errs on the wide side of Arial.
func Estimate(style Style, r rune) float64 {
	switch {
	case r == '年' || r == '月' || r == '日': // They stand between digits, and get some space on each side.
		return 1.5
	case r > unicode.MaxLatin1 && uniseg.StringWidth(string(r)) > 1:
		return 1.08
	case style.Code:
		return 0.61
	case strings.ContainsRune(" .,:;'!|ijl", r):
		return 0.3
	case strings.ContainsRune("mwMW%@—", r):
		return 0.9
	case unicode.IsUpper(r):
		return 0.72
	case style.Bold || !unicode.IsLower(r):
		return 0.62
	}
	return 0.54
}

// Slice returns the text between two offsets of its string.
func (t Text) Slice(from, to int) (part Text) {
	for _, span := range t {
		if start, end := max(from, 0), min(to, len(span.Text)); start < end {
			part = append(part, Span{span.Style, span.Text[start:end]})
		}
		if from, to = from-len(span.Text), to-len(span.Text); to <= 0 {
			break
		}
	}
	return part
}

// Width returns that of the text on one line, in ems.
func (t Text) Width(measure Measure) (width float64) {
	for _, span := range t {
		for _, r := range span.Text {
			width += measure(span.Style, r)
		}
	}
	return width
}

// Trimmed returns a line without the space that ends it.
func (t Text) Trimmed() Text { return t.Slice(0, len(strings.TrimRight(t.String(), " \n"))) }

// cut returns the first n bytes, and the rest. It uses up t.
func (t Text) cut(n int) (head, tail Text) {
	head = t.Slice(0, n)
	for len(t) > 0 && n >= len(t[0].Text) {
		n, t = n-len(t[0].Text), t[1:]
	}
	if len(t) > 0 {
		t[0].Text = t[0].Text[n:]
	}
	return head, t
}

// words yields the stretches between the places where Unicode lets a line end. So no line begins with 。 or ends with 「.
func (t Text) words(yield func(word Text, ends bool) bool) {
	rest := append(Text{}, t...)
	for text, state := t.String(), -1; text != ""; {
		var segment string
		var word Text
		segment, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		if word, rest = rest.cut(len(segment)); !yield(word, strings.HasSuffix(segment, "\n")) {
			return
		}
	}
}

// Wrap returns at least one line, each within a width in ems. Together they are the whole text, with its spaces.
func (t Text) Wrap(width float64, measure Measure) (lines []Text) {
	const slack = 1e-6 // A column is as wide as its longest word, but for rounding.
	var line Text
	var used float64
	put := func(part Text) {
		for _, span := range part {
			if last := len(line) - 1; last >= 0 && line[last].Style == span.Style {
				line[last].Text += span.Text
			} else {
				line = append(line, span)
			}
		}
		used += part.Width(measure)
	}
	end := func() { lines, line, used = append(lines, line), nil, 0 }
	for word, ends := range t.words {
		parts := []Text{word}
		if word.Trimmed().Width(measure) > width+slack {
			parts = word.characters()
		}
		for _, part := range parts {
			if len(line) > 0 && used+part.Trimmed().Width(measure) > width+slack {
				end()
			}
			put(part)
		}
		if ends {
			end()
		}
	}
	if len(line) > 0 || len(lines) == 0 {
		end()
	}
	return lines
}

func (t Text) characters() (all []Text) {
	for _, span := range t {
		for clusters := uniseg.NewGraphemes(span.Text); clusters.Next(); {
			all = append(all, Text{{span.Style, clusters.Str()}})
		}
	}
	return all
}
