package markup

import (
	"strings"
	"testing"

	"keel/internal/fuzztest"
	"keel/internal/markdown"
)

func FuzzSplitLosesNothing(f *testing.F) {
	for _, text := range fuzztest.Markdown() {
		f.Add(text, uint8(24), false)
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8, plain bool) {
		fuzztest.OnlyText(t, text)
		checkSplit(t, text, 1+int(limit), plain)
	})
}

func FuzzEscapeAndFenceMakeAnyTextLiteral(f *testing.F) {
	fuzztest.Seed(f, fuzztest.Markdown()...)
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		checkLiteral(t, text)
	})
}

func FuzzCleanTakesOnlyTagsAndNoCode(f *testing.F) {
	fuzztest.Seed(f, "<think>a\n```\nb</think>\n\nYes.<|im_end|>", "hm\n</think>\n`<think>` a < b")
	f.Fuzz(func(t *testing.T, text string) {
		fuzztest.OnlyText(t, text)
		got, tagged := Clean(text), strings.Contains(text, "think") || strings.ContainsAny(text, "|｜")
		if !fuzztest.Within(text, got) || !tagged && strings.TrimSpace(got) != strings.TrimSpace(text) {
			t.Errorf("it became %q", got)
		}
		if code := markdown.Fenced("go", text); Clean(code) != code {
			t.Errorf("as code it became %q", Clean(code))
		}
	})
}

func FuzzUnembedLeavesNoImage(f *testing.F) {
	fuzztest.Seed(f, fuzztest.Markdown()...)
	fuzztest.Seed(f, "![a [b]](https://c.d)", "![a][b] ![b]\n\n[b]: https://c.d", "![a\\]](https://c.d)", "![![a][b]][b]\n\n[b]: https://c.d")
	f.Fuzz(func(t *testing.T, text string) {
		got := Unembed(text)
		if hasImage(got) || strings.ReplaceAll(got, "\u200b", "") != strings.ReplaceAll(text, "\u200b", "") {
			t.Errorf("it became %q", got)
		}
	})
}

// Letters that are not Latin are in no entity, tag or scheme, and so must all be shown.
func FuzzRenderLosesNoWord(f *testing.F) {
	fuzztest.Seed(f, "# 一\n**二** [三](四) <五>\n\n- 六\n\n|七|八|\n|-|-|\n|九|十|", "|一|\n|-|\n|二|三|", "|一|二|\n|-|-|\n|`三|四`|五|")
	f.Fuzz(func(t *testing.T, text string) {
		if fuzztest.OnlyText(t, text); strings.ContainsAny(text, `"'`) || strings.Count(text, "(") > 1 || strings.Contains(text, "]:") || strings.Contains(text, "```") || strings.Contains(text, "~~~") {
			t.Skip("a link's title, a reference's name and a block's language are not shown")
		}
		got := Render(text, Dialect{})
		for _, r := range fuzztest.Letters(text) {
			if r > 0xff && !strings.ContainsRune(got, r) {
				t.Fatalf("%q is missing from %q", r, got)
			}
		}
	})
}
