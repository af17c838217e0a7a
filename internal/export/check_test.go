package export

import (
	"testing"

	"keel/internal/document"
	"keel/internal/export/doc"
	"keel/internal/export/xlsx"
)

// guarantee: export-is-read-back
func TestWhatIsReadBackMustBeWhole(t *testing.T) {
	d, err := doc.Parse("Sail at dawn.\n\n| Tons |\n|-|\n| 12 |", "a", nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, whole := range map[string]bool{"Sail at\ndawn. Tons 12 3 / 3": true, "Sail at dawn. Tons 1": false, "at dawn. Sail Tons 12": false, "": false} {
		if err := checkText(d, document.Part{Kind: document.PDF, Pages: []document.Page{{Text: text}}}); (err == nil) != whole {
			t.Errorf("%q: %v", text, err)
		}
	}
	d.Blocks = d.Blocks[1:]
	book, err := xlsx.Plan(d, false)
	if err != nil {
		t.Fatal(err)
	}
	for cell, whole := range map[document.Cell]bool{
		{Column: 1, Type: document.Number, Value: "12"}: true,
		{Column: 1, Type: document.Number, Value: "13"}: false,
		{Column: 1, Type: document.Text, Value: "12"}:   false,
		{Column: 2, Type: document.Number, Value: "12"}: false,
	} {
		rows := []document.Row{{Number: 1, Cells: []document.Cell{{Column: 1, Type: document.Text, Value: "Tons"}}}, {Number: 2, Cells: []document.Cell{cell}}}
		if err := checkCells(book, document.Part{Sheets: []document.Sheet{{Name: "Sheet1", Rows: rows}}}); (err == nil) != whole {
			t.Errorf("%+v: %v", cell, err)
		}
	}
}
