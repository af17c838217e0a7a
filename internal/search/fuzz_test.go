package search

import (
	"regexp"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"keel/internal/fuzztest"
)

func FuzzNoQueryIsSyntaxAndHighlightsFit(f *testing.F) {
	f.Add(`what did "the cat" NEAR(eat*) on 3rd of May, 2026?`, "The 😀 cat\n\tate.")
	f.Add("我上周在2026年三月说的「猫粮」是什么？", "猫粮 ㍿ ｶﾞ")
	const tokens = `"[^"\s]+( [^"\s]+)*"`
	const phrase = `(` + tokens + `|NEAR\((` + tokens + ` ?)+, 1\))`
	wellFormed := regexp.MustCompile(`^(` + phrase + `( (AND|OR) ` + phrase + `)*)?$`)
	f.Fuzz(func(t *testing.T, asked, text string) {
		fuzztest.OnlyText(t, asked, text)
		q := parse(asked, time.Unix(1_800_000_000, 0))
		for _, e := range q.expressions() {
			if e.forPostgreSQL(); !wellFormed.MatchString(e.forSQLite().(string)) {
				t.Errorf("it asks for %s", e.forSQLite())
			}
		}
		for _, text := range []string{text, text + " " + asked + " " + text} {
			line, highlights, _ := snippet(text, q)
			end := 0
			for _, h := range highlights {
				if h.Start < end || h.End <= h.Start || h.End > len(utf16.Encode([]rune(line))) {
					t.Errorf("%q has the highlights %v", line, highlights)
				}
				end = h.End
			}
			if !utf8.ValidString(line) || !fuzztest.Within(text, fuzztest.Letters(line)) || len(line) > snippetBytes+32 {
				t.Errorf("the snippet is %q", line)
			}
		}
	})
}
