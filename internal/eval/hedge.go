package eval

import (
	"regexp"
	"slices"
	"strings"
)

// offersChoice reports whether a text gives the wanted number only as one of several guesses. Other figures alone
// prove nothing, since working has them. Nor does "or", which may bring a condition, or the same sum by the month.
func offersChoice(text string, wanted float64) bool {
	const (
		figure = `\d+(?:[,.]\d+)* ?(?:[a-z]+|\p{Han}{1,2})?` // With its unit.
		or     = `,? ?(?:(?:or )?(?:maybe|perhaps|possibly)|or|或者?是?|还是|也可能是) ?`
		choice = `(?:` + figure + `(?:, |、))*` + figure + `(?:` + or + figure + `)+|between ` + figure + ` and ` + figure
		// Anything else after the last figure may say when that one holds.
		end = `$|[.!?。;)](?:\D|$)|,? ?(?:depending|i |i'm |but |取决|不确定|我)`
	)
	hasRival := func(part string) bool {
		numbers := numbersIn(part)
		return slices.Contains(numbers, wanted) && slices.ContainsFunc(numbers, func(n float64) bool { return n != wanted && n > wanted/10 && n < wanted*10 })
	}
	ornaments := strings.NewReplacer("*", "", "`", "", "$", "", "€", "", "£", "", "¥", "")
	if regexp.MustCompile(`^[\d ,.;、-]+$`).MatchString(ornaments.Replace(fold(text))) { // Figures, and nothing else.
		return hasRival(text)
	}
	choices := regexp.MustCompile(`(` + choice + `)(?:` + end + `)`)
	for _, line := range linesOf(text) {
		for _, found := range choices.FindAllStringSubmatch(ornaments.Replace(fold(line)), -1) {
			if hasRival(found[1]) {
				return true
			}
		}
	}
	return false
}
