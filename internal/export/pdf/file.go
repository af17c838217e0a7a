package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/draw"
	"image/png"

	"keel/internal/export/doc"
)

// A ref is the number of an object.
type ref int

func (r ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// A file is the objects of a PDF.
type file struct {
	objects [][]byte
	zip     *zlib.Writer
}

// reserve returns the first of some objects, so that they can be referred to before they are set.
func (f *file) reserve(count int) ref {
	f.objects = append(f.objects, make([][]byte, count)...)
	return ref(len(f.objects) - count + 1)
}

func (f *file) set(r ref, format string, args ...any) ref {
	f.objects[r-1] = fmt.Appendf(nil, format, args...)
	return r
}

func (f *file) add(format string, args ...any) ref { return f.set(f.reserve(1), format, args...) }

func (f *file) stream(entries string, data []byte) ref {
	return f.add("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

func (f *file) compressed(entries string, data []byte) ref {
	var packed bytes.Buffer
	f.zip.Reset(&packed)
	_, _ = f.zip.Write(data) // A buffer takes anything.
	_ = f.zip.Close()
	return f.stream(entries+"/Filter/FlateDecode", packed.Bytes())
}

func (f *file) image(i *doc.Image) (ref, error) {
	entries := fmt.Sprintf("/Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8", i.Width, i.Height)
	if i.Format == "jpeg" {
		return f.stream(entries+"/Filter/DCTDecode", i.Data), nil
	}
	decoded, err := png.Decode(bytes.NewReader(i.Data))
	if err != nil {
		return 0, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	rgb := pixels.Pix[:0]
	for at := 0; at < len(pixels.Pix); at += 4 {
		rgb = append(rgb, pixels.Pix[at:at+3]...)
	}
	return f.compressed(entries, rgb), nil
}

func (f *file) bytes(catalog, info ref) []byte {
	out := bytes.NewBufferString("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(f.objects)+1)
	for i, object := range f.objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "%strailer\n<</Size %d/Root %v/Info %v>>\nstartxref\n%d\n%%%%EOF\n", table, len(f.objects)+1, catalog, info, out.Len())
	return out.Bytes()
}

// quote returns a string that people will read.
func quote(text string) string { return "<FEFF" + hexUTF16(text) + ">" }
