package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"keel/internal/blob"
	"keel/internal/document"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/tool"
)

// partSize leaves room in a result for what is said around a part.
const partSize = 24 << 10

type fetchArgs struct {
	Address
	Page    int  `json:"page,omitempty" minimum:"0" doc:"Which part of a long text, or the first page of a PDF"`
	Whole   bool `json:"whole,omitempty" doc:"Keep menus and sidebars"`
	Refresh bool `json:"refresh,omitempty" doc:"Ignore the copy of the last 15 minutes"`
}

type fetcher struct {
	trail     Trail
	documents document.Reader
	cache     cache
}

func fetchTool(trail Trail, documents document.Reader) tool.Tool {
	f := &fetcher{trail: trail, documents: documents}
	return tool.NewLooking("web_fetch", "Read a web page as Markdown, or a text, PDF or image at an address. It runs no scripts and has no sign-ins; the browser does.", tool.ReadOnly, f.look, f.fetch)
}

// page returns the address without its fragment, which no site is sent.
func (a fetchArgs) page() (*url.URL, error) {
	page, err := a.Parse()
	if err == nil {
		page.Fragment, page.RawFragment = "", ""
	}
	return page, err
}

func (f *fetcher) look(ctx context.Context, env tool.Env, a fetchArgs) ([]permission.Target, error) {
	page, err := a.page()
	if err != nil {
		return nil, err
	}
	if _, fetched := f.cache.get(cacheKey{env.Session, page.String(), a.Whole}); fetched {
		return nil, nil
	}
	return f.trail.Targets(ctx, env, page)
}

func (f *fetcher) fetch(ctx context.Context, env tool.Env, a fetchArgs) (tool.Result, error) {
	page, _ := a.page() // It has been looked at.
	key := cacheKey{env.Session, page.String(), a.Whole}
	c, cached := f.cache.get(key)
	if !cached || a.Refresh || env.Visit(c.from.Hostname(), permission.Port(c.from), false) != nil {
		way := newRoute(env.Visit)
		d, err := way.get(ctx, page)
		if err == nil {
			c, err = f.contentOf(ctx, d, a.Whole)
		}
		if err != nil {
			return tool.Result{Untrusted: way.answered}, err
		}
		if c.status >= http.StatusMultipleChoices {
			return tool.Result{Untrusted: true}, fmt.Errorf("%s answered %d %s.\n%.1000s", c.from.Redacted(), c.status, http.StatusText(c.status), c.text)
		}
		f.cache.put(key, c)
	}
	result, err := f.show(ctx, env, c, a.Page)
	result.Untrusted = true
	return result, err
}

// A content is a download that has been made readable: a text, or else still the data of a picture or a document.
type content struct {
	download
	text string
}

func (f *fetcher) contentOf(ctx context.Context, d download, whole bool) (c content, err error) {
	sniffed := http.DetectContentType(d.data)
	stated, _, _ := mime.ParseMediaType(cmp.Or(d.contentType, sniffed)) // A bad one is no type.
	isHTML := stated == "text/html" || stated == "application/xhtml+xml"
	// A text may begin as a bitmap does, with "BM", or hold a control character. Only a page gets away with a zero.
	isBinary := document.Maybe(d.data) || bytes.IndexByte(d.data, 0) >= 0 && (!isHTML || sniffed != "application/octet-stream")
	if isBinary && !strings.HasPrefix(sniffed, "text/") {
		return content{download: d}, nil
	}
	c.text, err = decoded(d.data, d.contentType)
	if c.download, c.data = d, nil; err == nil && isHTML {
		c.text, err = f.documents.ReadWebPage(ctx, document.Bytes([]byte(c.text)), document.WebPage{Address: d.from.String(), Whole: whole})
	}
	return c, err
}

// declaration finds what the library does not look for: XML's, and a page's that comes late.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)
})

// decoded reads a text in its own charset. One that declares none in its header is UTF-8 if it can be.
func decoded(data []byte, contentType string) (string, error) {
	encoding, _, certain := charset.DetermineEncoding(data, contentType)
	if !certain && utf8.Valid(data) {
		return string(data), nil
	}
	const head = 64 << 10
	if stated := declaration().FindSubmatch(data[:min(len(data), head)]); !certain && stated != nil {
		encoding, _, _ = charset.DetermineEncoding(data, "text/plain; charset="+string(stated[1]))
	}
	text, err := encoding.NewDecoder().Bytes(data)
	return string(bytes.TrimPrefix(text, []byte("\ufeff"))), err
}

func (f *fetcher) show(ctx context.Context, env tool.Env, c content, part int) (tool.Result, error) {
	switch kind := http.DetectContentType(c.data); {
	case c.data == nil && env.Inner() && part == 0: // A script may parse it.
		return tool.Result{Text: c.text}, nil
	case c.data == nil:
		text, err := Part(cmp.Or(c.text, "[The page has no text. If scripts write it, use the browser.]"), part)
		return tool.Result{Text: "From " + c.from.Redacted() + "\n\n" + text}, err
	case blob.IsImageType(kind):
		return tool.Result{Text: "An image from " + c.from.Redacted(), Images: [][]byte{c.data}}, nil
	case document.Maybe(c.data):
		return f.showDocument(ctx, c, part)
	default:
		return tool.Result{}, fmt.Errorf("it is a binary file (%s, %d bytes), which cannot be read as a page. Download it with the browser or bash", kind, len(c.data))
	}
}

func (f *fetcher) showDocument(ctx context.Context, c content, from int) (tool.Result, error) {
	part, err := f.documents.Read(ctx, document.Bytes(c.data), document.Query{From: from, Budget: partSize})
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", c.from.Redacted(), err)
	}
	text := "From " + c.from.Redacted() + "\n\n" + part.Markdown()
	if part.Next > 0 && part.NextSheet == "" {
		text = tool.Lines(text, fmt.Sprintf("[It has %d %ss. Continue with page=%d.]", part.Total, part.Kind.Unit(), part.Next))
	} else if part.Next > 0 {
		text = tool.Lines(text, "[The workbook goes on. For the rest, download it with the browser, and use read.]")
	}
	return tool.Result{Text: text}, nil
}

// Part returns one of a long text's parts, which end with a line where they can, and says how to go on.
func Part(text string, number int) (string, error) {
	var parts []string
	for len(text) > partSize {
		end := strings.LastIndexByte(text[:partSize], '\n') + 1
		if end < partSize/2 {
			end = snip.Boundary(text, partSize)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	switch parts, number = append(parts, text), max(number, 1); {
	case number > len(parts):
		return "", fmt.Errorf("page %d is past the last, which is %d", number, len(parts))
	case len(parts) == 1:
		return text, nil
	case number == len(parts):
		return tool.Lines(text, fmt.Sprintf("[Page %d of %[1]d.]", number)), nil
	}
	return tool.Lines(parts[number-1], fmt.Sprintf("[Page %d of %d. Continue with page=%d.]", number, len(parts), number+1)), nil
}
