package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Anything shorter than these would be found by chance.
const (
	shortest        = 4
	shortestEncoded = 8
	shortestLine    = 16
)

// formsOf returns the ways in which a program may print a value.
func formsOf(value string) []string {
	inJSON, _ := json.Marshal(value) // Any string can be.
	quoted, query := unquoted(strconv.Quote(value)), url.QueryEscape(value)
	forms := []string{
		value, quoted, strings.ReplaceAll(quoted, "/", `\/`), unquoted(string(inJSON)),
		query, strings.ReplaceAll(query, "+", "%20"), strings.NewReplacer("+", "%20", "%2F", "/").Replace(query), url.PathEscape(value), url.User(value).String(),
	}
	for _, form := range encodings([]byte(value)) {
		if len(form) >= shortestEncoded {
			forms = append(forms, form)
		}
	}
	for line := range strings.Lines(value) {
		// The first and last lines of a PEM file are the same in every one.
		if line = strings.TrimSpace(line); len(line) >= shortestLine && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func unquoted(text string) string { return text[1 : len(text)-1] }

func encodings(value []byte) []string {
	digits := hex.EncodeToString(value)
	forms := append(wrapped(digits, 60), digits, strings.ToUpper(digits)) // xxd -p wraps at 60.
	for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		forms = append(forms, alphabet.EncodeToString(value))
		for offset := range 3 {
			// The characters at each end also hold bits of the value's neighbours.
			text := alphabet.EncodeToString(append(make([]byte, offset), value...))
			own := text[(8*offset+5)/6 : 8*(offset+len(value))/6]
			forms = append(forms, own)
			if offset == 0 { // base64 wraps at 76, and openssl at 64.
				forms = slices.Concat(forms, wrapped(own, 76), wrapped(own, 64))
			}
		}
	}
	return forms
}

func wrapped(text string, width int) (lines []string) {
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return lines
}
