package channeltest

import (
	"testing"

	"keel/internal/channel/markup"
	"keel/internal/fuzztest"
)

// FuzzRender holds a platform's way of writing Markdown to the letters of the plain text, and to the platform's own rules.
func FuzzRender(f *testing.F, render func(markdown string) string, isSafe func(rendered string) bool) {
	fuzztest.Seed(f, fuzztest.Markdown()...)
	f.Fuzz(func(t *testing.T, markdown string) {
		fuzztest.OnlyText(t, markdown)
		rendered, left := render(markdown), map[rune]bool{}
		for _, r := range rendered {
			left[r] = true
		}
		for _, r := range fuzztest.Letters(markup.Render(markdown, markup.Dialect{})) {
			if !left[r] {
				t.Fatalf("%q is missing from %q", r, rendered)
			}
		}
		if !isSafe(rendered) {
			t.Fatalf("it is written as %q", rendered)
		}
	})
}
