package terms

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A char is a folded character and the bytes of the text that it came from.
type char struct {
	r          rune
	start, end int
}

// folded yields a text's characters in NFKC, in lower case and without accents.
func folded(text string) iter.Seq[char] {
	return func(yield func(char) bool) {
		for start := 0; start < len(text); {
			end := start + 1
			if b := text[start]; b < utf8.RuneSelf && (end == len(text) || text[end] < utf8.RuneSelf) {
				if !yield(char{unicode.ToLower(rune(b)), start, end}) {
					return
				}
			} else {
				end = start + max(1, norm.NFKC.NextBoundaryInString(text[start:], true))
				for _, r := range plain(text[start:end]) {
					if !isAccent(r) && !yield(char{unicode.ToLower(r), start, end}) {
						return
					}
				}
			}
			start = end
		}
	}
}

// plain normalizes one character with its marks. Accents come apart from
// their letters, while kana keep their voicing and Hangul its syllables.
func plain(character string) string {
	character = norm.NFKC.String(character)
	if r, _ := utf8.DecodeRuneInString(character); isCJK(r) {
		return character
	}
	switch character { // letters that Unicode does not take apart
	case "ß", "ẞ":
		return "ss"
	case "æ", "Æ":
		return "ae"
	case "œ", "Œ":
		return "oe"
	case "ø", "Ø":
		return "o"
	case "ł", "Ł":
		return "l"
	case "đ", "Đ":
		return "d"
	case "ı":
		return "i"
	case "ς":
		return "σ"
	}
	return norm.NFD.String(character)
}

// isAccent reports whether r is a diacritic or an invisible mark. The vowel
// signs of scripts such as Devanagari are neither.
func isAccent(r rune) bool {
	return 0x300 <= r && r <= 0x36f || r == '\u00ad' || r >= 0xfe00 && unicode.Is(unicode.Variation_Selector, r)
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func isCJK(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}
