package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func TestDatesInAQuestion(t *testing.T) {
	wednesday := time.Date(2027, 3, 31, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"on 8 May, 2023":        "2023-05-08+1",
		"by october 3rd":        "2000-10-03+1",
		"in JULY of 2026":       "2026-07-01+31",
		"2026-02-28 or 2026-13": "2026-02-28+1",
		"2026年5月8号和十二月":         "2026-05-08+1 2000-12-01+31",
		"I may go on 31 June":   "",
		"yesterday, last week":  "2027-03-30+1 2027-03-22+7",
		"上个月":                   "2027-02-01+31",
	} {
		var got []string
		for _, p := range datesIn(text, wednesday) {
			got = append(got, fmt.Sprintf("%s+%d", p.first.Format(time.DateOnly), p.days))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestSnippets(t *testing.T) {
	filler := strings.Repeat("and so on ", 100)
	for _, c := range []struct{ query, text, want string }{
		{"buying bikes", "👍 I\n\n bought\x1b a <b>bike</b>. ", "👍 I [bought] a <b>[bike]</b>."},
		{`"the night train"`, "The day, the night  train", "The day, [the night train]"},
		{"北京大学", "我在北京大学读书", "我在[北京大学]读书"},
		{"red kite", "red " + filler + "a red kite " + filler, "so on a [red kite] and so"},
		{"猫", strings.Repeat("文", 500) + "猫", "文文[猫]"},
		{"absent", filler, "on and…"},
	} {
		line, highlights, _ := snippet(c.text, parse(c.query, time.Now()))
		units := utf16.Encode([]rune(line))
		for _, h := range slices.Backward(highlights) {
			units = slices.Insert(slices.Insert(units, h.End, ']'), h.Start, '[')
		}
		if got := string(utf16.Decode(units)); !strings.Contains(got, c.want) || len(line) > 2*snippetBytes {
			t.Errorf("%s gives %q, want %q in it", c.query, got, c.want)
		}
	}
}
