package lsp

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

type pipe struct {
	io.Reader
	io.Writer
	io.Closer
}

func bodiesIn(stream io.Reader) (bodies []string) {
	for f := newFrames(pipe{Reader: stream}); ; {
		body, err := f.next()
		if err != nil {
			return bodies
		}
		bodies = append(bodies, string(body))
	}
}

func FuzzFramesSurviveNoiseAndAnyPieces(f *testing.F) {
	f.Add("log: starting\n\n", "字\r\n\r\nContent-Length: 2\r\n\r\n")
	f.Add("content-LENGTH:2\r\nContent-Type: a\r\n\r\n{}Content-Length: -1\r\n\r\n", "")
	f.Add(strings.Repeat("x", 4090), "")
	f.Fuzz(func(t *testing.T, noise, text string) {
		var stream bytes.Buffer
		for range 2 {
			stream.WriteString(noise)
			_ = newFrames(pipe{Writer: &stream}).WriteObject(text) // A buffer takes everything.
		}
		whole, pieces := bodiesIn(bytes.NewReader(stream.Bytes())), bodiesIn(iotest.OneByteReader(&stream))
		if !slices.Equal(whole, pieces) {
			t.Errorf("whole it is %q, and in pieces %q", whole, pieces)
		}
		want, _ := json.Marshal(text) // A string always encodes.
		if indexFold([]byte(noise), lengthHeader) < 0 && !slices.Equal(whole, []string{string(want), string(want)}) {
			t.Errorf("it is %q", whole)
		}
	})
}
