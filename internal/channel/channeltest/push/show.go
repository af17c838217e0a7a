package push

import (
	"html"
	"regexp"
	"strings"
)

// Show sets what a post reads as. The pattern finds what is marked, in groups named
// code, bold or label. Entities are decoded, in code only if that is escaped too.
func (p *Post) Show(source string, marked *regexp.Regexp, escapedCode bool) {
	p.Text = p.read(source, marked, escapedCode)
}

func (p *Post) read(source string, marked *regexp.Regexp, escapedCode bool) string {
	var text strings.Builder
	end := 0
	for _, at := range marked.FindAllStringSubmatchIndex(source, -1) {
		text.WriteString(html.UnescapeString(source[end:at[0]]))
		end = at[1]
		for i, name := range marked.SubexpNames() {
			if name == "" || at[2*i] < 0 {
				continue
			}
			shown := source[at[2*i]:at[2*i+1]]
			switch name {
			case "code":
				if escapedCode {
					shown = html.UnescapeString(shown)
				}
				p.Code = append(p.Code, shown)
			case "bold":
				shown = p.read(shown, marked, escapedCode)
				p.Bold = append(p.Bold, shown)
			default:
				shown = p.read(shown, marked, escapedCode)
			}
			text.WriteString(shown)
		}
	}
	return text.String() + html.UnescapeString(source[end:])
}
