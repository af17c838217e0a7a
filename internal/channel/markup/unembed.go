package markup

import (
	"regexp"
	"sync"
)

var embedded = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`!(\[[^\]]*\]\()`) })

// Unembed makes links of images, for a platform that is sent Markdown as it is.
// It would fetch an image unasked, from an address that a model chose.
func Unembed(markdown string) string { return embedded().ReplaceAllString(markdown, "!\u200b$1") }
