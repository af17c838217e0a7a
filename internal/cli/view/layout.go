package view

import (
	"iter"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"keel/internal/lang"
	"keel/internal/snip"
)

// Text returns any text, cleaned and wrapped.
func (p Page) Text(text string) string { return p.wrap(Clean(text)) }

// Line returns any text as one line that fits.
func (p Page) Line(text string) string { return p.Fit(snip.OneLine(Clean(text))) }

// Fit cuts each line of clean text to the page's width.
func (p Page) Fit(text string) string {
	if p.Width == 0 {
		return text
	}
	lines := strings.Split(untab(text), "\n")
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, p.Width, "…")
	}
	return strings.Join(lines, "\n")
}

func untab(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// wrap breaks clean text, which may be styled, between words.
func (p Page) wrap(text string) string {
	if p.Width == 0 {
		return text
	}
	text = untab(text)
	var broken strings.Builder
	column := 0
	for word := range words(ansi.Strip(text)) {
		if column > 0 && column+ansi.StringWidth(strings.TrimRight(word, " \n")) > p.Width {
			broken.WriteByte('\n')
			column = 0
		}
		end := styledLen(text, len(word))
		broken.WriteString(text[:end])
		text, column = text[end:], column+ansi.StringWidth(word)
		if strings.HasSuffix(word, "\n") {
			column = 0
		}
	}
	return restyle(p.chop(strings.ReplaceAll(broken.String()+text, " \n", "\n")))
}

// words splits a text where Unicode lets a line break, which is also between
// Chinese characters but not before their punctuation. Paths and URLs stay whole.
func words(text string) iter.Seq[string] {
	visibleASCII := func(b byte) bool { return b > ' ' && b < utf8.RuneSelf }
	return func(yield func(string) bool) {
		for start, rest, state := 0, text, -1; rest != ""; {
			_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			end := len(text) - len(rest)
			if rest != "" && visibleASCII(text[end-1]) && visibleASCII(rest[0]) {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// styledLen returns how much of a styled text holds its first n bytes of plain text.
func styledLen(text string, n int) (length int) {
	for ; n > 0 && length < len(text); length++ {
		if text[length] == ansi.ESC {
			length += strings.IndexByte(text[length:], 'm')
		} else {
			n--
		}
	}
	return length
}

// chop breaks lines at the margin, whatever is there.
func (p Page) chop(text string) string { return ansi.Hardwrap(untab(text), p.Width, true) }

// restyle ends the styles at each line break, and begins them again after it.
func restyle(text string) string {
	var out strings.Builder
	w := lipgloss.NewWrapWriter(&out)
	_, _ = w.Write([]byte(text)) // A builder cannot fail.
	_ = w.Close()
	return out.String()
}

// hang puts a mark before the first line of a text, and aligns the others with it.
func hang(mark, text string) string {
	return mark + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", ansi.StringWidth(mark)))
}

func prefix(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) }

// Stack puts the parts that are not empty one below another.
func Stack(parts ...string) string { return joinFilled(parts, "\n") }

// Spaced is [Stack] with a blank line between the parts.
func Spaced(parts ...string) string { return joinFilled(parts, "\n\n") }

func joinFilled(parts []string, between string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, between)
}

// Tail returns the last n lines of a text.
func Tail(text string, n int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(len(lines)-max(n, 0), 0):], "\n")
}

// abridge keeps about n lines of a text, from both its ends.
func (p Page) abridge(text string, n int) string {
	lines := strings.Split(text, "\n")
	if len(lines) <= n+1 {
		return text
	}
	gap := p.Paint(Dim, p.Fit(lang.T("… %d more lines", len(lines)-n)))
	return Stack(strings.Join(lines[:n/2], "\n"), gap, Tail(text, n-n/2))
}
