// Package web is the app that browsers run. Its build is committed in dist and
// embedded, so that installing Keel needs no Node. The files are the same for
// everybody and hold no data, so anybody who may reach Keel may have them.
package web

import (
	"compress/gzip"
	"embed"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
)

//go:embed all:dist
var built embed.FS

// policy lets a page run Keel's own scripts, and load nothing from elsewhere.
// Formulas and diagrams need inline styles.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src 'self' blob:; " +
	"font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Serve answers with a file of the build, or with the app itself for any path
// that could be one of its pages.
func Serve(w http.ResponseWriter, r *http.Request) {
	name, caching := path.Join("dist", path.Clean("/"+r.URL.Path)), "no-cache"
	hashed := strings.HasPrefix(name, "dist/assets/")
	switch info, err := fs.Stat(built, name); {
	case hashed && err == nil:
		caching = "max-age=31536000, immutable"
	case hashed:
		http.NotFound(w, r)
		return
	case err != nil || info.IsDir():
		name = "dist/index.html"
	}
	header := w.Header()
	header.Set("Cache-Control", caching)
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Vary", "Accept-Encoding")
	if isText(name) && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		compress(w, name)
	} else {
		http.ServeFileFS(w, r, built, name)
	}
}

func isText(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".css"}, path.Ext(name))
}

// compress works afresh for each request, since a browser asks only once.
func compress(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("Content-Encoding", "gzip")
	file, _ := built.Open(name)                               // It is embedded.
	packed, _ := gzip.NewWriterLevel(w, gzip.BestCompression) // The level is valid.
	_, _ = io.Copy(packed, file)                              // The client has gone.
	_ = packed.Close()
}
