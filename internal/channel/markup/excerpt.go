package markup

import "keel/internal/snip"

// Excerpt returns the start of some Markdown as one line of plain text, of at most so many characters.
func Excerpt(markdown string, length int) string {
	const slack = 4 // Marks and addresses take room that the words do not.
	return snip.Brief(Render(snip.Characters(markdown, slack*length), Dialect{}), length)
}
