package markup

import (
	"regexp"
	"strings"
	"sync"
)

var leak = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<(/?)(think|thinking)>|<[|｜][\w▁/.-]{1,40}[|｜]>)`)
})

// Clean removes reasoning, finished or not, and control tokens such as <|im_end|>. Code may hold either.
func Clean(text string) string {
	var kept strings.Builder
	for startsLine := true; text != ""; {
		if found := leak().FindStringSubmatch(text); found != nil {
			text = text[len(found[0]):]
			closes, tag := found[1] != "", found[2]
			switch {
			case closes && startsLine: // Some templates open the reasoning in the prompt.
				kept.Reset()
			case closes || tag == "":
			case midLine(kept.String()) && !strings.Contains(text, "</"+tag+">"): // A sentence names the tag.
				kept.WriteString(found[0])
			default:
				_, text, _ = strings.Cut(text, "</"+tag+">")
			}
			continue
		}
		n := harmless(text, startsLine)
		kept.WriteString(text[:n])
		text, startsLine = text[n:], text[n-1] == '\n'
	}
	return strings.TrimLeft(strings.TrimRight(kept.String(), " \t\r\n"), "\r\n")
}

func midLine(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before != "" && !strings.HasSuffix(before, "\n")
}

// harmless returns the length of the code or the words with which a text starts.
func harmless(text string, startsLine bool) int {
	if startsLine {
		if f, opens := fenceOf(firstLine(text)); opens {
			opening := len(firstLine(text))
			_, whole := f.extent(text[opening:])
			return opening + whole
		}
	}
	if rest := strings.TrimLeft(text, "`"); rest != text {
		marks := text[:len(text)-len(rest)]
		if code, _, closed := strings.Cut(rest, marks); closed && !strings.Contains(code, "\n") {
			return len(code) + 2*len(marks)
		}
		return len(marks)
	}
	switch next := strings.IndexAny(text, "<`\n"); {
	case next < 0:
		return len(text)
	case next == 0 || text[next] == '\n':
		return next + 1
	default:
		return next
	}
}
