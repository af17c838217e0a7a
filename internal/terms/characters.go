package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Characters returns the distinct Chinese characters of a text that may be words by themselves, as 猫 is.
// [Asked] has few of them, since among many texts they tell too little.
func Characters(text string) (all []string) {
	const ofGrammar = particles + fillerPairs
	for token := range In(text) {
		r, _ := utf8.DecodeRuneInString(token.Term)
		if IsCharacter(token.Term) && unicode.Is(unicode.Han, r) && !strings.Contains(ofGrammar, token.Term) && !slices.Contains(all, token.Term) {
			all = append(all, token.Term)
		}
	}
	return all
}
