package acp

import (
	"cmp"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// A hunk is one place in a file, as it was and as it becomes.
type hunk struct {
	path          string
	created       bool
	line          int64
	before, after string
}

// counts are the lines that a hunk has yet to show on either side.
type counts struct{ before, after int64 }

// add reports whether a line is one that a hunk can have.
func (h *hunk) add(line string, unended bool, left *counts) bool {
	if strings.IndexAny(line, " +-") != 0 {
		return false
	}
	mark, text := line[0], line[1:]
	if !unended {
		text += "\n"
	}
	if mark == ' ' && h.before == h.after { // The change is further down.
		h.line++
	}
	if mark != '+' {
		h.before, left.before = h.before+text, left.before-1
	}
	if mark != '-' {
		h.after, left.after = h.after+text, left.after-1
	}
	return true
}

// diffs returns a unified diff as the editor takes it, and the first line that it changes. The editor
// gets no whole files, since only a diff has its secrets redacted. One that was cut is shown as text.
func (r *relay) diffs(unified string) (content []sdk.ToolCallContent, line *int64) {
	hunks, whole := hunksOf(unified)
	if !whole {
		return []sdk.ToolCallContent{verbatim("diff", unified)}, nil
	}
	for _, h := range hunks {
		diff := sdk.ToolDiffContent(r.absolute(h.path), h.after)
		if !h.created {
			diff.Diff.OldText = &h.before
		}
		content, line = append(content, diff), cmp.Or(line, &h.line)
	}
	return content, line
}

// hunksOf reports whether it has accounted for every line. It counts them, since a file's own may look like headings.
func hunksOf(unified string) (hunks []hunk, whole bool) {
	var file hunk
	var left counts
	lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n")
	for i, line := range lines {
		switch fields := strings.Fields(line); {
		case unified == "", strings.HasPrefix(line, `\`):
		case left.before > 0 || left.after > 0:
			unended := i+1 < len(lines) && strings.HasPrefix(lines[i+1], `\`)
			if !hunks[len(hunks)-1].add(line, unended, &left) {
				return nil, false
			}
		case strings.HasPrefix(line, "--- "):
			file = hunk{path: line[4:], created: line == "--- /dev/null"}
		case strings.HasPrefix(line, "+++ "):
			if line != "+++ /dev/null" {
				file.path = line[4:]
			}
		case len(fields) == 4 && fields[0] == "@@":
			_, left.before = span(fields[1])
			file.line, left.after = span(fields[2])
			hunks = append(hunks, file)
		default:
			return nil, false
		}
	}
	return hunks, left == counts{}
}

// span reads "-3,7" or "+3".
func span(text string) (first, count int64) {
	from, length, _ := strings.Cut(text[1:], ",")
	first, _ = strconv.ParseInt(from, 10, 64) // The lines then fail to add up.
	count, _ = strconv.ParseInt(cmp.Or(length, "1"), 10, 64)
	return first, count
}
