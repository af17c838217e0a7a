package reference

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"keel/internal/fuzztest"
	"keel/internal/markdown"
)

func FuzzAMentionIsAWholePieceOfWhatWasSaid(f *testing.F) {
	fuzztest.Seed(f, "See @a/b.go:10-2, @\"c d.txt\"#L3-L4 and 看@文件。`@no` a@b.c @#12 @...", "@“a", "@"+strings.Repeat("字", 200))
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		for m := range mentions(text) {
			for _, end := range m.ends {
				name, span := m.rest[:end], m.linesAfter(end)
				if name == "" || end > longestName || !utf8.ValidString(name) || span.first > span.last || span.first < 0 ||
					!m.quoted && (strings.ContainsFunc(name, unicode.IsSpace) || !strings.Contains(text, "@"+name)) {
					t.Errorf("it names %q, lines %v", name, span)
				}
			}
		}
		for m := range mentions(markdown.Fenced("", text)) {
			t.Errorf("as code it names %q", m.rest[:m.ends[0]])
		}
	})
}
