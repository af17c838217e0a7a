package picture

import (
	"bytes"
	"errors"
	"image"
	_ "image/gif"  // Registers its decoder.
	_ "image/jpeg" // Likewise.
	_ "image/png"  // Likewise.
	"sync"

	_ "golang.org/x/image/webp" // Likewise.
)

// ErrVast is for an image with more pixels than were allowed. A small file can claim any number.
var ErrVast = errors.New("too many pixels")

// vastOne is held for each image of many pixels, so that several at once take the memory of one.
var vastOne sync.Mutex

// Decode lends an image of at most so many pixels to a function. What is no image at all gives [image.ErrFormat].
func Decode(data []byte, mostPixels int64, use func(source image.Image, format string) error) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch pixels := int64(config.Width) * int64(config.Height); {
	case err != nil:
		return err
	case pixels == 0:
		return image.ErrFormat
	case pixels > mostPixels:
		return ErrVast
	case pixels > scaledPixels:
		vastOne.Lock()
		defer vastOne.Unlock()
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return use(source, format)
}
