// Package markup fits a model's Markdown to chats: it cleans it, cuts it into
// messages and writes it in each platform's marks. None of that loses a word.
package markup

import (
	"strings"
	"unicode"
)

// Escape makes any text literal in Markdown. Indentation, which would make code
// of a line, becomes spaces that do not break.
func Escape(text string) string {
	var escaped strings.Builder
	for line := range strings.Lines(text) {
		words := strings.TrimLeft(line, " \t")
		escaped.WriteString(strings.Repeat("\u00a0", len(line)-len(words)))
		afterNumber := len(words) - len(strings.TrimLeftFunc(words, unicode.IsDigit))
		for i, r := range words {
			opensBlock := i == 0 && strings.ContainsRune("-+=:", r) || i > 0 && i == afterNumber && (r == '.' || r == ')')
			if opensBlock || strings.ContainsRune("\\`*_~[]<>&|#", r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
