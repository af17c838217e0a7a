package fakemodel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"slices"
)

// The kinds of [Order].
const (
	Picture    = "picture"
	Speech     = "speech"
	Transcript = "transcript"
)

// An Order is a request for media that passed, in one form for both protocols.
type Order struct {
	Kind, Model string
	// Text is a picture's prompt, or what is to be spoken.
	Text string
	// Size is a picture's size or its ratio. Voice and Format are those of speech.
	Size, Voice, Format string
	// Files are the pictures to edit, or the recording.
	Files [][]byte
}

// A Product is the answer to an order. What it leaves out is made up.
type Product struct {
	// Data is a picture, and URL is where one is. Gemini has no URLs.
	Data []byte
	URL  string
	// Text is a transcript.
	Text string
	Fail Failure
	// Blocked has Gemini's filter end the reply.
	Blocked bool
}

// A Studio answers orders. The context ends when the client gives up.
type Studio func(context.Context, Order) Product

// Heard is what [Obliging] makes of any recording.
const Heard = "What is on my list today?"

// Obliging fills every order.
func Obliging(context.Context, Order) Product { return Product{Text: Heard} }

// Orders returns those that were accepted so far.
func (s *Server) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// fill records an order and has write answer it, unless the studio makes it fail.
func (s *Server) fill(w http.ResponseWriter, r *http.Request, o Order, write func(Product)) error {
	if !slices.Contains(s.config.Models, o.Model) {
		return Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf("The model %q does not exist.", o.Model), class: unknownModel}
	}
	s.mu.Lock()
	s.orders = append(s.orders, o)
	s.mu.Unlock()
	product := s.config.Studio(r.Context(), o)
	if product.Fail != "" {
		s.profile.writeFailure(w, s.profile.word(product.Fail))
		return nil
	}
	if product.Data == nil {
		product.Data = Sketch()
	}
	write(product)
	return nil
}

func refuseMedia(format string, args ...any) error {
	return Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf(format, args...)}
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Sketch returns the PNG file that is drawn unless the studio gives another.
func Sketch() []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 240, 160))
	for y := range 160 {
		for x := range 240 {
			picture.Set(x, y, color.RGBA{uint8(x), uint8(90 + y), 200, 255})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // It is written to memory.
	return file.Bytes()
}

const sampleRate = 24_000

// samples are half a second of silence.
func samples() []byte { return make([]byte, sampleRate) }

// Recording returns silence as "wav" or "mp3", which can be played, or as "opus", which has only that format's first marks.
func Recording(format string) []byte {
	switch cmp.Or(format, "mp3") {
	case "mp3": // Frames of 128 kbit/s at 44.1 kHz.
		return bytes.Repeat(append([]byte{0xff, 0xfb, 0x90, 0xc0}, make([]byte, 413)...), 20)
	case "opus":
		return slices.Concat([]byte("OggS"), make([]byte, 24), []byte("OpusHead"), make([]byte, 64))
	}
	number := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte("RIFF"), number(36+len(samples())), []byte("WAVEfmt "), number(16), []byte{1, 0, 1, 0},
		number(sampleRate), number(2*sampleRate), []byte{2, 0, 16, 0}, []byte("data"), number(len(samples())), samples())
}

// isRecording reports whether a file is of the format that its extension or its subtype names.
func isRecording(data []byte, named string) bool {
	marks := map[string][]string{
		"ogg": {"OggS"}, "wav": {"RIFF"}, "flac": {"fLaC"}, "webm": {"\x1a\x45\xdf\xa3"}, "m4a": {"ftyp"}, "mp4": {"ftyp"},
		"mp3": {"ID3", "\xff"}, "mpeg": {"ID3", "\xff"}, "mpga": {"ID3", "\xff"},
	}
	return slices.ContainsFunc(marks[named], func(mark string) bool { return bytes.Contains(data[:min(len(data), 8)], []byte(mark)) })
}

// isEditable reports whether a file is a picture of the type that it claims, and that can be edited.
func isEditable(data []byte, claimed string) bool {
	return http.DetectContentType(data) == claimed && slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, claimed)
}
