package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// The limits of a cell, in UTF-16 units.
const (
	MaxCellText = 32767
	maxFormula  = 8192
)

const (
	// newer are the common functions that a file must spell with a prefix, or Excel does not know them. sheetwise ones have two.
	newer = "CEILING.MATH CONCAT DAYS FLOOR.MATH IFNA IFS ISOWEEKNUM MAXIFS MINIFS MODE.SNGL NORM.DIST NORM.INV NUMBERVALUE PERCENTILE.EXC PERCENTILE.INC QUARTILE.EXC QUARTILE.INC " +
		"RANK.AVG RANK.EQ SEQUENCE SORTBY STDEV.P STDEV.S SWITCH TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT UNIQUE VAR.P VAR.S XLOOKUP XMATCH XOR"
	sheetwise = "FILTER SORT"
)

var (
	// texts matches a quoted one, or else captures the name of a sheet, in which a quotation mark opens none.
	texts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|('[^']*')`) })
	// outward matches what makes a formula reach the network, a program or another file.
	outward = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[|\\]|://|\.(xl\w+|csv|ods)['\]]|\b(WEBSERVICE|HYPERLINK|IMAGE|IMPORT[A-Z]+|DDE|RTD|CALL|EXEC|REGISTER(\.ID)?)\s*\(`)
	})
)

// FitsCell reports whether a text is short enough for one.
func FitsCell(text string) bool {
	return len(text) <= MaxCellText || len(utf16.Encode([]rune(text))) <= MaxCellText
}

// SpellText returns a cell's text as a file must hold it, before it is escaped for XML.
func SpellText(text string) string {
	var spelled strings.Builder
	for i, r := range text {
		if r < ' ' && r != '\n' && r != '\t' || r == '_' && escapes().MatchString(text[i:min(i+len("_x0000_"), len(text))]) {
			fmt.Fprintf(&spelled, "_x%04X_", r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

// SpellFormula returns one as a file must hold it, after an =. It refuses one that reaches outside the workbook,
// and the commonest slips, for which Excel would call the whole file damaged.
func SpellFormula(formula string) (string, error) {
	source := strings.TrimSpace(strings.TrimPrefix(formula, "="))
	// Each term becomes a 0, which leaves the operators and the brackets.
	marks := terms().ReplaceAllStringFunc(source, func(term string) string { return "0" + term[len(strings.TrimSuffix(term, "(")):] })
	stray, problem := strings.TrimLeft(marks, "0+-*/^&=<>%,;:(){}#!? \n"), ""
	switch {
	case outward().MatchString(texts().ReplaceAllString(source, "$1")):
		problem = "reaches outside the workbook, which is not allowed"
	case len(source) > maxFormula:
		problem = "is too long"
	case strings.ContainsAny(marks, `"'[]`) || strings.Count(marks, "(") != strings.Count(marks, ")"):
		problem = "has a bracket or a quotation mark that is not closed"
	case stray != "":
		problem = fmt.Sprintf("has %.1q, which is no operator", stray)
	case strings.Contains(source, "[@"):
		problem = "has [@Column], which a file must spell as Table[[#This Row],[Column]]"
	case marks == "" || strings.ContainsAny(marks[:1], "*/^&=<>%,") || strings.ContainsAny(marks[len(marks)-1:], "+-*/^&=<>,:"):
		problem = "is not complete"
	default:
		return "=" + terms().ReplaceAllStringFunc(source, prefixed), nil
	}
	return "", fmt.Errorf("the formula %.80q %s", formula, problem)
}

func prefixed(term string) string {
	switch name, called := strings.CutSuffix(strings.ToUpper(term), "("); {
	case called && slices.Contains(strings.Fields(newer), name):
		return "_xlfn." + name + "("
	case called && slices.Contains(strings.Fields(sheetwise), name):
		return "_xlfn._xlws." + name + "("
	}
	return term
}
