package blob

import (
	"net/http"
	"slices"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/picture"
)

// IsImageType reports whether models accept pictures of a media type.
func IsImageType(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType)
}

// PutImage keeps a picture of a type that models accept.
func (s *Store) PutImage(data []byte) (model.Image, error) {
	mediaType := http.DetectContentType(data)
	if !IsImageType(mediaType) {
		return model.Image{}, fault.Invalid.Mark(lang.Errorf("An image must be a PNG, JPEG, GIF or WebP file, and this is %s.", mediaType))
	}
	hash, err := s.Put(data)
	return model.Image{Hash: hash, MediaType: mediaType}, err
}

// PutForModel is [Store.PutImage], but for a picture that is too large for a model it keeps a smaller copy too, and returns that.
func (s *Store) PutForModel(data []byte) (model.Image, error) {
	original, err := s.PutImage(data)
	if err != nil || !picture.TooLarge(data) {
		return original, err
	}
	if smaller, _, err := picture.Fit(data); err == nil { // Otherwise the model gets a note, and read tells it the cause.
		image, err := s.PutImage(smaller)
		image.Original = original.Hash
		return image, err
	}
	return original, nil
}
