// Package snip tidies text and cuts it down to size, never inside a character.
package snip

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine returns a text's words with a space between each two. Control characters part words too.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Legible is [OneLine] without anything that a person who reviews the text could not
// see, but for the joiners that emoji and some scripts are written with.
func Legible(text string) string {
	blank := func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r)
	}
	return strings.Join(strings.FieldsFunc(text, blank), " ")
}

// Newlines returns a text with its CRLF and CR line endings as LF.
func Newlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Quoted marks every line of what another has said, so that none can pass for one of the text around it.
func Quoted(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }

// FirstWord returns that, and the rest as it was written but for the space around it.
func FirstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// Characters returns a text's first n.
func Characters(text string, n int) string { return fmt.Sprintf("%.*s", max(n, 0), text) }

// Brief returns a text on one line of at most so many characters, of which the last is an ellipsis if there were more.
func Brief(text string, characters int) string {
	if text = OneLine(text); Characters(text, characters) != text {
		return Characters(text, characters-1) + "…"
	}
	return text
}

// Boundary moves an offset back to the start of the character that it is in, or to the end of the text.
func Boundary[T string | []byte](text T, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for back := 1; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

// Head returns a text's first bytes, up to a limit.
func Head(text string, limit int) string { return text[:Boundary(text, limit)] }

// Tail returns a text's last bytes, up to a limit.
func Tail(text string, limit int) string {
	at := max(len(text)-limit, 0)
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return text[at:]
}

// Ends returns a text if it has at most limit bytes, and otherwise its head and tail around a gap.
func Ends(text string, limit int, gap string) string {
	if len(text) <= limit {
		return text
	}
	half := (limit - len(gap)) / 2
	return Head(text, half) + gap + Tail(text, half)
}
