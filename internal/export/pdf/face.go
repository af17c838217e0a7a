package pdf

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// em is the units of an embedded font.
const em = 1000

// A face is one font, and the characters that have been taken from it.
type face struct {
	*font.Face
	font.Description
	characters font.Cmap
	unusable   bool
	glyphs     map[rune]*glyph
	// drawn holds those that are on a page, by their code less one. number tells the face from the others that have any.
	drawn  []*glyph
	number int
}

// A glyph stands for one character, even where a font draws two alike. So the text that is extracted is exact.
type glyph struct {
	face    *face
	char    rune
	advance int
	outline []font.Segment
	code    int
}

func charactersOf(loader *opentype.Loader) font.Cmap {
	raw, _ := loader.RawTable(opentype.MustNewTag("cmap")) // Then it does not parse.
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil
	}
	characters, _, _ := font.ProcessCmap(table, tables.FPNone) // It is nil on failure.
	return characters
}

// glyph returns nil unless the face can draw the character. Colour fonts have pictures, and no outlines.
func (f *face) glyph(char rune) *glyph {
	if g, known := f.glyphs[char]; known || f.Face == nil {
		return g
	}
	id, _ := f.NominalGlyph(char)
	outline, _ := f.GlyphData(id).(font.GlyphOutline)
	if id == 0 || len(outline.Segments) == 0 && !unicode.IsSpace(char) {
		return nil
	}
	f.glyphs[char] = &glyph{face: f, char: char, advance: f.scale(f.HorizontalAdvance(id)), outline: outline.Segments}
	return f.glyphs[char]
}

func (f *face) scale(units float32) int {
	return int(math.Round(float64(units) * em / float64(f.Upem())))
}

func (f *face) bold() bool { return f.Aspect.Weight >= font.WeightSemibold }

// use gives a glyph its code, and its face a number.
func (l *library) use(g *glyph) {
	if g.face.number == 0 {
		l.used = append(l.used, g.face)
		g.face.number = len(l.used)
	}
	if g.code == 0 {
		g.face.drawn = append(g.face.drawn, g)
		g.code = len(g.face.drawn)
	}
}

// name has the six capitals that mark a subset.
func (f *face) name() string {
	sum := crc32.NewIEEE()
	for _, g := range f.drawn {
		fmt.Fprint(sum, f.number, g.char)
	}
	var name []rune
	for n := sum.Sum32(); len(name) < 6; n /= 26 {
		name = append(name, 'A'+rune(n%26))
	}
	name = append(name, '+')
	for _, r := range f.Family {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			name = append(name, r)
		}
	}
	if f.bold() {
		return string(name) + "-Bold"
	}
	return string(name)
}

// embed writes the glyphs that were drawn, and returns the font's object.
func (f *face) embed(out *file) ref {
	var widths strings.Builder
	for _, g := range f.drawn {
		fmt.Fprint(&widths, g.advance, " ")
	}
	name := f.name()
	descriptor := out.add("<</Type/FontDescriptor/FontName/%s/Flags 4/FontBBox[%d %d %d %d]/ItalicAngle 0/Ascent 880/Descent -220/CapHeight 720/StemV 80/FontFile3 %v>>",
		name, bounds[0], bounds[1], bounds[2], bounds[3], out.compressed("/Subtype/CIDFontType0C", f.compact(name)))
	glyphs := out.add("<</Type/Font/Subtype/CIDFontType0/BaseFont/%s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor %v/W[1[%s]]>>", name, descriptor, &widths)
	return out.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>", name, glyphs, out.compressed("", f.toUnicode()))
}

func (f *face) toUnicode() []byte {
	var m bytes.Buffer
	m.WriteString("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for _, g := range f.drawn {
		fmt.Fprintf(&m, "1 beginbfchar\n<%04X> <%s>\nendbfchar\n", g.code, hexUTF16(string(g.char)))
	}
	m.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n")
	return m.Bytes()
}

func hexUTF16(text string) string {
	var hex strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&hex, "%04X", unit)
	}
	return hex.String()
}
