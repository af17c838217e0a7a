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

const (
	namespace = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	// A column's width is counted in digits.
	emsPerColumn                  = 0.54
	narrowest, widest, notesWidth = 10, 60, 80
	// Heights are in points.
	lineHeight, tallest = 15, 409
)

type writer struct {
	file   *ooxml.Package
	styles styles
}

// Write returns the file.
func (b *Book) Write() ([]byte, error) {
	file, main := ooxml.New(b.source, "xl/workbook.xml", "spreadsheetml.sheet.main")
	w := writer{file: file}
	w.styles.id(look{})
	main.Printf(`<workbook %s %s><bookViews><workbookView/></bookViews><sheets>`, namespace, ooxml.Relations)
	var names strings.Builder
	for i, sheet := range b.Sheets {
		part := file.Add(fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), "spreadsheetml.worksheet")
		w.sheet(part, sheet)
		main.Printf(`<sheet name="%s" sheetId="%d" r:id="%s"/>`, ooxml.Escape(sheet.Name), i+1, main.Refer("worksheet", part))
		if quoted := ooxml.Escape(strings.ReplaceAll(sheet.Name, "'", "''")); sheet.table.Rows != nil {
			fmt.Fprintf(&names, `<definedName name="_xlnm.Print_Titles" localSheetId="%d">'%s'!$1:$1</definedName>`, i, quoted)
		}
	}
	calculated := slices.ContainsFunc(b.Sheets, func(s Sheet) bool {
		return slices.ContainsFunc(slices.Concat(s.Rows...), func(c Cell) bool { return c.Type == document.Pending })
	})
	main.Printf(`</sheets>%s%s</workbook>`, ooxml.If(names.Len() > 0, "<definedNames>"+names.String()+"</definedNames>"), ooxml.If(calculated, `<calcPr fullCalcOnLoad="1"/>`))
	part := file.Add("xl/styles.xml", "spreadsheetml.styles")
	main.Refer("styles", part)
	w.styles.write(part)
	return file.Bytes()
}

// widths returns those of the columns.
func (s Sheet) widths() []float64 {
	if s.table.Rows == nil {
		return []float64{notesWidth}
	}
	_, widths := s.table.Needs(doc.Estimate)
	for i, ems := range widths {
		widths[i] = min(max(ems/emsPerColumn+2, narrowest), widest) // With room for the filter's button.
	}
	return widths
}

func (w *writer) sheet(part *ooxml.Part, s Sheet) {
	isTable, widths, total := s.table.Rows != nil, s.widths(), 0.0
	part.Printf(`<worksheet %s %s><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0"%s>%s</sheetView></sheetViews><cols>`, namespace, ooxml.Relations,
		ooxml.If(!isTable, ` showGridLines="0"`), ooxml.If(isTable, `<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>`))
	for i, width := range widths {
		total += width
		part.Printf(`<col min="%d" max="%[1]d" width="%.1f" customWidth="1"/>`, i+1, width)
	}
	part.Printf(`</cols><sheetData>`)
	var links, pictures strings.Builder
	var drawing *ooxml.Part
	sides := s.sides()
	for y, row := range s.Rows {
		height := heightOf(row, widths)
		if !isTable && s.blocks[y].Image != nil {
			if drawing == nil {
				drawing = w.file.Add("xl/drawings/drawing1.xml", "drawing")
			}
			height = min(height+w.picture(&pictures, drawing, s.blocks[y], y), tallest)
		} else if !isTable && s.blocks[y].Level > 0 {
			height = min(1.6*height, tallest)
		}
		part.Printf(`<row r="%d" ht="%.0f" customHeight="1">`, y+1, height)
		for x, cell := range row {
			l := s.lookOf(cell, y)
			l.side = sides[x]
			cell.write(part, document.Address(y+1, x+1), w.styles.id(l), l.font)
			if target := linkOf(cell.text); target != "" {
				fmt.Fprintf(&links, `<hyperlink ref="%s" r:id="%s"/>`, document.Address(y+1, x+1), part.Link(target))
			}
		}
		part.Printf(`</row>`)
	}
	part.Printf(`</sheetData>%s%s`, ooxml.If(isTable, `<autoFilter ref="A1:`+document.Address(len(s.Rows), len(widths))+`"/>`), ooxml.If(links.Len() > 0, "<hyperlinks>"+links.String()+"</hyperlinks>"))
	part.Printf(`<pageSetup paperSize="9" fitToHeight="0"%s/><headerFooter><oddFooter>&amp;C&amp;A  &amp;P / &amp;N</oddFooter></headerFooter>`, ooxml.If(total > 1.2*notesWidth, ` orientation="landscape"`))
	if drawing != nil {
		drawing.Printf(`<xdr:wsDr xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" %s %s>%s</xdr:wsDr>`, ooxml.Drawing, ooxml.Relations, &pictures)
		part.Printf(`<drawing r:id="%s"/>`, part.Refer("drawing", drawing))
	}
	part.Printf(`</worksheet>`)
}

// sides returns the alignment of each column, so that a header stands over its numbers.
func (s Sheet) sides() []doc.Align {
	if s.table.Rows == nil {
		return []doc.Align{doc.Left}
	}
	sides := slices.Clone(s.table.Aligns)
	for x := range sides {
		if sides[x] = cmp.Or(sides[x], doc.Left); s.table.Aligns[x] == doc.Unaligned &&
			slices.ContainsFunc(s.Rows, func(row []Cell) bool { return row[x].Type == document.Number || row[x].Type == document.Pending }) {
			sides[x] = doc.Right
		}
	}
	return sides
}

func heightOf(row []Cell, widths []float64) float64 {
	lines := 1
	for x, cell := range row {
		if cell.Type == document.Text {
			lines = max(lines, len(cell.text.Wrap(widths[x]*emsPerColumn, doc.Estimate)))
		}
	}
	return min(float64(lines*lineHeight+5), tallest)
}

// picture puts one at the top of a row, above its description, and returns its height.
func (w *writer) picture(anchors *strings.Builder, drawing *ooxml.Part, b doc.Block, row int) float64 {
	width, height := b.Image.Fit(5*notesWidth, 300)
	fmt.Fprintf(anchors, `<xdr:oneCellAnchor><xdr:from><xdr:col>0</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>%d</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from><xdr:ext cx="%d" cy="%d"/>%s<xdr:clientData/></xdr:oneCellAnchor>`,
		row, ooxml.EMU(width), ooxml.EMU(height), ooxml.Picture("xdr", row+1, b.Text.String(), drawing.Refer("image", w.file.Image("xl", b.Image)), ooxml.Frame(0, 0, width, height)))
	return height
}

// linkOf returns the address that all of a text leads to. No part of a cell can be a link by itself.
func linkOf(text doc.Text) string {
	if len(text) == 0 || strings.HasPrefix(text[0].Link, "#") || slices.ContainsFunc(text, func(s doc.Span) bool { return s.Link != text[0].Link }) {
		return ""
	}
	return text[0].Link
}

func (c Cell) write(part *ooxml.Part, at string, style int, base font) {
	part.Printf(`<c r="%s" s="%d"`, at, style)
	switch {
	case c.Value == "":
		part.Printf(`/>`)
	case c.Type == document.Pending:
		part.Printf(`><f>%s</f></c>`, ooxml.Escape(c.Value[1:]))
	case c.Type == document.Text:
		part.Printf(` t="inlineStr"><is>%s</is></c>`, c.runs(base))
	default:
		part.Printf(`%s><v>%s</v></c>`, ooxml.If(c.Type == document.Boolean, ` t="b"`), c.stored)
	}
}

// runs returns the markup of a text, which has fonts of its own only if its parts differ.
func (c Cell) runs(base font) string {
	literal := func(text string) string {
		return `<t xml:space="preserve">` + ooxml.Escape(document.SpellText(text)) + `</t>`
	}
	if !slices.ContainsFunc(c.text, func(s doc.Span) bool { return base.with(s.Style) != base }) {
		return literal(c.Value)
	}
	var runs strings.Builder
	for _, span := range c.text {
		runs.WriteString("<r><rPr>" + base.with(span.Style).markup("rFont") + "</rPr>" + literal(span.Text) + "</r>")
	}
	return runs.String()
}
