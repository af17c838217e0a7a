package pdf

import (
	"encoding/binary"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// The operators of the Compact Font Format: in dictionaries, and then in outlines.
const (
	opBounds       = "\x05"
	opCharset      = "\x0f"
	opOutlines     = "\x11"
	opPrivate      = "\x12"
	opNominal      = "\x15"
	opRegistry     = "\x0c\x1e"
	opCount        = "\x0c\x22"
	opSubfonts     = "\x0c\x24"
	opSubfontOf    = "\x0c\x25"
	opLine         = 5
	opCurve        = 8
	opEnd          = 14
	opMove         = 21
	firstOwnString = 391
)

// bounds holds any glyph of a text font.
var bounds = [4]int{-500, -400, 2000, 1200}

// compact returns a CID-keyed CFF font of the glyphs that were drawn. It is built from
// their outlines, so it is the same work whichever kind of font they came from.
func (f *face) compact(name string) []byte {
	programs := [][]byte{{opEnd}}
	for _, g := range f.drawn {
		programs = append(programs, g.program())
	}
	charset := binary.BigEndian.AppendUint16([]byte{2, 0, 1}, uint16(len(f.drawn)-1))           // One range: each glyph's code is its index.
	subfontOf := binary.BigEndian.AppendUint16([]byte{3, 0, 1, 0, 0, 0}, uint16(len(programs))) // One range: all are in the first.
	outlines, private := index(programs...), entry(opNominal, 0)
	head := func(end int) []byte {
		top := slices.Concat(entry(opRegistry, firstOwnString, firstOwnString+1, 0), entry(opBounds, bounds[:]...), entry(opCount, len(programs)),
			entry(opCharset, end+len(private)), entry(opSubfontOf, end+len(private)+len(charset)),
			entry(opOutlines, end+len(private)+len(charset)+len(subfontOf)), entry(opSubfonts, end+len(private)+len(charset)+len(subfontOf)+len(outlines)))
		return slices.Concat([]byte{1, 0, 4, 4}, index([]byte(name)), index(top), index([]byte("Adobe"), []byte("Identity")), []byte{0, 0})
	}
	end := len(head(0)) // Its numbers all have one size.
	return slices.Concat(head(end), private, charset, subfontOf, outlines, index(entry(opPrivate, len(private), end)))
}

func entry(operator string, operands ...int) (encoded []byte) {
	for _, n := range operands {
		encoded = binary.BigEndian.AppendUint32(append(encoded, 29), uint32(n))
	}
	return append(encoded, operator...)
}

func index(items ...[]byte) []byte {
	encoded, offset := append(binary.BigEndian.AppendUint16(nil, uint16(len(items))), 4, 0, 0, 0, 1), 1
	for _, item := range items {
		offset += len(item)
		encoded = binary.BigEndian.AppendUint32(encoded, uint32(offset))
	}
	return append(encoded, slices.Concat(items...)...)
}

// program returns the glyph as a Type 2 charstring.
func (g *glyph) program() (code []byte) {
	number := func(n int) {
		if n >= -107 && n <= 107 {
			code = append(code, byte(n+139))
		} else {
			code = binary.BigEndian.AppendUint16(append(code, 28), uint16(n))
		}
	}
	var pen font.SegmentPoint
	draw := func(operator byte, points ...font.SegmentPoint) {
		for _, p := range points {
			number(g.face.scale(p.X) - g.face.scale(pen.X))
			number(g.face.scale(p.Y) - g.face.scale(pen.Y))
			pen = p
		}
		code = append(code, operator)
	}
	number(g.advance)
	for _, s := range g.outline {
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			draw(opMove, s.Args[0])
		case opentype.SegmentOpLineTo:
			draw(opLine, s.Args[0])
		case opentype.SegmentOpQuadTo:
			draw(opCurve, twoThirds(pen, s.Args[0]), twoThirds(s.Args[1], s.Args[0]), s.Args[1])
		case opentype.SegmentOpCubeTo:
			draw(opCurve, s.Args[:]...)
		}
	}
	return append(code, opEnd)
}

// twoThirds turns the control point of a quadratic curve into one of the same curve as a cubic.
func twoThirds(end, control font.SegmentPoint) font.SegmentPoint {
	return font.SegmentPoint{X: (end.X + 2*control.X) / 3, Y: (end.Y + 2*control.Y) / 3}
}
