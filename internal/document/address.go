package document

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// The size of a sheet.
const (
	maxRow    = 1 << 20
	maxColumn = 1 << 14
)

// A Range is a rectangle of cells. It counts from 1, and includes its edges.
type Range struct {
	Top    int `json:"top"`
	Left   int `json:"left"`
	Bottom int `json:"bottom"`
	Right  int `json:"right"`
}

func (r Range) String() string { return Address(r.Top, r.Left) + ":" + Address(r.Bottom, r.Right) }

func (r Range) holds(row, column int) bool {
	return r.Top <= row && row <= r.Bottom && r.Left <= column && column <= r.Right
}

// Address names a cell, as B7.
func Address(row, column int) string { return letters(column) + strconv.Itoa(row) }

func letters(column int) string {
	if column < 1 {
		return ""
	}
	return letters((column-1)/26) + string(rune('A'+(column-1)%26))
}

// locate reads an address. Either half is 0 if it is missing or off the sheet.
func locate(address string) (row, column int) {
	address = strings.ToUpper(strings.ReplaceAll(address, "$", ""))
	digits := strings.TrimLeft(address, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range address[:len(address)-len(digits)] {
		column = min(column*26+int(letter-'A')+1, maxColumn+1)
	}
	if row, _ = strconv.Atoi(digits); row < 0 || row > maxRow {
		row = 0
	}
	return row, column % (maxColumn + 1)
}

// rangeOf reads B7, B7:C9, B:C or 7:9.
func rangeOf(text string) (r Range) {
	from, to, spans := strings.Cut(text, ":")
	if r.Top, r.Left = locate(from); !spans {
		to = from
	}
	r.Bottom, r.Right = locate(to)
	if r.Top == 0 {
		r.Top, r.Bottom = 1, maxRow
	} else if r.Left == 0 {
		r.Left, r.Right = 1, maxColumn
	}
	return Range{min(r.Top, r.Bottom), min(r.Left, r.Right), max(r.Top, r.Bottom), max(r.Left, r.Right)}
}

// terms splits a formula into quoted texts, brackets, and names with what follows if they are a function's or a sheet's.
var terms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|(?:'[^']*')+!?|\[(?:[^\[\]]|\[[^\]]*\])*\]|[\pL\pN_.$\\]+(?::[\pL\pN_.$]+)?[(!]?`)
})

// sheetIn returns the one that a term names, if it names one.
func sheetIn(term string) (name string, found bool) {
	name, found = strings.CutSuffix(term, "!")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "'"), "'"), "''", "'"), found
}

// Needs lists what a formula names that its own sheet cannot supply: other sheets, and in brackets the columns of tables or other files.
func Needs(formula string) (names []string) {
	for _, at := range terms().FindAllStringIndex(formula, -1) {
		term, isError := formula[at[0]:at[1]], strings.HasSuffix(formula[:at[0]], "#") || strings.HasSuffix(formula[:at[0]], "#DIV/")
		if name, found := sheetIn(term); found && !isError || term[0] == '[' {
			names = append(names, strings.Split(name, ":")...)
		}
	}
	return names
}

var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)$`)
})

// shift returns a formula as it would be if copied by so many rows and columns. A file holds a filled-down one only once.
func shift(formula string, rows, columns int) string {
	return terms().ReplaceAllStringFunc(formula, func(term string) string {
		if !referencePattern().MatchString(term) {
			return term
		}
		ends := strings.Split(term, ":")
		for i, end := range ends {
			row, column := locate(end)
			across := strings.TrimRight(end, "$0123456789")
			down := end[len(across):]
			if across != "" && across[0] != '$' {
				across = letters(column + columns)
			}
			if down != "" && down[0] != '$' {
				down = strconv.Itoa(row + rows)
			}
			ends[i] = across + down
		}
		return strings.Join(ends, ":")
	})
}
