package agent

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
)

// imageType returns the media type of an image that a browser shows and cannot run.
func imageType(data []byte) (string, error) {
	if found := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, found) {
		return found, nil
	}
	return "", fault.Invalid.Mark(lang.Errorf("An avatar must be a PNG, JPEG, GIF or WebP image."))
}

// SetAvatar saves an image in an agent's folder, and makes it the avatar.
func (r *Roster) SetAvatar(id string, image []byte) error {
	mediaType, err := imageType(image)
	if err = cmp.Or(r.Check(id), err); err != nil {
		return err
	}
	name := "avatar." + strings.TrimPrefix(mediaType, "image/")
	path := filepath.Join(r.Home.Agent(id), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(image)); err != nil {
		return err
	}
	return r.update(id, func(a *config.Agent) { a.Avatar = name })
}

// Avatar returns an agent's image, and its media type.
func (r *Roster) Avatar(id string) (image []byte, mediaType string, err error) {
	profile, err := r.Get(id)
	if err != nil {
		return nil, "", err
	}
	if !profile.HasImage() {
		return nil, "", fault.NotFound.Mark(lang.Errorf("The avatar of %s is not an image.", id))
	}
	if image, err = os.ReadFile(filepath.Join(r.Home.Agent(id), profile.Avatar)); errors.Is(err, fs.ErrNotExist) {
		return nil, "", fault.NotFound.Mark(err)
	} else if err == nil {
		mediaType, err = imageType(image)
	}
	return image, mediaType, err
}
