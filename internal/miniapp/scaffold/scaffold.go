// Package scaffold gives the files of a new app or extension, which works as it is.
package scaffold

import (
	"bytes"
	"embed"
	"io/fs"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/sdk"
)

// In a template, the id is my-id.
//
//go:embed templates
var templates embed.FS

// Files returns each file by its path, with slashes.
func Files(id string, extension bool) (map[string][]byte, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	kind := "app"
	if extension {
		kind = "extension"
	}
	files := map[string][]byte{"keel.d.ts": []byte(sdk.Types)}
	for _, dir := range []string{"templates/common", "templates/" + kind} {
		err := fs.WalkDir(templates, dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := templates.ReadFile(path)
			files[strings.TrimPrefix(path, dir+"/")] = bytes.ReplaceAll(text, []byte("my-id"), []byte(id))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// checkID applies the manifest's own rule.
func checkID(id string) error {
	field, _ := reflect.TypeFor[manifest.Manifest]().FieldByName("ID")
	longest, _ := strconv.Atoi(field.Tag.Get("maxLength"))
	if valid, _ := regexp.MatchString(field.Tag.Get("pattern"), id); !valid || len(id) > longest {
		return fault.Invalid.Mark(lang.Errorf("%q cannot be an app's id. Use up to %d lower-case letters, digits and single hyphens, starting with a letter.", id, longest))
	}
	return nil
}
