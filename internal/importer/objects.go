package importer

import (
	"bufio"
	"errors"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/lang"
)

// maxObject limits the JSON of one conversation, and so the memory that an import takes.
const maxObject = 64 << 20

// objects yields the outermost objects of a JSON text, each valid until the next. It follows
// only strings and braces, so that what is wrong within one object does not cost the rest,
// as it would with a decoder.
func objects(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		var (
			object                []byte
			depth                 int
			quoted, escaped, open bool
		)
		for {
			b, err := text.ReadByte()
			switch {
			case errors.Is(err, io.EOF) && depth == 0 && !open:
				return
			case errors.Is(err, io.EOF):
				yield(nil, lang.Errorf("The file breaks off before its end. Download it again."))
				return
			case err != nil:
				yield(nil, lang.Errorf("The file cannot be read to its end: %w", err))
				return
			case depth == 0 && b != '{':
				open = b == '[' || open && b != ']'
				continue
			case escaped:
				escaped = false
			case b == '"':
				quoted = !quoted
			case quoted:
				escaped = b == '\\'
			case b == '{':
				depth++
			case b == '}':
				depth--
			}
			if len(object) <= maxObject {
				object = append(object, b)
			}
			if depth > 0 {
				continue
			}
			if !yield(object, nil) {
				return
			}
			object = object[:0]
		}
	}
}
