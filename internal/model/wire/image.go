package wire

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/gif" // The formats that providers read.
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"strings"

	_ "golang.org/x/image/webp" // The one that the standard library lacks.
)

// The tightest limits among the providers, which are Anthropic's.
const (
	maxImageBase64 = 5 << 20
	maxImageSide   = 8000
)

// withImages returns a copy of the user's turn with its images loaded, or
// replaced by notes, and placed where the target reads them.
func (e *Encoder) withImages(turn Turn) Turn {
	var content []Content
	turn.Results = slices.Clone(turn.Results)
	for i := range turn.Results {
		result := &turn.Results[i]
		images := result.Images
		result.Images = nil
		for _, unread := range images {
			switch loaded := e.load(unread); {
			case !loaded.IsImage():
				result.Text += "\n" + loaded.Text
			case e.Target.Rules.ResultImages == ResultImagesInside:
				result.Images = append(result.Images, loaded)
			default:
				content = append(content, Content{Text: "Image from " + result.Name + " (call " + result.ID + "):"}, loaded)
			}
		}
	}
	for _, piece := range turn.Content {
		content = append(content, e.load(piece))
	}
	turn.Content = content
	return turn
}

// load reads an image. One that the provider would refuse becomes a note,
// since it would otherwise fail every later request of its session.
func (e *Encoder) load(content Content) Content {
	omitted := func(why string) Content { return Content{Text: "[Image omitted: " + why + ".]"} }
	switch {
	case content.unread == nil:
		return content
	case !e.Target.Vision:
		return omitted("this model is set up as text-only; if it reads images, its provider needs vision = true")
	case e.ReadImage == nil:
		return omitted("it is not available")
	}
	data, err := e.ReadImage(content.unread.Hash)
	if err != nil {
		return omitted("it could not be read")
	}
	// The bytes name the format: providers refuse a type that is mislabelled.
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch types := e.Target.Rules.ImageTypes; {
	case base64.StdEncoding.EncodedLen(len(data)) > maxImageBase64 || max(size.Width, size.Height) > maxImageSide:
		return omitted("it is over 3.75 MB or 8,000 pixels a side")
	case err != nil || !strings.Contains(types, format):
		return omitted("this model reads only " + types)
	}
	return Content{MediaType: "image/" + format, Base64: base64.StdEncoding.EncodeToString(data)}
}
