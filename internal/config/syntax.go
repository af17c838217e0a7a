package config

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"keel/internal/lang"
)

// A syntaxError has the library's error for its position, and a message of its own.
type syntaxError struct {
	error
	cause error
}

func (e syntaxError) Unwrap() error { return e.cause }

// misspelt says why a text is not TOML. Many causes are invisible in an editor, and the library
// calls a character by its first byte, so that a curly quote is "â".
func misspelt(text string, err error) error {
	stop := stoppedAt(text, err)
	var why error
	switch {
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		why = lang.Errorf("this is not UTF-8 text; save it as UTF-8")
	case stop == '\r':
		why = lang.Errorf("a line ends with a lone CR; save the file with LF or CRLF line endings")
	case strings.Contains(err.Error(), "escape"):
		why = lang.Errorf("a backslash in double quotes starts an escape; put a Windows path in single quotes")
	case stop > unicode.MaxASCII && !unicode.IsLetter(stop):
		why = lang.Errorf("%#U is not a sign of TOML's; type quotes, commas, = and spaces in their plain ASCII form", stop)
	default:
		return lang.Errorf("this is not valid TOML; check the quotes and brackets (%w)", err)
	}
	return syntaxError{why, err}
}

// stoppedAt returns the character at which the parser gave up, or 0.
func stoppedAt(text string, err error) rune {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 0
	}
	line, column := syntax.Position()
	lines := strings.SplitAfter(text, "\n")
	if line > len(lines) || column > len(lines[line-1]) {
		return 0
	}
	rest := lines[line-1][column-1:]
	if strings.HasPrefix(rest, "\r\n") {
		return '\n'
	}
	stop, _ := utf8.DecodeRuneInString(rest)
	return stop
}
