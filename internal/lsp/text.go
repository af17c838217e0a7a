package lsp

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"keel/internal/workspace"
)

const (
	// maxFile is the largest that a server is sent.
	maxFile = 4 << 20
	bom     = "\ufeff"
	// separators end a line for TypeScript, and for nobody else.
	separators = "\u2028\u2029"
)

// A position is as the protocol has it: both count from 0, and Character counts UTF-16 code units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct{ Start, End position }

// A location is the protocol's Location, or its LocationLink.
type location struct {
	URI, TargetURI              string
	Range, TargetSelectionRange span
}

// A spot is a position in a file.
type spot struct {
	path string
	position
}

func (l location) spot() spot {
	if l.TargetURI != "" {
		return spot{pathOf(l.TargetURI), l.TargetSelectionRange.Start}
	}
	return spot{pathOf(l.URI), l.Range.Start}
}

// params returns those of a request about a spot.
func (s spot) params() object {
	return object{"textDocument": object{"uri": uriOf(s.path)}, "position": s.position}
}

func uriOf(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// pathOf returns "" for what is not a file.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || !filepath.IsAbs(parsed.Path) {
		return ""
	}
	return filepath.Clean(parsed.Path)
}

// A text is a file as a server is sent it: with its line endings, and without its BOM.
type text struct {
	bom, body string
	// starts has the offset in body of each line.
	starts []int
}

func newText(content []byte) *text {
	t := &text{starts: []int{0}}
	var marked bool
	if t.body, marked = strings.CutPrefix(string(content), bom); marked {
		t.bom = bom
	}
	for i := range len(t.body) {
		if t.body[i] == '\n' {
			t.starts = append(t.starts, i+1)
		}
	}
	return t
}

// checkSource reports why some content is not for a language server.
func checkSource(name string, content []byte) error {
	switch {
	case len(content) > maxFile:
		return fmt.Errorf("%s is over %d MB, too large for a language server. Use grep", name, maxFile>>20)
	case bytes.IndexByte(content, 0) >= 0:
		return fmt.Errorf("%s is binary, or not UTF-8, so no language server can read it", name)
	}
	return nil
}

// load reads a source file, if the workspace may.
func load(ws workspace.Workspace, path string) (*text, error) {
	file, err := ws.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil {
		err = checkSource(ws.Show(path), content)
	}
	if err != nil {
		return nil, err
	}
	return newText(content), nil
}

// sent returns the body with a space for each of the separators, which moves no position.
func (t *text) sent() string {
	body := t.body
	for _, separator := range separators {
		body = strings.ReplaceAll(body, string(separator), " ")
	}
	return body
}

// line returns one without its ending, or "" if there is no such line.
func (t *text) line(n int) string {
	if n < 0 || n >= len(t.starts) {
		return ""
	}
	line, _, _ := strings.Cut(t.body[t.starts[n]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// offset returns a position's place in body. One past the end of its line, or of the text, stands for that end.
func (t *text) offset(p position) int {
	if p.Line >= len(t.starts) {
		return len(t.body)
	}
	line, start, units := t.line(p.Line), t.starts[max(p.Line, 0)], 0
	for i, r := range line {
		if units >= p.Character {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return start + len(line)
}

func (t *text) position(offset int) position {
	line := sort.SearchInts(t.starts, offset+1) - 1
	return position{line, len(utf16.Encode([]rune(t.body[t.starts[line]:offset])))}
}

func inName(r rune) bool {
	return r == '_' || r == '$' || unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// words returns the offsets, in a part of body, at which a word stands by itself.
func (t *text) words(word string, from, to int) (found []int) {
	for ; word != "" && from < to; from += len(word) {
		i := strings.Index(t.body[from:to], word)
		if i < 0 {
			break
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(t.body[:from])
		after, _ := utf8.DecodeRuneInString(t.body[from+len(word):])
		if !inName(before) && !inName(after) {
			found = append(found, from)
		}
	}
	return found
}

// lines returns the whole lines that a span touches.
func (t *text) lines(s span) string {
	var all []string
	for n := max(s.Start.Line, 0); n <= s.End.Line && n < len(t.starts); n++ {
		all = append(all, t.line(n))
	}
	return strings.Join(all, "\n")
}
