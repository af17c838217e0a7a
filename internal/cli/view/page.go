// Package view turns a transcript into text for a terminal. Whatever a model or
// a tool wrote, the only escape sequences that come out are this package's own.
package view

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"keel/internal/snip"
)

// A Page is a place to show text. The zero value is a file: no styles, no wrapping.
type Page struct {
	// Width is the most columns that a line may take.
	Width          int
	styled, colors bool
}

// For returns the page that a file is. It asks the terminal nothing but its size.
func For(f *os.File) Page {
	const usualWidth = 80
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return Page{}
	}
	if width == 0 {
		width = usualWidth
	}
	return Page{styled: true, colors: os.Getenv("NO_COLOR") == ""}.Resized(width)
}

// Resized returns the page on a terminal of another width. The last column is
// left free, because terminals disagree on where the cursor goes after it.
func (p Page) Resized(columns int) Page {
	p.Width = max(columns-1, 1)
	return p
}

// Styled reports whether the page is a terminal that can do more than print.
func (p Page) Styled() bool { return p.styled }

// inset returns the page that is left beside a margin.
func (p Page) inset(columns int) Page {
	if p.Width > 0 {
		p.Width = max(p.Width-columns, 2)
	}
	return p
}

// A Style is a pair of SGR codes, to begin it and to end it.
type Style struct{ on, off string }

const defaultColor = "39"

// The styles. The colours are the terminal's own, which its theme has already
// fitted to a light or a dark background.
var (
	Bold      = Style{"1", "22"}
	Dim       = Style{"2", "22"}
	italic    = Style{"3", "23"}
	underline = Style{"4", "24"}
	struck    = Style{"9", "29"}
	bad       = Style{"31", defaultColor}
	good      = Style{"32", defaultColor}
	warning   = Style{"33", defaultColor}
	Accent    = Style{"36", defaultColor}
)

// Paint styles text, each line by itself so that any of them can be shown alone.
func (p Page) Paint(s Style, text string) string {
	if !p.styled || !p.colors && s.off == defaultColor || text == "" {
		return text
	}
	on, off := "\x1b["+s.on+"m", "\x1b["+s.off+"m"
	return on + strings.NewReplacer(off, off+on, "\n", off+"\n"+on).Replace(text) + off
}

// escapes matches whole sequences only: one that is never closed must not hide what follows.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(\a|\x1b\\)`)
})

// Clean returns text without what a terminal would obey. Line breaks and tabs stay.
func Clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapes().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, snip.Newlines(text))
}
