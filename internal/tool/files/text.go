package files

import (
	"bytes"
	"context"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"keel/internal/snip"
)

// sniffSize is how much of a file decides what it is.
const sniffSize = 8 << 10

// A charset is how a file spells its text.
type charset struct {
	bom string
	// wide is set for UTF-16. Anything else is taken for UTF-8.
	wide encoding.Encoding
}

func charsetOf(head []byte) charset {
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return charset{bom: "\xef\xbb\xbf"}
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")): // UTF-32, which counts as binary.
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return charset{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return charset{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	}
	return charset{}
}

// isBinary judges a file by its start.
func isBinary(head []byte) bool {
	head = head[:min(len(head), sniffSize)]
	return bytes.HasPrefix(head, []byte("%PDF-")) || charsetOf(head).wide == nil && bytes.IndexByte(head, 0) >= 0
}

// sniff reads the start of a file into buf.
func sniff(file io.Reader, buf []byte) ([]byte, error) {
	n, err := io.ReadFull(file, buf[:sniffSize])
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = nil
	}
	return buf[:n], err
}

// textOf streams a file that has been sniffed, with no BOM and no UTF-16.
func textOf(ctx context.Context, head []byte, rest io.Reader) io.Reader {
	set := charsetOf(head)
	var text io.Reader = bytes.NewReader(head[len(set.bom):])
	if len(head) == sniffSize {
		text = io.MultiReader(text, interruptible{ctx, rest})
	}
	if set.wide != nil {
		return set.wide.NewDecoder().Reader(text)
	}
	return text
}

// An interruptible reader lets a stop end the way through a huge file.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// excerptWidth is how many bytes of a line are quoted.
const excerptWidth = 400

// excerpt returns a line, or of a long one the part around an offset.
func excerpt(line string, at int) string {
	const before = 100
	if len(line) <= excerptWidth {
		return line
	}
	start := snip.Boundary(line, max(0, at-before))
	end := snip.Boundary(line, start+excerptWidth)
	text := line[start:end]
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}
