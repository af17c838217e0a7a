package markup

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"

	"keel/internal/markdown"
)

var embedded = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`!(\[[^\]]*\]\()`) })

// Unembed makes links of images, for a platform that is sent Markdown as it is.
// It would fetch an image unasked, from an address that a model chose.
func Unembed(text string) string {
	// The usual form goes even from code, whose end a platform may see elsewhere.
	if text = embedded().ReplaceAllString(text, "!\u200b$1"); hasImage(text) {
		return strings.ReplaceAll(text, "![", "!\u200b[")
	}
	return text
}

func hasImage(text string) (found bool) {
	_ = ast.Walk(markdown.Parse([]byte(text)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		_, isImage := node.(*ast.Image)
		found = found || isImage
		return ast.WalkContinue, nil
	})
	return found
}
