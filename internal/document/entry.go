package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"keel/internal/export/ooxml"
)

// The digits that a cell keeps, and the built-in formats that a date gets if its cell has none.
const (
	exactDigits   = 15
	dateFormat    = 14
	clockFormat   = 21
	instantFormat = 22
)

// An entry is what an edit puts into a cell.
type entry struct {
	// want is how it must read back. Its type is empty if the cell is to be.
	want Cell
	// stored is a number, a date or a boolean as the file holds it.
	stored string
	format int
}

func entryOf(edit CellEdit, dates calendar) (e entry, err error) {
	value, problem := strings.TrimSpace(edit.Value), ""
	switch edit.Type {
	case "text":
		if !FitsCell(edit.Value) {
			problem = fmt.Sprintf("a cell holds at most %d characters", MaxCellText)
		} else if edit.Value != "" {
			e.want = Cell{Type: Text, Value: edit.Value}
		}
	case "number":
		e, problem = numberEntry(value)
	case "boolean":
		is, err := strconv.ParseBool(value)
		if e = (entry{want: Cell{Type: Boolean, Value: "FALSE"}, stored: "0"}); is {
			e.want.Value, e.stored = "TRUE", "1"
		} else if err != nil {
			problem = "give true or false"
		}
	case "date":
		e, problem = dateEntry(value, dates)
	case "formula":
		e.want.Type = Pending
		if e.want.Formula, err = SpellFormula(value); err != nil {
			return entry{}, Mistaken.errorf("%s cannot be set: %v", edit.Cell, err)
		}
	}
	if problem != "" {
		return e, Mistaken.errorf("%s cannot hold %.80q as a %s: %s", edit.Cell, edit.Value, edit.Type, problem)
	}
	return e, nil
}

func numberEntry(value string) (e entry, problem string) {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return e, "write it as 1200.5, with no unit or separator, and 12.5% as 0.125"
	} else if digits := strings.Trim(value, "+-0"); len(digits) > exactDigits && !strings.ContainsAny(value, ".eE") {
		return e, fmt.Sprintf("a spreadsheet keeps only %d digits, so give it as text", exactDigits)
	}
	return entry{want: Cell{Type: Number, Value: decimal(number)}, stored: decimal(number)}, ""
}

func dateEntry(value string, dates calendar) (e entry, problem string) {
	const day = 24 * 60 * 60
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", time.TimeOnly, "15:04"} {
		t, err := time.Parse(layout, strings.Replace(value, "T", " ", 1))
		if err != nil {
			continue
		}
		seconds := t.Unix() - dates.epoch().Unix()
		e.format, e.want = instantFormat, Cell{Type: Date, Value: strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00")}
		switch {
		case layout[0] == '1':
			e.format, e.want.Value, seconds = clockFormat, t.Format(time.TimeOnly), int64(t.Hour()*3600+t.Minute()*60+t.Second())
		case seconds < 0 || !dates.from1904 && seconds < 61*day: // Programs disagree about the days before March 1900.
			return e, "this workbook's dates do not go back so far, so give it as text"
		case seconds%day == 0:
			e.format = dateFormat
		}
		e.stored = decimal(float64(seconds) / day)
		return e, ""
	}
	return e, "write it as 2026-03-01, 2026-03-01 09:30 or 09:30"
}

// suits reports whether an entry would be taken for what it is, in a format.
func (e entry) suits(f format) bool {
	switch {
	case e.want.Type == Number:
		return !f.date && !f.clock && !f.elapsed
	case e.want.Type != Date:
		return true
	case e.format == clockFormat:
		return f.clock && !f.date && !f.elapsed
	}
	return f.date
}

// spell returns the type and the content of a cell that holds it.
func (e entry) spell(c *node) (kind, content string) {
	switch e.want.Type {
	case "":
		return "", ""
	case Pending:
		return "", c.kin("f").with(ooxml.Escape(e.want.Formula[1:]))
	case Text: // It is kept in the cell, so the shared strings stay as they are.
		return "inlineStr", c.kin("is").with(c.kin("t").with(ooxml.Escape(SpellText(e.want.Value)), "xml:space", "preserve"))
	case Boolean:
		kind = "b"
	}
	return kind, c.kin("v").with(e.stored)
}
