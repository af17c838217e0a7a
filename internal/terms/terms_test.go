package terms_test

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"keel/internal/terms"
)

func TestOf(t *testing.T) {
	for text, want := range map[string]string{
		"Running, RUNS; ran":       "run run run",
		"the children went":        "the child go",
		"Café Cafe\u0301 Straße":   "cafe cafe strass",
		"ＧＯ１２ ﬁle":                 "go12 file",
		"the cat's bowl won’t":     "the cat bowl wont",
		"l'eau snake_case a-b":     "l eau snake case a b",
		"去北京":                      "去 去北 北 北京 京",
		"用Go写，猫":                   "用 go 写 猫",
		"ｶﾞｽ":                      "ガ ガス ス",
		"서울 집":                     "서 서울 울 집",
		"\u1109\u1165":             "서",
		"हिंदी":                    "हिंदी",
		"\"*\" (^) \x00 \xff 👍🏽❤️": "",
	} {
		if got := strings.Join(terms.Of(text), " "); got != want {
			t.Errorf("Of(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAsked(t *testing.T) {
	for text, want := range map[string]string{
		"When did I buy the bikes, and which bike?": "buy bike",
		"Who are you?": "who are you",
		"我的猫叫什么名字？":    "的猫 猫 猫叫 名字",
		"北京 天气":        "北京 天气",
		"目的":           "目的",
		"猫":            "猫",
		"什么":           "什么",
		"猫はどこですか":      "猫 猫は はど どこ",
		"집에 언제":        "집 집에",
		"?!":           "",
	} {
		if got := strings.Join(terms.Asked(text), " "); got != want {
			t.Errorf("Asked(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnyTextGivesSafeTermsThatItIsFoundBy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("的什么猫 a't㍿\u0301ｶﾞ집")))).Draw(t, "text")
		indexed := map[string]bool{}
		for token := range terms.In(text) {
			indexed[token.Term] = true
			syntax := strings.ContainsFunc(token.Term, func(r rune) bool { return r < 128 && !unicode.IsLower(r) && !unicode.IsDigit(r) })
			if token.Term == "" || syntax || token.Start >= token.End || token.End > len(text) {
				t.Fatalf("bad token %+v", token)
			}
		}
		for _, term := range terms.Asked(text) {
			if !indexed[term] {
				t.Fatalf("%q is asked for but not indexed", term)
			}
		}
	})
}

func BenchmarkAsked(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		terms.Asked("Which train did I book for the conference in Lisbon next month?")
	}
}
