package slack

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"keel/internal/channel/markup"
)

const noWidth = "\u200b"

// escape keeps a text from being a mention or a link. Slack knows no other entities.
func escape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// opening finds the marks that could start a style: those that follow no letter or digit.
var opening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(^|[\\s(\\[{\"'])([*_~])(\\S)") })

// render writes mrkdwn. It has no escape for its marks, so a space of no width parts them from their words.
func render(markdown string) string {
	return markup.Render(markdown, markup.Dialect{
		Escape: func(text string) string {
			return opening().ReplaceAllString(escape(text), "$1"+noWidth+"$2"+noWidth+"$3")
		},
		Bold: markup.Between("*", "*"), Italic: markup.Between("_", "_"), Strike: markup.Between("~", "~"),
		Code: func(code string) string {
			if strings.Contains(code, "`") {
				return escape(strings.ReplaceAll(code, "`", noWidth+"`"+noWidth))
			}
			return "`" + escape(code) + "`"
		},
		Block: func(code, _ string) string {
			return "```\n" + escape(strings.ReplaceAll(code, "``", "`"+noWidth+"`"+noWidth)) + "\n```"
		},
		Link: func(label, address string) string {
			return "<" + escape(strings.ReplaceAll(address, "|", "%7C")) + "|" + label + ">"
		},
	})
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([^<>|]+)(?:\|([^<>]*))?>`) })

// words turns mrkdwn back into what its sender typed, less the bot's mention.
func (a *adapter) words(text string) string {
	self, _ := a.self.Load().(string)
	text = reference().ReplaceAllStringFunc(text, func(found string) string {
		parts := reference().FindStringSubmatch(found)
		switch target, label := parts[1], parts[2]; {
		case target == "@"+self:
			return ""
		case target[0] == '#':
			return "#" + cmp.Or(label, target[1:])
		case target[0] == '@' || target[0] == '!':
			return cmp.Or(label, "@"+target[1:])
		case label == "":
			return target
		case strings.HasSuffix(target, ":"+label) || strings.HasSuffix(target, "://"+label) || target == label:
			return label // Slack made the link.
		default:
			return "[" + label + "](" + target + ")"
		}
	})
	return strings.TrimSpace(strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text))
}
