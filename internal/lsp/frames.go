package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"sync"

	"keel/internal/snip"
)

const (
	maxFrame     = 64 << 20
	lengthHeader = "content-length:"
	// quoted is how much of what makes no sense an error shows.
	quoted = 200
)

// frames is the protocol's framing, as a [jsonrpc2.ObjectStream]. It counts bytes, however they arrive.
// What is not a frame, such as a line of a server's log, is skipped, and kept for errors to quote.
type frames struct {
	io.WriteCloser
	in *bufio.Reader
	// spoilt is signalled for a frame that had to be skipped, and may have been an answer.
	spoilt chan struct{}
	// ended is closed once reading has failed, with cause.
	ended chan struct{}
	cause error

	mu       sync.Mutex
	nonsense string
}

func newFrames(pipe io.ReadWriteCloser) *frames {
	return &frames{WriteCloser: pipe, in: bufio.NewReader(pipe), spoilt: make(chan struct{}, 1), ended: make(chan struct{})}
}

func (f *frames) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err == nil {
		_, err = f.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(body)), body...))
	}
	return err
}

func (f *frames) ReadObject(message any) error {
	for {
		body, err := f.next()
		if err != nil {
			f.cause = err
			close(f.ended)
			return err
		}
		if json.Unmarshal(body, message) == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero()
		f.spoil("a frame that is not a JSON-RPC message", body)
	}
}

// next returns the body of the next frame.
func (f *frames) next() ([]byte, error) {
	for length := -1; ; {
		line, err := f.line()
		line = bytes.TrimSpace(line)
		switch at := indexFold(line, lengthHeader); {
		case at >= 0:
			f.note("text outside a frame", line[:at])
			if length, _ = strconv.Atoi(string(bytes.TrimSpace(line[at+len(lengthHeader):]))); length <= 0 || length > maxFrame {
				f.spoil("a frame with an impossible length", line[at:])
				length = -1
			}
		case len(line) == 0 && length > 0 && err == nil:
			body := make([]byte, length)
			n, err := io.ReadFull(f.in, body)
			if err != nil {
				f.note(fmt.Sprintf("only %d bytes of a frame of %d", n, length), body[:n])
			}
			return body, err
		case length < 0 && indexFold(line, "content-type:") != 0:
			f.note("text outside a frame", line)
		}
		if err != nil {
			return nil, err
		}
	}
}

// line returns the next. Of a long one it keeps the start, to quote, and the end, where a header may be.
func (f *frames) line() (line []byte, _ error) {
	for {
		piece, err := f.in.ReadSlice('\n')
		if line = append(line, piece...); !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
		line = append(line[:quoted], line[len(line)-quoted:]...)
	}
}

// indexFold is [bytes.Index] in any case. Lowering the line first could change its length.
func indexFold(line []byte, word string) int {
	for i := range len(line) - len(word) + 1 {
		if bytes.EqualFold(line[i:i+len(word)], []byte(word)) {
			return i
		}
	}
	return -1
}

func (f *frames) note(what string, received []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(received) > 0 && (len(f.nonsense) < 2*quoted || what != "text outside a frame") {
		f.nonsense = fmt.Sprintf("%s It sent %s: %q.", snip.Tail(f.nonsense, 4*quoted), what, received[:min(len(received), quoted)])
	}
}

func (f *frames) spoil(what string, received []byte) {
	f.note(what, received)
	select {
	case f.spoilt <- struct{}{}:
	default:
	}
}

// skipped returns a sentence, with a space before it, on each of the last things that were not frames.
func (f *frames) skipped() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.nonsense
}

// lastWords keeps the start and the end of what a server prints as errors. A crash has its cause at one or the other.
type lastWords struct {
	mu   sync.Mutex
	text string
}

func (w *lastWords) Write(more []byte) (int, error) {
	const kept = 1200
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = snip.Ends(w.text+string(more), kept, " … ")
	return len(more), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text
}
