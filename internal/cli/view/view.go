// Package view turns a transcript into text for a terminal. Whatever a model or
// a tool wrote, the only escape sequences that come out are this package's own.
package view

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Clean returns text without what a terminal would obey. Line breaks and tabs stay.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\ufffd")))
}
