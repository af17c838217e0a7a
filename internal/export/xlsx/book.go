// Package xlsx writes a workbook with a sheet for each table, whose cells have the types that
// their texts stand for. All else is on one more sheet. No text becomes a formula unless that is asked for.
package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"keel/internal/document"
	"keel/internal/export/doc"
)

// The limit of the format on a name, in UTF-16 units, and ours on sheets.
const (
	maxName   = 31
	maxSheets = 200
)

// A Book is the cells of a document.
type Book struct {
	Sheets []Sheet
	source *doc.Document
}

// A Sheet begins at A1.
type Sheet struct {
	Name string
	Rows [][]Cell
	// table is what it shows. Otherwise it has a row for each of blocks.
	table  doc.Table
	blocks []doc.Block
}

// Plan decides what each cell holds.
func Plan(d *doc.Document, formulas bool) (*Book, error) {
	book, notes, heading := &Book{source: d}, Sheet{}, ""
	for _, b := range d.Blocks {
		if b.Level > 0 {
			heading = b.Text.String()
		}
		if b.Kind != doc.Grid {
			notes.note(b)
			continue
		}
		if len(book.Sheets) == maxSheets {
			return nil, fmt.Errorf("it has over %d tables", maxSheets)
		}
		rows, err := cellsOf(b.Table, formulas)
		if err != nil {
			return nil, err
		}
		book.Sheets = append(book.Sheets, Sheet{Name: book.name(heading), Rows: rows, table: b.Table})
	}
	// A heading that is a sheet's name is not lost.
	if slices.ContainsFunc(notes.blocks, func(b doc.Block) bool { return b.Level == 0 || !book.has(b.Text.String()) }) || len(book.Sheets) == 0 {
		if notes.Name = book.name("Notes"); strings.ContainsFunc(d.Title+heading, doc.IsHan) {
			notes.Name = book.name("说明")
		}
		book.Sheets = append(book.Sheets, notes)
	}
	return book, book.check(formulas)
}

func (b *Book) check(formulas bool) error {
	for _, sheet := range b.Sheets {
		for _, cell := range slices.Concat(sheet.Rows...) {
			switch {
			case !document.FitsCell(cell.Value):
				return fmt.Errorf("a cell holds at most %d characters, and the one that begins %.40q has more", document.MaxCellText, cell.Value)
			case cell.Type == document.Pending:
				if err := b.supplies(cell.Value); err != nil {
					return err
				}
				b.source.Note("Formulas are calculated when the file is opened; their results were not checked.")
			case !formulas && strings.HasPrefix(cell.Value, "="):
				b.source.Note("Cells that begin with = are text. If you wrote them as formulas, export again with formulas true.")
			}
		}
	}
	return nil
}

// supplies refuses a formula that Excel would take for one into another file. A sheet's name may not be all of its heading.
func (b *Book) supplies(formula string) error {
	for _, name := range document.Needs(formula) {
		if !b.has(name) {
			var names []string
			for _, sheet := range b.Sheets {
				names = append(names, sheet.Name)
			}
			return fmt.Errorf("the formula %.80q refers to %q, but the workbook has only the sheets %q, and no named tables", formula, name, names)
		}
	}
	return nil
}

// decimals counts those that a format shows.
func decimals(format string) int {
	_, fraction, _ := strings.Cut(format, ".")
	return len(fraction) - len(strings.TrimLeft(fraction, "0"))
}

func cellsOf(t doc.Table, formulas bool) (rows [][]Cell, err error) {
	for range t.Rows {
		rows = append(rows, make([]Cell, len(t.Aligns)))
	}
	for column, header := range t.Rows[0] {
		// Where 007 must be text, 123 beside it is a code too.
		codes := labels().MatchString(header.String()) || slices.ContainsFunc(t.Rows[1:], func(row []doc.Text) bool {
			text := row[column].String()
			return len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789") == ""
		})
		format := ""
		for i, row := range t.Rows {
			cell := typed(row[column])
			switch {
			case i == 0 || codes && cell.Type == document.Number:
				cell = textCell(row[column])
			case formulas && len(cell.Value) > 1 && cell.Value[0] == '=' && !row[column][0].Code:
				if cell, err = formula(row[column]); err != nil {
					return nil, err
				}
				if upper := strings.ToUpper(cell.Value); strings.HasPrefix(upper, "=SUM(") || strings.HasPrefix(upper, "=AVERAGE(") && strings.Contains(format, ".") {
					cell.format = format
				}
			case cell.Type == document.Number && decimals(cell.format) >= decimals(format): // So that a total is not shown rounded.
				format = cell.format
			}
			rows[i][column] = cell
		}
	}
	return rows, nil
}

// note adds the rows of a block that is no table.
func (s *Sheet) note(b doc.Block) {
	if b.Kind == doc.Rule {
		return
	}
	text := b.Text
	if item := b.Item; item != nil {
		marker := doc.Bullet(b.Depth)
		if item.Ordered {
			marker = fmt.Sprint(item.Number, ".")
		}
		if item.Task {
			marker = strings.TrimPrefix(marker+" ", doc.Bullet(b.Depth)+" ") + item.Box()
		}
		text = append(doc.Plain(marker+" "), text...)
	}
	if b.Level > 0 {
		text = text.Bold()
	}
	text = textCell(text).text
	// A row can be only so high.
	for lines := range slices.Chunk(text.Wrap(notesWidth*emsPerColumn, doc.Estimate), 20) {
		s.Rows, s.blocks = append(s.Rows, []Cell{textCell(slices.Concat(lines...))}), append(s.blocks, b)
		b.Image = nil
	}
}

func (b *Book) has(name string) bool {
	return slices.ContainsFunc(b.Sheets, func(s Sheet) bool { return strings.EqualFold(s.Name, name) })
}

// name returns one that a new sheet may have.
func (b *Book) name(heading string) string {
	words := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune("[]:*?/\\ \n", r) })
	base := cmp.Or(strings.Trim(strings.Join(words, " "), "' "), fmt.Sprint("Sheet", len(b.Sheets)+1))
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		short := []rune(base)
		for short = short[:min(len(short), maxName)]; len(utf16.Encode(short))+len(suffix) > maxName; {
			short = short[:len(short)-1]
		}
		if name := strings.TrimRight(string(short), "' ") + suffix; !b.has(name) && !strings.EqualFold(name, "History") { // Excel keeps that one.
			return name
		}
	}
}
