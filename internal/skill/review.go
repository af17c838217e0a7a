package skill

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"keel/internal/lang"
	"keel/internal/transcript"
)

// shownFiles bounds the files of one skill that a review names. Scripts are all named.
const shownFiles = 20

// String returns what a person should know before installing, with nothing invisible.
func (found Inspection) String() string {
	var lines []string
	for _, c := range found.Skills {
		lines = append(append(lines, c.review()...), "")
	}
	if n := len(found.LeftOut); n > 0 {
		lines = append(lines, lang.T("Links and special files are left out (%d): %s", n, strings.Join(found.LeftOut[:min(n, shownFiles)], ", ")))
	}
	lines = append(lines, lang.T("From %s, into %s.", found.Source, found.Into),
		lang.T("An agent follows a skill's instructions, with the permissions that it has already. Install only what you trust."))
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(transcript.Visible(line), "\n", `\n`)
	}
	return strings.Join(lines, "\n")
}

func (c Candidate) review() []string {
	if c.Problem != "" {
		return []string{lang.T("%s is skipped. %s", c.Path, c.Problem)}
	}
	lines := []string{fmt.Sprintf("%s (%s)", c.Name, humanize.Bytes(uint64(c.Size))), "  " + c.Description}
	if c.Replaces != "" {
		lines = append(lines, "  "+lang.T("Replaces %s, with all its files.", c.Replaces))
	}
	others := 0
	for _, file := range c.Files {
		line := fmt.Sprintf("  %9s  %s", humanize.Bytes(uint64(file.Size)), file.Path)
		if file.Script {
			lines = append(lines, line+"  "+lang.T("(script)"))
		} else if others++; others <= shownFiles {
			lines = append(lines, line)
		}
	}
	if others > shownFiles {
		lines = append(lines, "  "+lang.T("And %d more files that are not scripts.", others-shownFiles))
	}
	return lines
}
