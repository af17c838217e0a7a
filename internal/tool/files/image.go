package files

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/gif" // Registers its decoder.
	"image/jpeg"
	_ "image/png" // Likewise.
	"io"
	"math"
	"net/http"
	"slices"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // Likewise.

	"keel/internal/tool"
)

const (
	// What providers accept. Their 5 MB is of base64.
	maxImageBytes = 5_000_000 / 4 * 3
	maxImageSide  = 8000
	// scaledPixels is as much as any of them looks at.
	scaledPixels = 4_000_000

	// What Keel will decode: a small file can claim to be a vast picture.
	maxSourceBytes  = 64 << 20
	maxSourcePixels = 100_000_000
)

// readAndLook gives words in place of the images that were read, to a caller that cannot see them:
// a text-only model, or a script that asks something.
func readAndLook(ctx context.Context, env tool.Env, args readArgs) (tool.Result, error) {
	result, err := read(ctx, env, args)
	if err != nil || len(result.Images) == 0 || env.Look == nil || env.Inner() && args.Prompt == "" {
		return result, err
	}
	answer, err := env.Look(ctx, args.Prompt, result.Images, !env.Inner())
	switch {
	case err != nil:
		result.Images = nil
		return result, err
	case answer != "":
		result.Text, result.Images = tool.Lines(result.Text, "[Another model looked for you. Read again with a prompt to ask it more.]", answer), nil
	}
	return result, nil
}

func isImage(head []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, http.DetectContentType(head))
}

func readImage(path string, file io.Reader) (tool.Result, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxSourceBytes+1))
	if err != nil {
		return tool.Result{}, err
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if len(data) > maxSourceBytes || int64(config.Width)*int64(config.Height) > maxSourcePixels {
		return tool.Result{}, fmt.Errorf("%s is too large an image to open (over 64 MB or 100 megapixels). Make a smaller copy with bash", path)
	}
	// Even one that fits is decoded, since a provider would refuse the whole
	// request over a damaged image.
	var picture image.Image
	if err == nil {
		picture, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s is a damaged or unsupported image (%w). Try converting it to PNG with bash", path, err)
	}

	about := fmt.Sprintf("%s image, %dx%d", format, config.Width, config.Height)
	if len(data) > maxImageBytes || max(config.Width, config.Height) > maxImageSide {
		if picture, data, err = shrink(picture); err != nil {
			return tool.Result{}, err
		}
		about += fmt.Sprintf(", shown at %dx%d", picture.Bounds().Dx(), picture.Bounds().Dy())
	}
	return tool.Result{Text: "[" + about + ".]", Images: [][]byte{data}}, nil
}

// shrink makes a picture into a JPEG that providers accept.
func shrink(picture image.Image) (image.Image, []byte, error) {
	for {
		width, height := float64(picture.Bounds().Dx()), float64(picture.Bounds().Dy())
		factor := min(0.95, maxImageSide/max(width, height), math.Sqrt(scaledPixels/(width*height)))
		// Halving averages every pixel. One longer step would skip thin lines.
		if picture = scale(picture, max(factor, 0.5)); factor < 0.5 {
			continue
		}
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85}); err != nil || encoded.Len() <= maxImageBytes {
			return picture, encoded.Bytes(), err
		}
	}
}

// scale resizes a picture onto white, as JPEG has no transparency.
func scale(picture image.Image, factor float64) image.Image {
	side := func(n int) int { return max(1, int(float64(n)*factor)) }
	scaled := image.NewRGBA(image.Rect(0, 0, side(picture.Bounds().Dx()), side(picture.Bounds().Dy())))
	draw.Draw(scaled, scaled.Bounds(), image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(scaled, scaled.Bounds(), picture, picture.Bounds(), draw.Over, nil)
	return scaled
}
