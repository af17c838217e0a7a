package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"keel/internal/document"
	"keel/internal/export/doc"
	"keel/internal/export/xlsx"
)

// letters returns a text without what layout may change: its spaces, and the form of a ligature.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
}

// checkText requires every character, in order. Numbers and repeated headers may come between.
// A row that runs over pages or slides is read in another order, so there a table's characters are only counted.
func checkText(d *doc.Document, read document.Part) error {
	rest, spare := letters(read.Text()), map[rune]int{}
	for _, r := range rest {
		spare[r]++
	}
	for kind, text := range d.Texts() {
		for _, r := range letters(text.String()) {
			found := true
			if kind != doc.Grid || read.Kind == document.DOCX {
				_, rest, found = strings.Cut(rest, string(r))
			}
			if spare[r]--; !found || spare[r] < 0 {
				return fmt.Errorf("it lacks the %q of %.60q", r, text)
			}
		}
	}
	return nil
}

// checkCells requires the same sheets, and in each just the same cells with the same types.
func checkCells(book *xlsx.Book, read document.Part) error {
	if !slices.EqualFunc(book.Sheets, read.Sheets, func(a xlsx.Sheet, b document.Sheet) bool { return a.Name == b.Name }) {
		return fmt.Errorf("it has other sheets: %s", contents(read))
	}
	for i, sheet := range book.Sheets {
		found := map[[2]int]document.Cell{}
		for _, row := range read.Sheets[i].Rows {
			for _, cell := range row.Cells {
				found[[2]int{row.Number, cell.Column}] = cell
			}
		}
		for y, row := range sheet.Rows {
			for x, want := range row {
				if got := found[[2]int{y + 1, x + 1}]; !same(want, got) {
					return fmt.Errorf("row %d, column %d of %q holds the %s %.60q, and not the %s %.60q", y+1, x+1, sheet.Name, got.Type, got.Value, want.Type, want.Value)
				}
			}
		}
	}
	return nil
}

func same(want xlsx.Cell, got document.Cell) bool {
	if want.Type == document.Number && got.Type == document.Number {
		a, _ := strconv.ParseFloat(want.Value, 64) // It was made from one.
		b, err := strconv.ParseFloat(got.Value, 64)
		return err == nil && a == b
	}
	return want.Value == cmp.Or(got.Formula, got.Value) && (want.Value == "" || want.Type == got.Type)
}
