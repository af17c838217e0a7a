// Package sample makes documents for tests and the benchmark. It shares no code with the reader, and is never linked into keel.
package sample

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Scan draws a page that is one picture: black on the left, and white on the right.
const Scan = "595 0 0 842 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00FF> EI"

// Lines draws a page of text.
func Lines(lines ...string) string {
	return "BT /F 10 Tf 14 TL 50 800 Td (" + strings.Join(lines, ") ' (") + ") ' ET"
}

// PDF has a page for each drawing, and some more entries in its trailer.
func PDF(trailer string, drawings ...string) []byte {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}, ""
	for _, drawing := range drawings {
		kids += fmt.Sprint(len(objects)+1, " 0 R ")
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(drawing), drawing))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(drawings), kids)
	file, offsets := []byte("%PDF-1.4\n"), []byte("0000000000 65535 f \n")
	for i, object := range objects {
		offsets = fmt.Appendf(offsets, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n", len(objects)+1, offsets, trailer, len(file))
}

// Book is a PDF of full pages, each line of which names its page.
func Book(pages int) []byte {
	drawings := make([]string, pages)
	for i := range drawings {
		drawings[i] = Lines(slices.Repeat([]string{fmt.Sprintf("This line is on page %d, and says a little about the price of tea in the harbour.", i+1)}, 40)...)
	}
	return PDF("", drawings...)
}

// Zip packs names and their contents.
func Zip(pairs ...string) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		part, _ := w.Create(pair[0]) // A buffer does not fail.
		_, _ = io.WriteString(part, pair[1])
	}
	_ = w.Close()
	return packed.Bytes()
}

// Relations leads to parts, each given as its type and its name. The type is its id too.
func Relations(pairs ...string) string {
	text := []byte("<Relationships>")
	for pair := range slices.Chunk(pairs, 2) {
		text = fmt.Appendf(text, `<Relationship Id="%s" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%[1]s" Target="%s"/>`, pair[0], pair[1])
	}
	return string(text) + "</Relationships>"
}

// Word is a DOCX with a body, and with more parts, each given as its type and its content.
func Word(body string, more ...string) []byte {
	parts := []string{"_rels/.rels", Relations("officeDocument", "word/document.xml"), "word/document.xml", `<w:document xmlns:w="w"><w:body>` + body + "</w:body></w:document>"}
	var related []string
	for pair := range slices.Chunk(more, 2) {
		parts, related = append(parts, "word/"+pair[0]+".xml", pair[1]), append(related, pair[0], pair[0]+".xml")
	}
	return Zip(append(parts, "word/_rels/document.xml.rels", Relations(related...))...)
}

// Workbook is an XLSX with one sheet, named Data, and the shared strings. Style 1 is a date's.
func Workbook(sheet, texts string) []byte {
	return Zip("_rels/.rels", Relations("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", Relations("worksheet", "sheet.xml", "sharedStrings", "texts.xml", "styles", "styles.xml"),
		"xl/styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sheet.xml", sheet, "xl/texts.xml", "<sst>"+texts+"</sst>")
}

// Ledger is a workbook whose rows each have a text of their own, a date, three numbers and a formula that was filled down.
func Ledger(rows int) []byte {
	var sheet, texts strings.Builder
	formula := fmt.Sprintf(`<f t="shared" ref="F1:F%d" si="0">C1*D1</f>`, rows)
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(&texts, "<si><t>Order %d</t></si>", n)
		fmt.Fprintf(&sheet, `<row r="%d"><c r="A%[1]d" t="s"><v>%d</v></c><c r="B%[1]d" s="1"><v>%[3]d</v></c><c r="C%[1]d"><v>%[4]d</v></c>`+
			`<c r="D%[1]d"><v>2.5</v></c><c r="E%[1]d"><v>%[5]d</v></c><c r="F%[1]d">%[6]s<v>%[7]v</v></c></row>`, n, n-1, 46000+n%365, n%97, n*7919%100003, formula, float64(n%97)*2.5)
		formula = `<f t="shared" si="0"/>`
	}
	return Workbook("<worksheet><sheetData>"+sheet.String()+"</sheetData></worksheet>", texts.String())
}
