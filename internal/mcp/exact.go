package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// exactKey is where a result's _meta has its structured content as text. The SDK
// reads every number as a float64, which would round a large id.
const exactKey = "keel/structuredContent"

// keepExact returns a message with its structured content, if any, copied to [exactKey].
func keepExact(message []byte) []byte {
	var whole, result, meta map[string]json.RawMessage
	if !bytes.Contains(message, []byte(`"structuredContent"`)) || json.Unmarshal(message, &whole) != nil ||
		json.Unmarshal(whole["result"], &result) != nil || !hasLongNumber(result["structuredContent"]) {
		return message
	}
	if json.Unmarshal(result["_meta"], &meta) != nil || meta == nil {
		meta = map[string]json.RawMessage{}
	}
	encode := func(value any) []byte {
		encoded, _ := json.Marshal(value) // It came from JSON.
		return encoded
	}
	meta[exactKey] = encode(string(encode(result["structuredContent"])))
	result["_meta"] = encode(meta)
	whole["result"] = encode(result)
	return encode(whole)
}

// hasLongNumber reports whether text has more digits in a row than a float64 is sure to hold.
func hasLongNumber(text []byte) bool {
	for digits := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(digits) > 15 {
			return true
		}
	}
	return false
}

// An exactBody applies [keepExact] to a response: one message, or a stream of events.
type exactBody struct {
	io.Closer
	pieces  *bufio.Scanner
	pending bytes.Buffer
}

func newExactBody(response *http.Response) *exactBody {
	b := &exactBody{Closer: response.Body, pieces: bufio.NewScanner(response.Body)}
	events := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	b.pieces.Buffer(nil, sdk.DefaultMaxLineLength)
	b.pieces.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\n') + 1; events && end > 0 {
			if message, ok := bytes.CutPrefix(data[:end-1], []byte("data:")); ok {
				return end, bytes.Join([][]byte{[]byte("data:"), keepExact(message), []byte("\n")}, nil), nil
			}
			return end, data[:end], nil
		}
		if atEOF && len(data) > 0 {
			return len(data), keepExact(data), nil
		}
		return 0, nil, nil
	})
	return b
}

func (b *exactBody) Read(p []byte) (int, error) {
	if b.pending.Len() == 0 {
		if b.pieces.Scan() {
			b.pending.Write(b.pieces.Bytes())
		} else if err := b.pieces.Err(); err != nil {
			return 0, err
		}
	}
	return b.pending.Read(p)
}
