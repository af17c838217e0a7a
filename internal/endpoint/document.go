package endpoint

import (
	"mime"
	"strings"
)

// A Document is the output of a route that answers with a file to save.
type Document struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// Markdown returns a text as a file with a name.
func Markdown(name string, text []byte) *Document {
	filename := strings.ReplaceAll(name, "/", "-") + ".md"
	return &Document{"text/markdown; charset=utf-8", mime.FormatMediaType("attachment", map[string]string{"filename": filename}), text}
}
