package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keel/internal/document"
	"keel/internal/export/doc"
	"keel/internal/export/ooxml"
)

// A look is the style of a cell.
type look struct {
	font
	format string
	side   doc.Align
	indent int
	// literal keeps it text even when somebody edits it.
	literal, header, ruled bool
}

type font struct {
	bold, italic, struck, code, link bool
	size                             int
	colour                           string
}

func (f font) with(s doc.Style) font {
	f.bold, f.italic, f.struck, f.code = f.bold || s.Bold, f.italic || s.Italic, f.struck || s.Struck, f.code || s.Code
	return f
}

// markup is given the element for the font's name, which differs between a style and a run.
func (f font) markup(name string) string {
	return ooxml.If(f.bold, "<b/>") + ooxml.If(f.italic, "<i/>") + ooxml.If(f.struck, "<strike/>") + ooxml.If(f.link, "<u/>") +
		fmt.Sprintf(`<sz val="%d"/><color rgb="FF%s"/><%s val="%s"/>`, cmp.Or(f.size, 10), cmp.Or(f.colour, doc.Ink), name, cmp.Or(ooxml.If(f.code, "Courier New"), "Arial"))
}

// lookOf gives a cell the style that all of its text has.
func (s Sheet) lookOf(c Cell, row int) look {
	all := func(is func(doc.Span) bool) bool {
		return len(c.text) > 0 && !slices.ContainsFunc(c.text, func(span doc.Span) bool { return !is(span) })
	}
	l := look{format: c.format, ruled: s.table.Rows != nil, font: font{
		bold: all(func(s doc.Span) bool { return s.Bold }), italic: all(func(s doc.Span) bool { return s.Italic }),
		struck: all(func(s doc.Span) bool { return s.Struck }), code: all(func(s doc.Span) bool { return s.Code }),
		link: linkOf(c.text) != "", colour: ooxml.If(linkOf(c.text) != "", doc.Link),
	}}
	l.literal = c.Type == document.Text && strings.IndexAny(c.Value, "=+-@0123456789") == 0
	switch {
	case l.ruled && row == 0:
		l.header, l.bold, l.colour = true, true, doc.Paper
	case l.ruled:
	case s.blocks[row].Level > 0:
		l.size, l.colour = max(18-2*s.blocks[row].Level, 11), doc.Accent
	default:
		l.indent = s.blocks[row].Depth + s.blocks[row].Quote
	}
	return l
}

// A table numbers things in the order in which they are first seen.
type table[T comparable] struct {
	ids map[T]int
	all []T
}

func (t *table[T]) id(item T) int {
	id, known := t.ids[item]
	if !known {
		if t.ids == nil {
			t.ids = map[T]int{}
		}
		id, t.all = len(t.all), append(t.all, item)
		t.ids[item] = id
	}
	return id
}

type styles struct{ table[look] }

func (s *styles) write(part *ooxml.Part) {
	const firstOwnFormat = 164
	var fonts table[font]
	var formats table[string]
	var cells strings.Builder
	bit := map[bool]int{true: 1}
	for _, l := range s.all {
		format := 0
		if l.format != "" {
			format = firstOwnFormat + formats.id(l.format)
		}
		fmt.Fprintf(&cells, `<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0" quotePrefix="%d" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`,
			format, fonts.id(l.font), 2*bit[l.header], bit[l.ruled], bit[l.literal])
		fmt.Fprintf(&cells, `<alignment horizontal="%s" vertical="%s" wrapText="%d" indent="%d"/></xf>`,
			[]string{"general", "left", "center", "right"}[l.side], []string{"bottom", "center"}[bit[l.ruled]], bit[l.side != doc.Unaligned], l.indent+bit[l.ruled && l.side == doc.Left])
	}
	part.Printf(`<styleSheet %s><numFmts count="%d">`, namespace, len(formats.all))
	for i, format := range formats.all {
		part.Printf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+i, ooxml.Escape(format))
	}
	part.Printf(`</numFmts><fonts count="%d">`, len(fonts.all))
	for _, f := range fonts.all {
		part.Printf(`<font>%s</font>`, f.markup("name"))
	}
	part.Printf(`</fonts><fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>`+
		`<fill><patternFill patternType="solid"><fgColor rgb="FF%s"/></patternFill></fill></fills>`, doc.Accent)
	part.Printf(`<borders count="2"><border/><border><left/><right/><top/><bottom style="thin"><color rgb="FF%s"/></bottom><diagonal/></border></borders>`, doc.Border)
	part.Printf(`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="%d">%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`, len(s.all), &cells)
}
