package document

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"keel/internal/document/sample"
	"keel/internal/fuzztest"
)

// opened does without the child, which would hide a panic.
func opened(data []byte) (*archive, error) {
	return openArchive(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func readIn(data []byte, query Query) (Part, error) {
	a, err := opened(data)
	if query.Budget = MaxText; err != nil {
		return Part{}, err
	}
	return a.read(query)
}

func deck(shapes string) []byte {
	return sample.Zip("_rels/.rels", sample.Relations("officeDocument", "p.xml"), "_rels/p.xml.rels", sample.Relations("slide", "s.xml"),
		"p.xml", `<presentation xmlns:r="r"><sldIdLst><sldId r:id="slide"/></sldIdLst></presentation>`, "s.xml", "<sld><cSld><spTree>"+shapes+"</spTree></cSld></sld>")
}

func FuzzAFileThatCanBeReadCanBeEditedOrSaysWhyNot(f *testing.F) {
	f.Add(uint8(0), `<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:rPr><w:b/></w:rPr><w:t>an o</w:t><w:tab/></w:r><w:ins><w:r><w:t>old</w:t></w:r></w:ins></w:p>`+
		`<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/><w:vMerge/></w:tcPr><w:p><w:r><w:fldChar w:fldCharType="begin"/><w:instrText>HYPERLINK "a"</w:instrText><w:footnoteReference w:id="1"/></w:r></w:p></w:tc></w:tr></w:tbl>`,
		`<numbering><abstractNum abstractNumId="0"><lvl ilvl="1"><start val="3"/><numFmt val="lowerRoman"/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`)
	f.Add(uint8(1), `<cols><col min="1" max="2" hidden="1"/></cols><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c s="1"><v>46000.5</v></c></row>`+
		`<row><c r="B2"><f t="shared" ref="B2:B3" si="0">A1*$C$1</f><v>2</v></c></row><row><c r="B3"><f t="shared" si="0"/></c></row></sheetData><mergeCells><mergeCell ref="C1:D2"/></mergeCells>`, `<si><t>a_x000D_</t></si>`)
	f.Add(uint8(2), `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><pPr lvl="1"><buAutoNum type="arabicPeriod" startAt="2"/></pPr><r><t>old</t></r><br/></p></txBody></sp>`+
		`<graphicFrame><graphic><graphicData><tbl><tr><tc gridSpan="2"><txBody><p><r><t>a</t></r></p></txBody></tc></tr></tbl></graphicData></graphic></graphicFrame>`, "")
	f.Fuzz(func(t *testing.T, kind uint8, main, beside string) {
		data, edits := deck(main), Edits{Paragraphs: []ParagraphEdit{{Action: "replace", Find: "old", Text: "新<&>", All: true}}}
		switch kind % 3 {
		case 0:
			data = sample.Word(main, "numbering", beside)
		case 1:
			data, edits = sample.Workbook("<worksheet>"+main+"</worksheet>", beside), Edits{Cells: []CellEdit{{Cell: "A2", Type: "text", Value: "新<&>"}}}
		}
		part, err := readIn(data, Query{})
		if err != nil {
			return
		}
		if size := len(part.Markdown()); size > 2*MaxText+100*len(main+beside) {
			t.Errorf("it comes to %d bytes", size)
		}
		a, _ := opened(data) // It has just been read.
		if edited, err := a.edit(edits); err == nil {
			if after, err := readIn(edited.Data, Query{}); err != nil || !strings.Contains(after.Text(), "新<&>") {
				t.Errorf("after the edit it is %q, %v", after.Text(), err)
			}
		}
	})
}

func FuzzAFormatKeepsTheNumber(f *testing.F) {
	for _, code := range []string{`[$€-407] #,##0.00;[Red]-0`, `0.0%`, `yyyy"年"m"月" h:mm AM/PM`, `[h]:mm`, `00000`, `0.0,,"M"`} {
		f.Add(code, 46000.25)
	}
	f.Fuzz(func(t *testing.T, code string, number float64) {
		if cell := formatOf(code).cell(number, calendar{}); cell.Value == "" || cell.Type == Number && cell.Value != decimal(number) {
			t.Errorf("it is %+v", cell)
		}
	})
}

func FuzzAFormulaThatIsMovedAndMovedBackIsTheSame(f *testing.F) {
	fuzztest.Seed(f, `SUM(A1:$B$2,C:D,3:4)&"A1"&'It''s A1'!E5+T[A1]+LOG10(F6)`)
	f.Fuzz(func(t *testing.T, formula string) {
		// Moving by nothing gives each reference its usual spelling.
		if formula = shift(formula, 0, 0); strings.Contains(formula, "XF") || regexp.MustCompile(`\d{7}`).MatchString(formula) {
			t.Skip("it may leave the sheet")
		}
		if back := shift(shift(formula, 2, 1), -2, -1); back != formula {
			t.Errorf("%q became %q", formula, back)
		}
	})
}
