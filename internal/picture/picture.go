// Package picture makes smaller copies of images, the right way up. It never changes an original.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // Registers its decoder.
	"image/jpeg"
	_ "image/png" // Likewise.
	"math"
	"sync"

	_ "golang.org/x/image/webp" // Likewise.
)

const (
	// MaxBytes is what every provider accepts. Anthropic's 5 MB is of base64.
	MaxBytes = 5_000_000 / 4 * 3
	// MaxSide is likewise, in pixels.
	MaxSide = 8000
	// scaledPixels is as much as any of them looks at.
	scaledPixels = 4_000_000

	// MaxSourceBytes and maxSourcePixels are what Keel will decode: a small file can claim to be a vast picture.
	MaxSourceBytes  = 64 << 20
	maxSourcePixels = 100_000_000
)

// shrinking is held for each large image, so that many at once take the memory of one.
var shrinking sync.Mutex

// TooLarge reports whether a provider may refuse an image for its size.
func TooLarge(data []byte) bool {
	config, _, _ := image.DecodeConfig(bytes.NewReader(data)) // What is no image has no sides.
	return len(data) > MaxBytes || max(config.Width, config.Height) > MaxSide
}

// Fit returns an image, or a JPEG of it if it is [TooLarge], and tells a model its size. An error completes "The file is".
func Fit(data []byte) (fitted []byte, about string, err error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if len(data) > MaxSourceBytes || int64(config.Width)*int64(config.Height) > maxSourcePixels {
		return nil, "", errors.New("too large an image to open (over 64 MB or 100 megapixels). Make a smaller copy with bash")
	}
	large := TooLarge(data)
	if large {
		shrinking.Lock()
		defer shrinking.Unlock()
	}
	// Even one that fits is decoded, since a provider would refuse the whole request over a damaged image.
	var picture image.Image
	if err == nil {
		picture, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, "", fmt.Errorf("a damaged or unsupported image (%w). Try converting it to PNG with bash", err)
	}
	about = fmt.Sprintf("%s image, %dx%d", format, config.Width, config.Height)
	if !large {
		return data, about, nil
	}
	for exif := data; ; exif = nil { // It is turned once.
		width, height := float64(picture.Bounds().Dx()), float64(picture.Bounds().Dy())
		factor := min(0.95, MaxSide/max(width, height), math.Sqrt(scaledPixels/(width*height)))
		// Halving averages every pixel. One longer step would skip thin lines.
		if picture = Upright(picture, exif, max(factor, 0.5)); factor < 0.5 {
			continue
		}
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85}); err != nil || encoded.Len() <= MaxBytes {
			return encoded.Bytes(), fmt.Sprintf("%s, shown at %dx%d", about, picture.Bounds().Dx(), picture.Bounds().Dy()), err
		}
	}
}
