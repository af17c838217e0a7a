package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"testing"
)

// photograph returns the start of a JPEG whose Exif data has a camera's make, then an orientation, and then a tail.
func photograph(order binary.AppendByteOrder, turn uint16, tail []byte) []byte {
	file := []byte("\xff\xd8\xff\xe1\xff\xffExif\x00\x00II")
	if order == binary.BigEndian {
		copy(file[len(file)-2:], "MM")
	}
	file = order.AppendUint16(order.AppendUint32(order.AppendUint16(file, 42), 8), 2)
	entry := func(tag, kind uint16, count uint32, value []byte) {
		file = append(order.AppendUint32(order.AppendUint16(order.AppendUint16(file, tag), kind), count), value...)
	}
	entry(0x10f, 2, 4, []byte("Cam\x00"))
	entry(0x112, 3, 1, order.AppendUint16(order.AppendUint16(nil, turn), 0))
	return append(file, tail...)
}

func FuzzExifIsReadAlikeInEitherOrderOfBytes(f *testing.F) {
	for turn := range uint16(10) {
		f.Add(turn, photograph(binary.BigEndian, 3, nil)) // As a thumbnail has its own.
	}
	f.Add(uint16(0x105), []byte{})
	f.Fuzz(func(t *testing.T, turn uint16, tail []byte) {
		want := 1
		if 1 <= turn && turn <= 8 {
			want = int(turn)
		}
		for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
			if got := orientation(photograph(order, turn, tail)); got != want {
				t.Errorf("%d in %v is read as %d", turn, order, got)
			}
		}
		if got := orientation(tail); got < 1 || got > 8 {
			t.Errorf("the tail alone is read as %d", got)
		}
	})
}

func FuzzTurningLosesNoPixel(f *testing.F) {
	for turn := range uint16(9) {
		f.Add(turn, uint8(2), uint8(1), uint8(7), uint8(3))
	}
	f.Fuzz(func(t *testing.T, turn uint16, width, height, left, top uint8) {
		source := image.NewGray(image.Rect(0, 0, 1+int(width%15), 1+int(height%15)).Add(image.Pt(int(left), int(top))))
		for i := range source.Pix {
			source.Pix[i] = uint8(i)
		}
		turned, shades := Upright(source, photograph(binary.LittleEndian, turn, nil), 1), map[color.Color]bool{}
		for y := range turned.Rect.Dy() {
			for x := range turned.Rect.Dx() {
				shades[turned.At(x, y)] = true
			}
		}
		if len(shades) != len(source.Pix) || shades[color.RGBA{255, 255, 255, 255}] {
			t.Errorf("%v became %v, with %d of its pixels", source.Rect, turned.Rect, len(shades))
		}
	})
}
