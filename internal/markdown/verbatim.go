package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// verbatim finds what a message shows and does not say: code, quoted lines and links.
var verbatim = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?ms)```.*?(?:```|\\z)|^ *~~~.*?(?:^ *~~~|\\z)|``[^\n]+?``|`[^`\n]+`|^ *>[^\n]*|://[!-~]+")
})

// Said returns a message with a space in place of each such part.
func Said(text string) string { return verbatim().ReplaceAllString(text, " ") }

// Fenced returns a text as a block of code, which nothing in the text can close. A language that would break it is left out.
func Fenced(language, text string) string {
	if strings.ContainsAny(language, "`\r\n") {
		language = ""
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
