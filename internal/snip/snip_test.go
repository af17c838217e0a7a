package snip

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWordsAreFoundAmongAnySpace(t *testing.T) {
	if got := OneLine(" a\r\n\tb\x00c\u3000d "); got != "a b c d" {
		t.Errorf("one line: %q", got)
	}
	if got := Legible("a\u200b\u202eb\nc\u200dd"); got != "a b c\u200dd" {
		t.Errorf("legibly: %q", got)
	}
	if word, rest := FirstWord(" a2b3\u3000first\n second "); word != "a2b3" || rest != "first\n second" {
		t.Errorf("the first word is %q, and the rest %q", word, rest)
	}
	if whole, cut := Brief("一二\n三", 4), Brief("一二\n三四", 4); whole != "一二 三" || cut != "一二 …" {
		t.Errorf("in brief: %q and %q", whole, cut)
	}
}

func FuzzCutsKeepCharactersWhole(f *testing.F) {
	for limit := range 14 {
		f.Add("aé一🦉z", uint8(limit))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		text, limit := strings.ToValidUTF8(text, "?"), int(size)
		head, tail := Head(text, limit), Tail(text, limit)
		if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
			t.Errorf("%q has neither the head %q nor the tail %q", text, head, tail)
		}
		for _, part := range []string{head, tail} {
			if !utf8.ValidString(part) || len(part) > limit || len(part) <= min(limit, len(text))-utf8.UTFMax {
				t.Errorf("%d bytes of %q gave %q", limit, text, part)
			}
		}
		if ends := Ends(text, limit+1, "|"); !utf8.ValidString(ends) || len(ends) > limit+1 {
			t.Errorf("the ends of %q in %d bytes are %q", text, limit+1, ends)
		}
	})
}
