package pdf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"

	"keel/internal/export/doc"
)

// plainScripts are those that are written one glyph after another, from left to right.
var plainScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Common, unicode.Han, unicode.Greek, unicode.Cyrillic, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Bopomofo, unicode.Armenian, unicode.Georgian, unicode.Ethiopic, unicode.Braille, unicode.Co,
}

// A coverage rewrites a document's text to what the fonts can draw, and keeps what they cannot.
type coverage struct {
	*library
	unshaped, missing, replaced []string
}

// cover leaves no character in a document that would be drawn wrongly or not at all.
func (l *library) cover(d *doc.Document) error {
	c := coverage{library: l}
	for _, text := range d.Texts() {
		for i, span := range text {
			var drawable strings.Builder
			for rest, state := norm.NFC.String(span.Text), -1; rest != ""; {
				var cluster string
				cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
				drawable.WriteString(c.cluster(cluster))
			}
			text[i].Text = drawable.String()
		}
	}
	switch {
	case len(c.unshaped) > 0:
		return fmt.Errorf("the text has characters that must be joined, stacked or written from right to left, which Keel cannot do in a PDF: %s. Export it as .docx", strings.Join(c.unshaped, ", "))
	case len(c.missing) > 0:
		return fmt.Errorf("no font on this machine has these characters: %s. For Chinese, Japanese or Korean, install Noto Sans CJK (on Debian and Ubuntu, the package fonts-noto-cjk); "+
			"for others, DejaVu Sans or Noto (fonts-dejavu-core, fonts-noto-core). Or export it as .docx, which uses the reader's fonts", strings.Join(c.missing, ", "))
	case len(c.replaced) > 0:
		d.Note("No font here can draw some emoji in a PDF, so they are replaced, as in: " + strings.Join(c.replaced, ", ") + ".")
	}
	return nil
}

// keep adds to a short list of examples.
func keep(list *[]string, example string) {
	if len(*list) < 8 && !slices.Contains(*list, example) {
		*list = append(*list, example)
	}
}

func (c *coverage) has(r rune) bool { return r == '\n' || c.glyph(doc.Style{}, r, false) != nil }

// cluster returns what to draw for one character as people count them.
func (c *coverage) cluster(cluster string) string {
	chars := []rune(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) || r == '\u20e3' || r >= '🏻' && r <= '🏿' { // These only modify.
			return -1
		} else if unicode.IsSpace(r) && !c.has(r) {
			return ' '
		}
		return r
	}, cluster))
	if len(chars) > 0 && isEmoji(chars[0]) && (len(chars) > 1 || !c.has(chars[0])) {
		substitute := c.spell(chars)
		keep(&c.replaced, cluster+" → "+substitute)
		return substitute
	}
	for _, r := range chars {
		if !unicode.In(r, plainScripts...) || unicode.IsMark(r) || r >= '\u1100' && r <= '\u11ff' {
			keep(&c.unshaped, fmt.Sprintf("%s (%U)", cluster, r))
		} else if len(c.missing) < 8 && !c.has(r) {
			keep(&c.missing, fmt.Sprintf("%c (%U)", r, r))
		}
	}
	return string(chars)
}

func isEmoji(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2300 && r <= 0x23ff || r >= 0x2600 && r <= 0x27bf || r >= 0x2b00 && r <= 0x2bff
}

// spell returns a plain sign that means the same as an emoji, or else its name.
func (c *coverage) spell(emoji []rune) string {
	for _, sign := range map[rune]string{'✅': "✓√", '✔': "✓√", '❌': "✗×", '❎': "✗×", '⭐': "★", '❗': "!", '❓': "?", '➕': "+", '➖': "−"}[emoji[0]] {
		if c.has(sign) {
			return string(sign)
		}
	}
	var name strings.Builder
	for _, r := range emoji {
		if unicode.Is(unicode.Regional_Indicator, r) {
			name.WriteRune('A' + r - '🇦')
		} else if known := runenames.Name(r); known != "" {
			name.WriteString(" " + strings.ToLower(known))
		} else {
			fmt.Fprintf(&name, " %U", r)
		}
	}
	return "[" + strings.TrimSpace(name.String()) + "]"
}
