package wire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	"slices"
	"strings"

	"keel/internal/model"
	"keel/internal/picture"
)

const (
	// maxImagesBase64 leaves room for text in a request of 20 MB.
	maxImagesBase64 = 16 << 20
	// defaultMaxImages is as many as Anthropic takes at their full size.
	defaultMaxImages = 20
)

// A gallery holds the images of one request in order, or notes in their place.
type gallery []Content

// omitted is the note in place of an image. With its path, the model can still ask about it.
func omitted(image *model.Image, why string) Content {
	if image.Path != "" {
		why += ". Its file is " + image.Path
	}
	return Content{Text: "[Image omitted: " + why + "]"}
}

// loadAll reads the newest images that fit in one request. The oldest go several
// at a time, since each change to them costs the prompt cache.
func (e *Encoder) loadAll(unread []*model.Image) gallery {
	limit := cmp.Or(e.Target.Rules.MaxImages, defaultMaxImages)
	step := max(limit/4, 1)
	dropped := (max(len(unread)-limit, 0) + step - 1) / step * step

	images, room := make(gallery, len(unread)), maxImagesBase64
	for i, each := range slices.Backward(unread) {
		if i >= dropped && room >= 0 {
			images[i] = e.load(each)
			room -= len(images[i].Base64)
		}
		if i < dropped || room < 0 {
			images[i] = omitted(each, "a request has room only for the newest ones")
		}
	}
	return images
}

func (g *gallery) next() Content {
	first := (*g)[0]
	*g = (*g)[1:]
	return first
}

// hang returns a copy of the user's turn with the next images in it, placed
// where the target reads them.
func (g *gallery) hang(turn Turn, rules Rules) Turn {
	var content []Content
	turn.Results = slices.Clone(turn.Results)
	for i := range turn.Results {
		result := &turn.Results[i]
		count := len(result.Images)
		result.Images = nil
		for range count {
			switch loaded := g.next(); {
			case !loaded.IsImage():
				result.Text += "\n" + loaded.Text
			case rules.ResultImages == ResultImagesInside:
				result.Images = append(result.Images, loaded)
			default:
				content = append(content, Content{Text: "Image from " + result.Name + " (call " + result.ID + "):"}, loaded)
			}
		}
	}
	for _, piece := range turn.Content {
		if piece.unread != nil {
			piece = g.next()
		}
		content = append(content, piece)
	}
	turn.Content = content
	return turn
}

// load reads an image. One that the provider would refuse becomes a note,
// since it would otherwise fail every later request of its session.
func (e *Encoder) load(unread *model.Image) Content {
	switch {
	case !e.Target.Vision:
		return omitted(unread, "this model is set up as text-only. To ask about an image file, call read with its path and a prompt")
	case e.ReadImage == nil:
		return omitted(unread, "it is not available")
	}
	data, err := e.ReadImage(unread.Hash)
	if err != nil {
		return omitted(unread, "it could not be read")
	}
	// The bytes name the format: providers refuse a type that is mislabelled.
	_, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch types := e.Target.Rules.ImageTypes; {
	case picture.TooLarge(data):
		return omitted(unread, "it is over 3.75 MB or 8,000 pixels a side; read shows a smaller copy of its file")
	case err != nil || !strings.Contains(types, format):
		return omitted(unread, "this model reads only "+types)
	}
	return Content{MediaType: "image/" + format, Base64: base64.StdEncoding.EncodeToString(data)}
}
