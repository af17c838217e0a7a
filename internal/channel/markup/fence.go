package markup

import "strings"

// A fence is the line that opens a block of code.
type fence struct {
	// indent counts what comes before the marks, a list's bullet too.
	indent      int
	marks, info string
}

func fenceOf(line string) (fence, bool) {
	rest := strings.TrimLeft(line, " \t")
	if bullet, item, _ := strings.Cut(rest, " "); len(bullet) <= 3 && strings.Trim(bullet, "-*+0123456789.)") == "" {
		rest = strings.TrimLeft(item, " ")
	}
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	f := fence{len(line) - len(rest), rest[:len(rest)-len(info)], strings.TrimSpace(info)}
	return f, rest[0] == '~' || !strings.Contains(info, "`")
}

// extent returns the length of the code at the start of a text, and that with its closing line, if it has one.
func (f fence) extent(text string) (code, whole int) {
	for line := range strings.Lines(text) {
		marks := strings.TrimSpace(line)
		if strings.HasPrefix(marks, f.marks) && strings.Trim(marks, f.marks[:1]) == "" && strings.Index(line, marks) < f.indent+4 {
			return code, code + len(line)
		}
		code += len(line)
	}
	return code, code
}

// firstLine includes its newline.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		return line
	}
	return ""
}
