package channel

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"keel/internal/engine"
	"keel/internal/fuzztest"
	"keel/internal/journal"
)

func FuzzOnlyACodeAndConsentApprove(f *testing.F) {
	fuzztest.Seed(f, "k7m2 1", " Ｋ７Ｍ２\u3000好的！", "k7m2 yes, but not there", "k7m2", "é7m no", "kill it")
	code := regexp.MustCompile(`^([a-hjkmnp-z][2-9]){2}$`)
	f.Fuzz(func(t *testing.T, text string) {
		words := strings.Fields(text)
		want := len(words) > 1 && code.MatchString(strings.ToLower(width.Fold.String(words[0])))
		if startsWithCode(text) != want {
			t.Fatalf("it starts with a code: %t", want)
		}
		_, rest := cutCode(text)
		if want && fuzztest.Squeezed(rest) != strings.Join(words[1:], "") {
			t.Errorf("its answer is %q", rest)
		}
		response := engine.ResponseTo(journal.Wait{}, rest)
		if said := len(fuzztest.Letters(rest)); said > len("yes please") && (response.Decision != journal.Denied || response.Answer != rest) {
			t.Errorf("it is taken as %+v", response)
		}
	})
}
