package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
)

// maxPiece limits one row, one string, or what stands before or after them all.
const maxPiece = 64 << 20

// A splitter cuts a long list of elements apart without parsing them, which is many times quicker. So a page of a
// sheet costs little more than unpacking it. It can, since in XML every < that is not in a comment or CDATA begins a tag.
type splitter struct {
	*bufio.Scanner
	// head is all that comes before the first element. prefix is that of the list's tags, with its colon.
	head   []byte
	prefix string
	// root is the name of the part's outermost element.
	root string
	// opens begins an element, and closes ends the list.
	opens, closes []byte
	// rest is what has not been scanned.
	rest io.Reader
	// ended says that the present piece is the tail: the end of the list, and all after it.
	ended bool
	// searched is how much of an unfinished piece is known not to hold the next.
	searched int
}

// split starts on the elements with some name, in the list with another.
func (a *archive) split(part, list, element string) (*splitter, error) {
	content, err := a.open(part)
	if err != nil {
		return nil, err
	}
	var read bytes.Buffer
	p := newParser(io.TeeReader(content, &read))
	root, err := p.next(nil)
	n := root
	for err == nil && n != nil && n.name != list {
		if n, err = p.next(root); n != nil && n.name != list {
			err = p.fill(n, 0)
		}
	}
	if err != nil || n == nil {
		return nil, err
	}
	s := &splitter{head: bytes.Clone(read.Next(n.open)), prefix: n.qualifier(), root: root.qualifier() + root.name}
	s.opens, s.closes = []byte("<"+s.prefix+element), []byte("</"+s.prefix+list)
	rest := io.MultiReader(&read, content)
	if opening, empty := bytes.CutSuffix(s.head, []byte("/>")); empty {
		s.head, rest = slices.Concat(opening, []byte(">")), io.MultiReader(bytes.NewReader(s.closes), bytes.NewReader([]byte(">")), rest)
	}
	s.Scanner, s.rest = bufio.NewScanner(rest), rest
	s.Buffer(make([]byte, 256<<10), maxPiece)
	s.Split(s.cut)
	return s, nil
}

func (n *node) qualifier() string {
	if n.prefix == "" {
		return ""
	}
	return n.prefix + ":"
}

func (s *splitter) cut(data []byte, atEOF bool) (int, []byte, error) {
	if s.ended = s.ended || bytes.HasPrefix(data, s.closes); s.ended {
		if !atEOF || len(data) == 0 {
			return 0, nil, nil
		}
		return len(data), data, nil
	}
	for at := max(s.searched, 1); at < len(data); at++ {
		found := bytes.Index(data[at:], s.opens)
		if at += found; found < 0 || at+len(s.opens) == len(data) {
			break
		}
		if next := data[at+len(s.opens)]; next <= ' ' || next == '>' || next == '/' {
			s.searched = 0
			return at, data[:at], nil
		}
	}
	if s.searched = len(data) - len(s.opens); !atEOF { // The end of the list is looked for only once.
		return 0, nil, nil
	}
	if at := bytes.Index(data, s.closes); at > 0 {
		return at, data[:at], nil
	}
	return 0, nil, io.ErrUnexpectedEOF
}

// element reports whether the present piece is one, and not the tail or the space before the first.
func (s *splitter) element() bool { return !s.ended && bytes.HasPrefix(s.Bytes(), s.opens) }

func (s *splitter) parse() (*node, error) { return parse(bytes.NewReader(s.Bytes())) }

func (s *splitter) err() error {
	if errors.Is(s.Err(), bufio.ErrTooLong) {
		return Oversized.errorf("one row or text in it is over %d MB", maxPiece>>20)
	}
	return s.Err()
}

// rows yields the number of each in turn, or else an error, and stops at the tail.
func (s *splitter) rows() iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		var err error
		for number := 0; s.Scan() && !s.ended; {
			if !s.element() {
				continue
			}
			if number, err = s.rowNumber(number); !yield(number, err) {
				return
			}
		}
		if err = s.err(); err != nil {
			yield(0, err)
		}
	}
}

// rowNumber returns that of the present row, which need not say so if it follows the last.
func (s *splitter) rowNumber(last int) (int, error) {
	tag, _, _ := bytes.Cut(s.Bytes(), []byte(">"))
	_, rest, _ := bytes.Cut(tag, []byte(` r="`))
	digits, _, _ := bytes.Cut(rest, []byte(`"`))
	number, err := strconv.Atoi(string(digits))
	if err != nil {
		row, err := s.parse()
		if err != nil {
			return 0, err
		}
		if number = row.number("r"); number == 0 {
			number = last + 1
		}
	}
	if number <= last || number > maxRow {
		return 0, Corrupt.errorf("row %d follows row %d", number, last)
	}
	return number, nil
}

// has reports whether the present piece has a tag with one of some names, or with a longer name that begins so.
func (s *splitter) has(names ...string) bool {
	for _, name := range names {
		if bytes.Contains(s.Bytes(), []byte("<"+s.prefix+name)) {
			return true
		}
	}
	return false
}

// frame returns the part without its list's elements, once the present piece is the tail.
func (s *splitter) frame() (*node, error) {
	return parse(io.MultiReader(bytes.NewReader(s.head), bytes.NewReader(s.Bytes())))
}
