package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// Upright draws an image on white at the scale s, turned as the Exif data of its file says.
func Upright(source image.Image, file []byte, s float64) *image.RGBA {
	size := source.Bounds().Size()
	if source.Bounds().Min != (image.Point{}) { // A GIF's first frame need not start in its corner.
		moved := image.NewRGBA(image.Rectangle{Max: size})
		draw.Copy(moved, image.Point{}, source, source.Bounds(), draw.Src, nil)
		source = moved
	}
	w, h := max(1, s*float64(size.X)), max(1, s*float64(size.Y))
	turn := [...]f64.Aff3{
		{s, 0, 0, 0, s, 0},
		{-s, 0, w, 0, s, 0},
		{-s, 0, w, 0, -s, h},
		{s, 0, 0, 0, -s, h},
		{0, s, 0, s, 0, 0},
		{0, -s, h, s, 0, 0},
		{0, -s, h, -s, 0, w},
		{0, s, 0, -s, 0, w},
	}[orientation(file)-1]
	if turn[0] == 0 {
		w, h = h, w
	}
	canvas := image.NewRGBA(image.Rect(0, 0, int(w), int(h)))
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Transform(canvas, turn, source, source.Bounds(), draw.Over, nil)
	return canvas
}

// orientation finds that entry of a photograph's Exif data, in either order of bytes. 1 is upright.
func orientation(data []byte) int {
	_, exif, _ := bytes.Cut(data[:min(len(data), 64<<10)], []byte("Exif\x00\x00"))
	order, entry := binary.ByteOrder(binary.LittleEndian), "\x12\x01\x03\x00\x01\x00\x00\x00"
	if bytes.HasPrefix(exif, []byte("MM")) {
		order, entry = binary.BigEndian, "\x01\x12\x00\x03\x00\x00\x00\x01"
	}
	if _, value, _ := bytes.Cut(exif, []byte(entry)); len(value) >= 2 {
		if turn := order.Uint16(value); 1 <= turn && turn <= 8 {
			return int(turn)
		}
	}
	return 1
}
