// Package fuzztest holds what the fuzzers of texts have in common. It is never linked into keel.
package fuzztest

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Seed adds inputs to a fuzzer that takes one text.
func Seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

// OnlyText skips an input that JSON could not have brought, or that holds control characters other than tabs and line feeds.
func OnlyText(t *testing.T, texts ...string) {
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Skip()
		}
	}
}

// Squeezed returns a text without its spaces.
func Squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

// Letters returns nothing of a text but those.
func Letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// Within reports whether a text has all the characters of another, in their order.
func Within(text, wanted string) (found bool) {
	for _, r := range wanted {
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return true
}

// Markdown has each kind of block and mark that models write.
func Markdown() []string {
	return []string{
		"# Title\n\nSome **bold**, *italic*, ~~struck~~ and `code`, 你好：**世界**。😀",
		"1. one\n   - [x] two\n   ```go\n   three()\n   ```\n\n> quoted\n> > twice\n\n---",
		"| a | b |\n|-|:-:|\n| 1,200.5 | `x` <br> y |\n| =SUM(A2) | 2026-03-01 |",
		"[a](https://b.c/d_(e)?f=g&h|i) <https://j.k> ![l](https://m.n/o.png) [p][q] [^1]\n\n[q]: https://r.s\n\n[^1]: 原文",
		"<b>tag</b> &amp; <@123> <!here> <at user_id=\"all\"></at> @everyone `<at user_id=\"all\">` 2*3*4 a_b_c \\*",
	}
}
