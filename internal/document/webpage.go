package document

import (
	"context"
	"io"
	"net/url"

	"keel/internal/document/article"
)

// A WebPage says how to read a source that is HTML in UTF-8.
type WebPage struct {
	// Address is where it came from. Whole keeps what surrounds its subject.
	Address string
	Whole   bool
}

// ReadWebPage returns one as Markdown.
func (r Reader) ReadWebPage(ctx context.Context, source Source, page WebPage) (string, error) {
	reply, err := r.ask(ctx, source, request{WebPage: &page})
	return reply.Markdown, err
}

func (p WebPage) read(content io.Reader) (string, error) {
	address, err := url.Parse(p.Address)
	if err != nil {
		return "", err
	}
	return article.Markdown(content, address, p.Whole)
}
