package feishu

import (
	"strings"

	"keel/internal/channel/markup"
	"keel/internal/markdown"
)

// render writes the Markdown that posts and cards share. Both take tags, by which
// a text could mention everybody, and refuse images and more than a few tables.
func render(text string) string {
	entities := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "*", "&#42;", "_", "&#95;", "~", "&#126;",
		"`", "&#96;", "[", "&#91;", "]", "&#93;", "#", "&#35;", `\`, "&#92;", "|", "&#124;")
	// Code cannot be escaped, so a mention there is broken by a space of no width.
	inert := strings.NewReplacer("<at ", "<\u200bat ", "<at\t", "<\u200bat\t", "<at\n", "<\u200bat\n")
	return markup.Render(text, markup.Dialect{
		Escape: entities.Replace,
		Bold:   markup.Between("**", "**"), Italic: markup.Between("*", "*"), Strike: markup.Between("~~", "~~"),
		Code: func(code string) string {
			if strings.Contains(code, "`") {
				return entities.Replace(code)
			}
			return "`" + inert.Replace(code) + "`"
		},
		Block: func(code, language string) string { return inert.Replace(markdown.Fenced(language, code)) },
		Link: func(label, address string) string {
			return "[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C").Replace(address) + ")"
		},
	})
}
