package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

const (
	chunkSize = 128 << 10
	// maxLine is the longest line that is searched, as it must be held whole.
	maxLine = 64 << 20
)

var errBinary = errors.New("is a binary file, which grep does not search. Try grep -a in bash")

// A scanner finds the lines that match a pattern, in one file after another.
type scanner struct {
	*pattern
	head, chunk, lower []byte
	// next holds, for each literal, the offset at which it was last found.
	next []int
}

func newScanner(p *pattern) *scanner {
	return &scanner{pattern: p, head: make([]byte, sniffSize), chunk: make([]byte, chunkSize), next: make([]int, len(p.literals))}
}

// scan reports each matching line, until match returns false.
func (s *scanner) scan(ctx context.Context, file io.Reader, match func(number int, line []byte) bool) error {
	head, err := sniff(file, s.head)
	if err != nil {
		return err
	} else if isBinary(head) {
		return errBinary
	}
	text := textOf(ctx, head, file)
	for number, held := 1, 0; ; {
		n, err := io.ReadFull(text, s.chunk[held:])
		held += n
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			s.search(s.chunk[:held], number, match)
			return nil
		} else if err != nil {
			return err
		}

		lines := s.chunk[:bytes.LastIndexByte(s.chunk, '\n')+1]
		switch {
		case !s.search(lines, number, match):
			return nil
		case len(lines) > 0:
			number += bytes.Count(lines, []byte{'\n'})
			held = copy(s.chunk, s.chunk[len(lines):])
		case held >= maxLine:
			return fmt.Errorf("line %d is over %d MB", number, maxLine>>20)
		default:
			s.chunk = append(s.chunk, make([]byte, held)...)
		}
	}
}

// search goes through whole lines, the first of which has the given number.
func (s *scanner) search(lines []byte, number int, match func(number int, line []byte) bool) bool {
	haystack := lines
	if s.folded {
		s.lower = appendLower(s.lower[:0], lines)
		haystack = s.lower
	}
	for i := range s.next {
		s.next[i] = -1
	}
	for at, counted := 0, 0; ; {
		hit := s.candidate(haystack, at)
		if hit >= len(lines) {
			return true
		}
		start := at + bytes.LastIndexByte(lines[at:hit], '\n') + 1
		line, _, _ := bytes.Cut(lines[start:], []byte{'\n'})
		at = start + len(line) + 1
		if line = bytes.TrimSuffix(line, []byte{'\r'}); s.regexp.Match(line) {
			number, counted = number+bytes.Count(lines[counted:start], []byte{'\n'}), start
			if !match(number, line) {
				return false
			}
		}
	}
}

// candidate returns an offset in the first line, from at on, that could match.
func (s *scanner) candidate(haystack []byte, at int) int {
	if at >= len(haystack) {
		return at
	}
	if len(s.literals) == 0 {
		return at + s.run.index(haystack[at:])
	}
	first := len(haystack)
	for i, l := range s.literals {
		if s.next[i] < at {
			s.next[i] = at + l.index(haystack[at:])
		}
		first = min(first, s.next[i])
	}
	return first
}
