package doc

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"keel/internal/picture"
)

// The limits on a document's images.
const (
	MaxImages     = 100
	MaxImageBytes = 50 << 20
	MaxPixels     = 50_000_000
	// maxSide is 300 dots to the inch across a page.
	maxSide = 2400
)

// An Image is upright, and holds nothing but its pixels: a photograph does not tell where it was taken.
type Image struct {
	// Number tells it from the document's others, from 1.
	Number int
	// Format is png, or jpeg in three channels.
	Format        string
	Data          []byte
	Width, Height int
}

// Fit returns its size in points, within a box. It is never enlarged beyond 96 dots to the inch.
func (i *Image) Fit(width, height float64) (w, h float64) {
	scale := min(0.75, width/float64(i.Width), height/float64(i.Height))
	return scale * float64(i.Width), scale * float64(i.Height)
}

// ImagePaths lists the files that [Parse] may load.
func ImagePaths(source string) (paths []string) {
	if !strings.Contains(source, "![") {
		return nil
	}
	tree, clean, err := read(source)
	if err != nil { // Parse reports it.
		return nil
	}
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		if image, ok := node.(*ast.Image); ok && len(paths) < MaxImages {
			if path, local := localPath(image.Destination.Value(clean)); local && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		for child := range node.Children() {
			visit(child)
		}
	}
	visit(tree)
	return paths
}

func localPath(target string) (path string, local bool) {
	path = strings.TrimPrefix(target, "file://")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	return path, path != "" && !strings.Contains(path, "://") && !strings.HasPrefix(path, "//")
}

// A gallery loads each of a document's images once.
type gallery struct {
	load   func(path string) ([]byte, error)
	byPath map[string]*Image
	size   int
}

func (g *gallery) get(path string) (*Image, error) {
	if known, tried := g.byPath[path]; tried {
		return known, nil
	}
	if strings.HasPrefix(path, "data:") {
		return nil, errors.New("an image must be a file, and not a data: address. Save it first")
	}
	tooMany := fmt.Errorf("the images are over the limit of %d files, or of %d MB in all", MaxImages, MaxImageBytes>>20)
	if len(g.byPath) == MaxImages || g.size > MaxImageBytes {
		return nil, tooMany
	}
	g.byPath[path] = nil
	data, err := g.load(path)
	if g.size += len(data); g.size > MaxImageBytes {
		return nil, tooMany
	}
	if err == nil {
		g.byPath[path], err = develop(data, len(g.byPath))
	}
	if err != nil {
		return nil, fmt.Errorf("the image %s cannot be used: %w", path, err)
	}
	return g.byPath[path], nil
}

func develop(data []byte, number int) (developed *Image, _ error) {
	err := picture.Decode(data, MaxPixels, func(source image.Image, format string) (err error) {
		canvas := picture.Upright(source, data, min(1, maxSide/float64(max(source.Bounds().Dx(), source.Bounds().Dy()))))
		var encoded bytes.Buffer
		if format == "jpeg" || source.ColorModel() == color.YCbCrModel {
			format, err = "jpeg", jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: 90})
		} else {
			format, err = "png", png.Encode(&encoded, canvas)
		}
		developed = &Image{number, format, encoded.Bytes(), canvas.Rect.Dx(), canvas.Rect.Dy()}
		return err
	})
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG, JPEG, GIF or WebP file")
	case errors.Is(err, picture.ErrVast):
		return nil, fmt.Errorf("it has over %d million pixels", MaxPixels/1_000_000)
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return developed, nil
}
