// Package picture decodes images within bounds, and makes smaller copies of them, the right way up. It never changes an original.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math"
)

const (
	// MaxBytes is what every provider accepts. Anthropic's 5 MB is of base64.
	MaxBytes = 5_000_000 / 4 * 3
	// MaxSide is likewise, in pixels.
	MaxSide = 8000
	// scaledPixels is as much as any of them looks at.
	scaledPixels = 4_000_000

	// MaxSourceBytes and maxSourcePixels are what Keel will decode for a model.
	MaxSourceBytes  = 64 << 20
	maxSourcePixels = 100_000_000
)

// TooLarge reports whether a provider may refuse an image for its size.
func TooLarge(data []byte) bool {
	config, _, _ := image.DecodeConfig(bytes.NewReader(data)) // What is no image has no sides.
	return len(data) > MaxBytes || max(config.Width, config.Height) > MaxSide
}

// Fit returns an image, or a JPEG of it if it is [TooLarge], and tells a model its size. An error completes "The file is".
func Fit(data []byte) (fitted []byte, about string, err error) {
	err = ErrVast
	if len(data) <= MaxSourceBytes {
		// Even one that fits is decoded, since a provider would refuse the whole request over a damaged image.
		err = Decode(data, maxSourcePixels, func(source image.Image, format string) (err error) {
			fitted, about = data, fmt.Sprintf("%s image, %dx%d", format, source.Bounds().Dx(), source.Bounds().Dy())
			if TooLarge(data) {
				var size image.Point
				fitted, size, err = shrink(source, data)
				about += fmt.Sprintf(", shown at %dx%d", size.X, size.Y)
			}
			return err
		})
	}
	if errors.Is(err, ErrVast) {
		return nil, "", errors.New("too large an image to open (over 64 MB or 100 megapixels). Make a smaller copy with bash")
	} else if err != nil {
		return nil, "", fmt.Errorf("a damaged or unsupported image (%w). Try converting it to PNG with bash", err)
	}
	return fitted, about, nil
}

// shrink returns a JPEG that every provider accepts, and its size.
func shrink(picture image.Image, file []byte) ([]byte, image.Point, error) {
	for exif := file; ; exif = nil { // It is turned once.
		width, height := float64(picture.Bounds().Dx()), float64(picture.Bounds().Dy())
		factor := min(0.95, MaxSide/max(width, height), math.Sqrt(scaledPixels/(width*height)))
		// Halving averages every pixel. One longer step would skip thin lines.
		if picture = Upright(picture, exif, max(factor, 0.5)); factor < 0.5 {
			continue
		}
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85}); err != nil || encoded.Len() <= MaxBytes {
			return encoded.Bytes(), picture.Bounds().Size(), err
		}
	}
}
