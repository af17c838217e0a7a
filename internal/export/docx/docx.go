// Package docx writes a Word document. Its looks are named styles and its lists are numbered by Word, so it can be edited on.
package docx

import (
	"cmp"
	_ "embed" // For the styles.
	"fmt"
	"strings"

	"golang.org/x/text/unicode/bidi"

	"keel/internal/export/doc"
	"keel/internal/export/ooxml"
)

const (
	namespace = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	pictures  = "http://schemas.openxmlformats.org/drawingml/2006/picture"
	// The indents of a list and of a quote, in points.
	listIndent, quoteIndent = 21, 14
	tableSize               = 9.5
	maxColumns              = 63
)

//go:embed styles.xml
var styles string

type writer struct {
	*ooxml.Part
	file *ooxml.Package
	// width and height are those of the text on a page, in points.
	width, height float64
	lists         numbering
	bookmarks     map[string]string
}

// twips converts points to Word's unit.
func twips(points float64) int { return int(points*20 + 0.5) }

// Write returns the file.
func Write(d *doc.Document) ([]byte, error) {
	file, body := ooxml.New(d, "word/document.xml", "wordprocessingml.document.main")
	width, height := d.Page()
	w := writer{Part: body, file: file, width: width - 2*doc.Margin, height: height - 2*doc.Margin, bookmarks: map[string]string{}}
	for i, b := range d.Blocks {
		if w.bookmarks[b.Anchor] = fmt.Sprint("_Ref", i); len(b.Table.Aligns) > maxColumns {
			return nil, fmt.Errorf("a table in Word has at most %d columns. Export it as .xlsx", maxColumns)
		}
	}
	w.Printf(`<w:document %s %s %s xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:pic="%s"><w:body>`, namespace, ooxml.Relations, ooxml.Drawing, pictures)
	for i, b := range d.Blocks {
		w.block(i, b)
	}
	footer := w.attach("footer")
	footer.Printf(`<w:ftr %s><w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>%s<w:r><w:t xml:space="preserve"> / </w:t></w:r>%s</w:p></w:ftr>`, namespace, field("PAGE"), field("NUMPAGES"))
	w.Printf(`<w:sectPr><w:footerReference w:type="default" r:id="%s"/><w:pgSz w:w="%d" w:h="%d"%s/>`, w.Refer("footer", footer), twips(width), twips(height), ooxml.If(width > height, ` w:orient="landscape"`))
	w.Printf(`<w:pgMar w:top="%[1]d" w:right="%[1]d" w:bottom="%[1]d" w:left="%[1]d" w:header="640" w:footer="640" w:gutter="0"/></w:sectPr></w:body></w:document>`, twips(doc.Margin))
	w.lists.write(w.attach("numbering"))
	w.attach("settings").Printf(`<w:settings %s><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`, namespace)
	w.attach("fontTable").Printf(`<w:fonts %s><w:font w:name="Consolas"><w:altName w:val="Courier New"/><w:family w:val="modern"/><w:pitch w:val="fixed"/></w:font></w:fonts>`, namespace)
	w.attach("styles").Fill(styles, "language", d.EastAsian(), "headings", headingStyles())
	w.Refer("theme", file.Theme("word"))
	return file.Bytes()
}

// attach adds one of the parts that a document has one of.
func (w *writer) attach(kind string) *ooxml.Part {
	part := w.file.Add("word/"+kind+".xml", "wordprocessingml."+kind)
	w.Refer(kind, part)
	return part
}

func headingStyles() string {
	var all strings.Builder
	for i, halfPoints := range []int{38, 31, 26, 23, 21, 21} {
		fmt.Fprintf(&all, `<w:style w:type="paragraph" w:styleId="Heading%d"><w:name w:val="heading %[1]d"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>`+
			`<w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="%d" w:after="100"/><w:outlineLvl w:val="%d"/></w:pPr><w:rPr><w:b/><w:color w:val="%s"/><w:sz w:val="%d"/></w:rPr></w:style>`,
			i+1, 11*halfPoints, i, doc.Accent, halfPoints)
	}
	return all.String()
}

func field(name string) string {
	return `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>` + name + `</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>` +
		`<w:r><w:t>1</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`
}

func (w *writer) block(id int, b doc.Block) {
	indent := float64(b.Depth*listIndent + b.Quote*quoteIndent)
	layout := ooxml.If(rightToLeft(b.Text.String()) && b.Kind != doc.Code, "<w:bidi/>") + ooxml.If(indent > 0, fmt.Sprintf(`<w:ind w:left="%d"/>`, twips(indent)))
	switch b.Kind {
	case doc.Title, doc.Heading:
		style := cmp.Or(ooxml.If(b.Kind == doc.Title, "Title"), fmt.Sprint("Heading", b.Level))
		w.paragraph(style, layout, fmt.Sprintf(`<w:bookmarkStart w:id="%d" w:name="%s"/>%s<w:bookmarkEnd w:id="%[1]d"/>`, id, w.bookmarks[b.Anchor], w.runs(b.Text, "")))
	case doc.Code:
		w.paragraph("Code", layout, w.runs(doc.Plain(b.Text.String()), ""))
	case doc.Rule:
		w.paragraph("Rule", layout, "")
	case doc.Grid:
		w.table(b.Table, indent)
	case doc.Picture:
		w.picture(id+1, b, w.width-indent, layout)
	case doc.Paragraph:
		text := b.Text
		if b.Item != nil {
			layout = w.lists.place(*b.Item, b.Depth) + layout
			if b.Item.Task && b.Item.Ordered {
				text = append(doc.Plain(b.Item.Box()+" "), text...)
			}
		}
		w.paragraph(cmp.Or(ooxml.If(b.Quote > 0, "Quote"), ooxml.If(b.Depth > 0, "ListParagraph"), "BodyText"), layout, w.runs(text, ""))
	}
}

func (w *writer) paragraph(style, layout, content string) {
	w.Printf(`<w:p><w:pPr><w:pStyle w:val="%s"/>%s</w:pPr>%s</w:p>`, style, layout, content)
}

// rightToLeft reports whether a text's first letter is read so.
func rightToLeft(text string) bool {
	for _, r := range text {
		if properties, _ := bidi.LookupRune(r); properties.Class() == bidi.L {
			return false
		} else if properties.Class() == bidi.R || properties.Class() == bidi.AL {
			return true
		}
	}
	return false
}

// runs returns the markup of a text. size, if there is one, overrides that of the paragraph's style.
func (w *writer) runs(text doc.Text, size string) string {
	var all strings.Builder
	for _, span := range text {
		look := cmp.Or(ooxml.If(span.Link != "", `<w:rStyle w:val="Hyperlink"/>`), ooxml.If(span.Code, `<w:rStyle w:val="InlineCode"/>`)) +
			ooxml.If(strings.ContainsFunc(span.Text, doc.IsHan), `<w:rFonts w:hint="eastAsia"/>`) + // So that its quotation marks are the wide ones.
			ooxml.If(span.Bold, "<w:b/><w:bCs/>") + ooxml.If(span.Italic, "<w:i/><w:iCs/>") + ooxml.If(span.Struck, "<w:strike/>") + size + ooxml.If(rightToLeft(span.Text), "<w:rtl/>")
		const open = `<w:t xml:space="preserve">`
		run := "<w:r><w:rPr>" + look + "</w:rPr>" + open + strings.ReplaceAll(ooxml.Escape(span.Text), "&#xA;", "</w:t><w:br/>"+open) + "</w:t></w:r>"
		switch {
		case span.Link == "":
			all.WriteString(run)
		case span.Link[0] == '#':
			fmt.Fprintf(&all, `<w:hyperlink w:anchor="%s">%s</w:hyperlink>`, w.bookmarks[span.Link], run)
		default:
			fmt.Fprintf(&all, `<w:hyperlink r:id="%s">%s</w:hyperlink>`, w.Link(span.Link), run)
		}
	}
	return all.String()
}

func (w *writer) picture(id int, b doc.Block, room float64, layout string) {
	width, height := b.Image.Fit(room, 0.7*w.height)
	caption := b.Text.String()
	picture := ooxml.Picture("pic", id, caption, w.Refer("image", w.file.Image("word", b.Image)), ooxml.Frame(0, 0, width, height))
	w.paragraph("Figure", ooxml.If(caption != "", "<w:keepNext/>")+layout, fmt.Sprintf(
		`<w:r><w:drawing><wp:inline><wp:extent cx="%d" cy="%d"/><wp:docPr id="%d" name="Picture %[3]d" descr="%s"/><a:graphic><a:graphicData uri="%s">%s</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`,
		ooxml.EMU(width), ooxml.EMU(height), id, ooxml.Escape(caption), pictures, picture))
	if caption != "" {
		w.paragraph("Caption", layout, w.runs(b.Text, ""))
	}
}

func (w *writer) table(t doc.Table, indent float64) {
	const longRow = 600 // Bytes, past which it may break across pages.
	widths, points := t.Fit(w.width-indent, 5, tableSize, doc.Estimate)
	size, sides := ooxml.If(points != tableSize, fmt.Sprintf(`<w:sz w:val="%.0f"/>`, 2*points)), t.Sides()
	w.Printf(`<w:tbl><w:tblPr><w:tblStyle w:val="Table"/><w:tblW w:w="%d" w:type="dxa"/><w:tblInd w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/>`+
		`<w:tblCellMar><w:left w:w="%[3]d" w:type="dxa"/><w:right w:w="%[3]d" w:type="dxa"/></w:tblCellMar>`+
		`<w:tblLook w:val="0420" w:firstRow="1" w:noHBand="0" w:noVBand="1"/></w:tblPr><w:tblGrid>`, twips(w.width-indent), twips(indent), twips(doc.Padding*points))
	for _, width := range widths {
		w.Printf(`<w:gridCol w:w="%d"/>`, twips(width))
	}
	w.Printf(`</w:tblGrid>`)
	for i, row := range t.Rows {
		longest := 0
		for _, cell := range row {
			longest = max(longest, len(cell.String()))
		}
		w.Printf(`<w:tr><w:trPr>%s%s</w:trPr>`, ooxml.If(longest < longRow, "<w:cantSplit/>"), ooxml.If(i == 0, "<w:tblHeader/>"))
		for column, cell := range row {
			// The header's fill is repeated here, since its white text would vanish in a viewer that knows no table styles.
			w.Printf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s</w:tcPr>`, twips(widths[column]), ooxml.If(i == 0, `<w:shd w:val="clear" w:color="auto" w:fill="`+doc.Accent+`"/>`))
			side := [...]string{doc.Center: `<w:jc w:val="center"/>`, doc.Right: `<w:jc w:val="right"/>`}[sides[column]]
			w.paragraph(cmp.Or(ooxml.If(i == 0, "TableHeading"), "TableText"), side, w.runs(cell, size))
			w.Printf(`</w:tc>`)
		}
		w.Printf(`</w:tr>`)
	}
	w.Printf(`</w:tbl>`)
	w.paragraph("TableGap", "", "") // Without one, Word joins two tables.
}
