package markup

import (
	"fmt"
	"strings"
)

// Excerpt returns the start of some Markdown as one line of plain text, of at most so many characters.
func Excerpt(markdown string, length int) string {
	const slack = 4 // Marks and addresses take room that the words do not.
	line := strings.Join(strings.Fields(Render(fmt.Sprintf("%.*s", slack*length, markdown), Dialect{})), " ")
	if fmt.Sprintf("%.*s", length, line) != line {
		return fmt.Sprintf("%.*s…", length-1, line)
	}
	return line
}
