package manifest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/lang"
)

// Files are all of a package's, by their paths from the folder of its manifest.
type Files map[string][]byte

// Has reports whether there is a file, however its path is written.
func (f Files) Has(name string) bool {
	_, has := f[path.Clean(name)]
	return has
}

// Text returns a file's, without its BOM and with plain line ends.
func (f Files) Text(name string) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f[path.Clean(name)])
	if err != nil || !utf8.Valid(data) {
		return "", lang.Errorf("%s is not UTF-8 text; save it as UTF-8.", name)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// Names returns the paths in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Digest returns a hash of every name and byte.
func (f Files) Digest() string {
	hash := sha256.New()
	for _, name := range f.Names() {
		fmt.Fprintf(hash, "%q %d\n", name, len(f[name]))
		hash.Write(f[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Migrations returns the paths of those, in the order in which they run.
func (f Files) Migrations() []string {
	return slices.DeleteFunc(f.Names(), func(name string) bool { return path.Dir(name) != "migrations" || path.Ext(name) != ".sql" })
}

var imageTypes = map[string]string{
	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
}

// DataURL returns an image as one, if there is such a file.
func (f Files) DataURL(name string) (url string, isImage bool) {
	kind := imageTypes[strings.ToLower(path.Ext(name))]
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(f[path.Clean(name)]), kind != "" && f.Has(name)
}
