package memory

import (
	"regexp"
	"strings"
	"sync"

	"keel/internal/journal"
)

// plea matches the plain ways of asking not to be remembered, and not "I don't remember that".
var plea = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(^|[.!?,;:(–—-]|\b(please|but|and|just|so))\s*(don['’]?t|do not|never) (remember|memori[sz]e) (this|that|it|any|what)` +
		`|(不要|不用|无需|不必|请勿|不许|[别別])(把.{1,20})?[记記][住下]`)
})

// heed keeps a turn out of memory when its user asks for that, whether or not the model then does as it should.
func heed(_ journal.Created, input journal.Input) (journal.Input, error) {
	mayPlead := strings.ContainsAny(input.Text, "记記") || strings.Contains(input.Text, "emem") || strings.Contains(input.Text, "emori") || strings.Contains(input.Text, "EMEM")
	if mayPlead && plea().MatchString(input.Text) {
		input.Retention = journal.Stricter(input.Retention, journal.NoMemory)
	}
	return input, nil
}
