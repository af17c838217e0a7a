package document

import (
	"slices"
	"strconv"
	"strings"
)

// longestChain is how many times the formulas are gone through, before all that are left count as affected.
const longestChain = 30

// A dependent is a formula, with the cells that hold its results and those that it reads.
type dependent struct {
	area
	reads []area
	// opaque says that it may read any cell, through a name, a table or an address that it computes.
	opaque bool
}

type area struct {
	sheet int
	Range
}

// touched holds, for each column of each sheet, the stretch of rows within which something has changed.
type touched []map[int]Range

func (t touched) add(a area) {
	for column := a.Left; column <= a.Right; column++ {
		r, found := t[a.sheet][column]
		if !found {
			r = a.Range
		}
		t[a.sheet][column] = Range{Top: min(r.Top, a.Top), Bottom: max(r.Bottom, a.Bottom)}
	}
}

func (t touched) meets(a area) bool {
	for column, r := range t[a.sheet] {
		if a.Left <= column && column <= a.Right && a.Top <= r.Bottom && r.Top <= a.Bottom {
			return true
		}
	}
	return false
}

// affected finds the cells whose results some entries may change. It errs towards too many, since Keel calculates nothing.
func (b *workbook) affected(entries []map[place]entry) (stale []map[place]bool, err error) {
	var left []dependent
	changed := make(touched, len(entries))
	for i := range entries {
		changed[i], stale = map[int]Range{}, append(stale, map[place]bool{})
		for at := range entries[i] {
			changed.add(area{i, Range{at.row, at.column, at.row, at.column}})
		}
		if left, err = b.dependents(left, i, entries[i]); err != nil {
			return nil, err
		}
	}
	for round, before := 0, -1; len(left) != before; round++ {
		before = len(left)
		left = slices.DeleteFunc(left, func(d dependent) bool {
			if !d.opaque && round < longestChain && !slices.ContainsFunc(d.reads, changed.meets) {
				return false
			}
			changed.add(d.area)
			for row := d.Top; row <= d.Bottom; row++ {
				for column := d.Left; column <= d.Right; column++ {
					stale[d.sheet][place{row, column}], stale[d.sheet][place{row: row}] = true, true
				}
			}
			return true
		})
	}
	return stale, nil
}

// dependents appends those of a sheet.
func (b *workbook) dependents(found []dependent, sheet int, entries map[place]entry) ([]dependent, error) {
	rows, err := b.split(b.names[sheet], "sheetData", "row")
	if rows == nil {
		return found, err
	}
	g := grid{b, map[string]placed{}}
	for number, err := range rows.rows() {
		var row *node
		if err == nil && rows.has("f") {
			row, err = rows.parse()
		}
		if err != nil {
			return nil, err
		}
		for column, c := range cellsOf(row) {
			f := c.at("f")
			if f == nil {
				continue
			}
			d := b.dependent(g.formula(f, number, column), area{sheet, Range{number, column, number, column}})
			if kind := f.attr("t"); (kind == "array" || kind == "dataTable") && strings.Contains(f.attr("ref"), ":") {
				d.Range, d.opaque = rangeOf(f.attr("ref")), d.opaque || kind == "dataTable"
				if d.splitBy(entries) {
					return nil, Mistaken.errorf("the cells %s hold the results of one array formula, and cannot be set", d.Range)
				}
			}
			found = append(found, d)
		}
	}
	return found, nil
}

func (d dependent) splitBy(entries map[place]entry) bool {
	for at := range entries {
		if d.holds(at.row, at.column) {
			return true
		}
	}
	return false
}

func (b *workbook) dependent(formula string, at area) dependent {
	d, sheet := dependent{area: at}, at.sheet
	for _, term := range terms().FindAllString(formula, -1) {
		upper := strings.ToUpper(term)
		_, notNumber := strconv.ParseFloat(term, 64)
		switch name, qualifies := sheetIn(term); {
		case qualifies:
			sheet = slices.IndexFunc(b.sheets, func(s Sheet) bool { return strings.EqualFold(s.Name, name) })
			continue
		case sheet >= 0 && referencePattern().MatchString(term):
			d.reads = append(d.reads, area{sheet, rangeOf(term)})
		case strings.HasSuffix(term, "("):
			d.opaque = d.opaque || upper == "INDIRECT(" || upper == "OFFSET(" || strings.Contains(term, ":")
		case term[0] != '"' && notNumber != nil && upper != "TRUE" && upper != "FALSE":
			d.opaque = true
		}
		sheet = at.sheet
	}
	return d
}
