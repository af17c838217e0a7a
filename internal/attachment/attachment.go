// Package attachment takes in the files that people send with a message. Each is
// put where the session can read it, and the model is told its path. A picture
// goes to the model too.
package attachment

import (
	"bytes"
	"image"
	"mime"
	"path/filepath"
	"strings"
	"unicode"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/workspace"
)

const maxName = 200

// An Upload is a file that is stored, and can be sent with any message.
type Upload struct {
	Hash  string `json:"hash"`
	Name  string `json:"name"`
	Size  int    `json:"size" required:"false"`
	Image bool   `json:"image,omitempty" doc:"Whether a model can look at it."`
}

// Receive stores a file. One that is named as a picture must be one.
func Receive(blobs *blob.Store, name string, data []byte) (u Upload, err error) {
	if err := CheckName(name); err != nil {
		return u, err
	}
	_, format, err := image.DecodeConfig(bytes.NewReader(data))
	isImage := err == nil && blob.IsImageType("image/"+format) // A library may have registered other formats.
	switch {
	case len(data) == 0:
		return u, fault.Invalid.Mark(lang.Errorf("%s is empty.", name))
	case !isImage && blob.IsImageType(mime.TypeByExtension(strings.ToLower(filepath.Ext(name)))):
		return u, fault.Invalid.Mark(lang.Errorf("%s cannot be read as an image. It must be a PNG, JPEG, GIF or WebP file.", name))
	}
	hash, err := blobs.Put(data)
	return Upload{hash, name, len(data), isImage}, err
}

// CheckName reports why a file cannot have a name.
func CheckName(name string) error {
	odd := func(r rune) bool { return unicode.IsControl(r) || r == '/' || r == '\\' }
	if !filepath.IsLocal(name) || name == "." || len(name) > maxName || strings.ContainsFunc(name, odd) {
		return fault.Invalid.Mark(lang.Errorf("%.60q cannot be the name of a file: a name has at most %d bytes, and no slash.", name, maxName))
	}
	return nil
}

// Attach adds an upload to an input for the session that has a workspace.
func Attach(blobs *blob.Store, ws workspace.Workspace, input *journal.Input, u Upload) error {
	data, err := blobs.Get(u.Hash)
	if err != nil {
		return err
	}
	if u.Image {
		picture, err := blobs.PutForModel(data)
		input.Images = append(input.Images, picture)
		return err
	}
	if err := CheckName(u.Name); err != nil {
		return err
	}
	path, err := blobs.Lodge(u.Hash, ws.Files, u.Name)
	if err != nil {
		return err
	}
	input.Files = append(input.Files, journal.Attachment{Hash: u.Hash, Path: path, Size: len(data)})
	return nil
}
