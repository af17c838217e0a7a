package markup

import (
	"html"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"keel/internal/fuzztest"
	"keel/internal/markdown"
)

func upTo(n int) func(string) bool {
	return func(part string) bool { return utf8.RuneCountInString(part) <= n }
}

var squeezed = fuzztest.Squeezed

func TestSplitCutsAtTheBestPlace(t *testing.T) {
	for _, test := range []struct {
		limit int
		text  string
		want  []string
	}{
		{20, "first one\n\nsecond\nthird one", []string{"first one", "second\nthird one"}},
		{20, "It is so. And then it was not.", []string{"It is so.", "And then it was not."}},
		{8, "今天下雨。明天也许放晴。", []string{"今天下雨。", "明天也许放晴。"}},
		{4, "abce\u0301f", []string{"abc", "e\u0301f"}},
		{22, "```go\none()\ntwo()\nthree()\n```", []string{"```go\none()\ntwo()\n```", "```go\nthree()\n```"}},
		{16, "    ```\n    one()\n    two()\n    ```", []string{"```\none()\n```", "```\ntwo()\n```"}},
		{20, "|a|b|\n|-|-|\n|1|2|\n|3|4|", []string{"|a|b|\n|-|-|\n|1|2|", "|a|b|\n|-|-|\n|3|4|"}},
		{5, " \n\n ", nil},
	} {
		if got := Split(test.text, false, upTo(test.limit)); !slices.Equal(got, test.want) {
			t.Errorf("%q became %q, want %q", test.text, got, test.want)
		}
	}
}

func texts(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80), func(drawn []string) string { return strings.Join(drawn, "") })
}

func TestSplitLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := texts("word", " ", "\n", "\n\n", "。", "字", "😀", "\n```go\n", "\n```\n", "\n|-|-|\n", "|").Draw(t, "text")
		checkSplit(t, text, rapid.IntRange(1, 60).Draw(t, "limit"), rapid.Bool().Draw(t, "plain"))
	})
}

func checkSplit(t rapid.TB, text string, limit int, plain bool) {
	parts := Split(text, plain, upTo(limit))
	for _, part := range parts {
		if !upTo(limit)(part) || squeezed(part) == "" || !utf8.ValidString(part) {
			t.Fatalf("%q is a part", part)
		}
	}
	if got := squeezed(strings.Join(parts, "")); plain && got != squeezed(text) || !fuzztest.Within(got, squeezed(text)) {
		t.Fatalf("the parts are %q", parts)
	}
}

func TestSplitMeasuresALongTextOnlyAFewTimes(t *testing.T) {
	text, measured := "```go\n"+strings.Repeat("call(it)\n", 1<<17)+"```", 0
	parts := Split(text, false, func(part string) bool { measured += len(part); return len(part) <= 4000 })
	for _, part := range parts {
		if !strings.HasPrefix(part, "```go\ncall") || !strings.HasSuffix(part, "(it)\n```") {
			t.Fatalf("%q is not whole", part)
		}
	}
	if measured > 20*len(text) {
		t.Errorf("measured %d bytes of %d", measured, len(text))
	}
}

func TestCleanRemovesReasoningAndTokensButNotCode(t *testing.T) {
	const code = "`<think>` and\n```\n<think><|im_end|>\n```\na < b"
	for text, want := range map[string]string{
		"<think>a\n```\nb</think>\n\nYes.<|im_end|>": "Yes.",
		"So<｜end▁of▁sentence｜> far\n <think>hm":      "So far",
		"A <think>hm</think>B":                       "A B",
		"Its <think> tag opens it.\nMore.":           "Its <think> tag opens it.\nMore.",
		"hm\n</think>\nYes.":                         "Yes.",
		code:                                         code,
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestEscapeAndFenceMakeAnyTextLiteral(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := texts(append(strings.Split("a1 \n\\`*_~[]()<>&|#-+=:.!", ""), "```", "&amp;", "    ", "<b>")...).Draw(t, "text")
		checkLiteral(t, text)
	})
}

func checkLiteral(t rapid.TB, text string) {
	for _, literal := range []string{Escape(text), markdown.Fenced("go", text)} {
		if got := Render(literal, Dialect{}); squeezed(got) != squeezed(text) {
			t.Fatalf("%q reads %q", literal, got)
		}
	}
}

func TestRenderWritesEachStyle(t *testing.T) {
	tags := Dialect{
		Escape: html.EscapeString, Bold: Between("<b>", "</b>"), Italic: Between("<i>", "</i>"), Strike: Between("<s>", "</s>"),
		Quote: Between("<q>", "</q>"), Code: Between("<c>", "</c>"),
		Block: func(code, language string) string { return "<" + language + ">" + code + "</>" },
		Link:  func(label, address string) string { return "<" + address + "|" + label + ">" },
	}
	long := strings.Repeat("x", phoneWidth)
	for text, want := range map[string]string{
		"# A **b**\n**你好：**世界 *i* ~~s~~ `c` 2*3*4": "<b>A b</b>\n\n<b>你好：</b>世界 <i>i</i> <s>s</s> <c>c</c> 2*3*4",
		"**<a@b.c>** <u>x</u>":                     "<b>&lt;a@b.c&gt;</b> &lt;u&gt;x&lt;/u&gt;",
		"> a\n> > b":                               "<q>a\n\nb</q>",
		"3. a\n   - [x] b\n4. c\n   ```go\n   d":   "3. a\n   • ☑ b\n4. c\n<go>d</>",
		"[a](https://b.c) [d](app://user?id=1)":    "<https://b.c|a> d (app://user?id=1)",
		"|a|b|\n|-|-|\n|字|2|":                      "<>a  | b\n字 | 2</>",
		"|a|b|\n|-|-|\n|1|" + long + "|":           "<b>a</b>: 1\n<b>b</b>: " + long,
	} {
		if got := Render(text, tags); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
