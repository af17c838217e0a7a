package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"keel/internal/journal"
)

// plea matches the plain ways of asking not to be remembered, and not "I just don't remember that", 特别记住 or 要不要记住.
var plea = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(^|[.!?,;:(–—-]|\b(please|but|and|so))\s*(just )?(don['’]?t|do not|never) (remember|memori[sz]e) (th(is|at|ese|e)|it|any|what|my)` +
		`|((^|[^要])不要|(^|[^用])不用|[无無]需|不必|[请請]勿|不[许許]|(^|[^特分个個区區])[别別])(把.{1,20})?[记記][住下]`)
})

// heed keeps a turn out of memory when its user asks for that, whether or not the model then does as it should.
func heed(_ journal.Created, input journal.Input) (journal.Input, error) {
	mayPlead := slices.ContainsFunc([]string{"记", "記", "emem", "emori", "EMEM", "EMORI"}, func(part string) bool { return strings.Contains(input.Text, part) })
	if mayPlead && plea().MatchString(input.Text) {
		input.Retention = journal.Stricter(input.Retention, journal.NoMemory)
	}
	return input, nil
}
