package files

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// A textFile is a text file as read shows it, with what it takes to save every
// byte that an edit does not touch.
type textFile struct {
	charset charset
	// raw has the file's own line endings, and text has only LF.
	raw, text string
	// crlf holds the offset in text of each LF that lost its CR.
	crlf []int
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func parse(content []byte) (textFile, error) {
	if isBinary(content) {
		return textFile{}, errors.New("it is a binary file")
	}
	d := textFile{charset: charsetOf(content)}
	d.raw = string(content[len(d.charset.bom):])
	if d.charset.wide != nil {
		d.raw, _ = d.charset.wide.NewDecoder().String(d.raw) // Damage shows on the way back.
		if again, err := d.encode(d.raw); err != nil || !bytes.Equal(again, content) {
			return textFile{}, errors.New("it is damaged UTF-16, which saving would alter")
		}
	}
	d.text, d.crlf = toLF(d.raw), find(d.raw, "\r\n", true)
	for i := range d.crlf {
		d.crlf[i] -= i
	}
	return d, nil
}

func (d textFile) encode(raw string) (content []byte, err error) {
	if d.charset.wide != nil {
		raw, err = d.charset.wide.NewEncoder().String(raw)
	}
	return []byte(d.charset.bom + raw), err
}

// overwrite returns a file that holds only text, spelled as this one is: in its
// charset, and with CRLF if that ends its every line and text has no CR itself.
func (d textFile) overwrite(text string) ([]byte, error) {
	if len(d.crlf) > 0 && len(d.crlf) == strings.Count(d.text, "\n") && !strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if d.charset.bom != "" {
		text = strings.TrimPrefix(text, "\ufeff") // One is enough.
	}
	return d.encode(text)
}

// replace returns the file with old, at each of these offsets in text, replaced.
func (d textFile) replace(starts []int, old, replacement string) ([]byte, error) {
	// What the two share at either end is only context, and stays as it is.
	head, tail := shared(old, replacement)
	lines := strings.Split(replacement[head:len(replacement)-tail], "\n")

	var raw strings.Builder
	copied := 0
	for _, start := range starts {
		from, to := start+head, start+len(old)-tail
		raw.WriteString(d.raw[copied:d.rawOffset(from)])
		// Each new line ends as the one that it replaces did; extra ones, as the last.
		for _, line := range lines[:len(lines)-1] {
			raw.WriteString(line + d.ending(from))
			if i := strings.IndexByte(d.text[from:to], '\n'); i >= 0 {
				from += i + 1
			}
		}
		raw.WriteString(lines[len(lines)-1])
		copied = d.rawOffset(to)
	}
	raw.WriteString(d.raw[copied:])
	return d.encode(raw.String())
}

// rawOffset maps an offset in text to raw. That of an LF maps to its CR.
func (d textFile) rawOffset(i int) int {
	lost, _ := slices.BinarySearch(d.crlf, i)
	return i + lost
}

// ending returns how the line at an offset in text ends, or for a last line
// that has no end, how the one before it does.
func (d textFile) ending(at int) string {
	if len(d.crlf) == 0 {
		return "\n"
	}
	end := at + strings.IndexByte(d.text[at:], '\n')
	if end < at {
		end = strings.LastIndexByte(d.text, '\n')
	}
	if _, ok := slices.BinarySearch(d.crlf, end); ok {
		return "\r\n"
	}
	return "\n"
}

// shared returns how many bytes two strings have in common at their start, and
// how many more at their end.
func shared(a, b string) (head, tail int) {
	most := min(len(a), len(b))
	for head < most && a[head] == b[head] {
		head++
	}
	for head+tail < most && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
