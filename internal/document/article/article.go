// Package article turns a web page into Markdown that has what a reader came for: its text,
// tables and links, without the menus around them.
package article

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"keel/internal/snip"
)

const (
	// unseen is what no reader sees. A picture that is spelled out in its address would only burn tokens.
	unseen = `script, style, template, svg, [hidden]:not([hidden=until-found]), [style*="display:none"], [style*="display: none"], img[src^="data:"], img:not([src]), img:not([alt]), img[alt=""]`
	// surroundings are what a page says is not its subject.
	surroundings = `nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], body > header, body > footer, body > aside`
	// enough is how many bytes of text make a subject.
	enough = 200
)

// Markdown returns the readable part of a page that came from an address, or the whole of it.
func Markdown(source io.Reader, address *url.URL, whole bool) (string, error) {
	page, err := html.ParseWithOptions(source, html.ParseOptionEnableScripting(false))
	if err != nil {
		return "", err
	}
	title := titleOf(page)
	dom.RemoveNodes(dom.QuerySelectorAll(page, unseen), nil)
	standIn(page)
	resolveLinks(page, address)
	if !whole {
		page = subjectOf(page, address)
	}
	unwrapLayout(page)
	flattenCells(page)
	converted, err := newConverter().ConvertNode(page)
	text := strings.TrimSpace(string(converted))
	if title == "" || strings.HasPrefix(text, "# ") {
		return text, err
	}
	return strings.TrimSpace("# " + title + "\n\n" + text), err
}

func titleOf(page *html.Node) string {
	if title := dom.QuerySelector(page, "head > title"); title != nil {
		return snip.OneLine(dom.TextContent(title))
	}
	return ""
}

// standIn gives a page that says next to nothing itself what a browser would show in its place:
// its text for those without scripts, and links to its frames and to where it forwards.
func standIn(page *html.Node) {
	fallbacks := dom.QuerySelectorAll(page, "noscript")
	own := size(page)
	for _, fallback := range fallbacks {
		own -= size(fallback)
	}
	if own > enough {
		dom.RemoveNodes(fallbacks, nil)
		return
	}
	for _, fallback := range fallbacks {
		fallback.Data, fallback.DataAtom = "div", atom.Div
	}
	link := func(words, to string) {
		paragraph, a := dom.CreateElement("p"), dom.CreateElement("a")
		dom.SetAttribute(a, "href", to)
		dom.SetTextContent(a, words)
		paragraph.AppendChild(a)
		dom.DocumentElement(page).AppendChild(paragraph)
	}
	for _, frame := range dom.QuerySelectorAll(page, "frame[src], iframe[src]") {
		link("A frame of this page", dom.GetAttribute(frame, "src"))
	}
	for _, meta := range dom.QuerySelectorAll(page, "meta[http-equiv=refresh i]") {
		if _, to, found := strings.Cut(dom.GetAttribute(meta, "content"), "="); found {
			link("This page forwards to another", strings.Trim(to, `"' `))
		}
	}
}

func size(n *html.Node) int { return len(snip.OneLine(dom.TextContent(n))) }

func resolveLinks(page *html.Node, address *url.URL) {
	if base := dom.QuerySelector(page, "base[href]"); base != nil {
		stated, _ := address.Parse(dom.GetAttribute(base, "href")) // A bad one is ignored.
		address = cmp.Or(stated, address)
	}
	for _, node := range dom.QuerySelectorAll(page, "a[href], img") {
		attribute := map[string]string{"a": "href", "img": "src"}[node.Data]
		link := strings.TrimSpace(dom.GetAttribute(node, attribute))
		dom.RemoveAttribute(node, "title")
		if to, err := address.Parse(link); err != nil || strings.HasPrefix(link, "#") || to.Scheme == "javascript" || to.Scheme == "data" {
			dom.RemoveAttribute(node, attribute)
		} else {
			dom.SetAttribute(node, attribute, to.String())
		}
	}
}

// subjectOf takes a page's own word for what its subject is. Only where it gives none is
// that guessed, since guessing drops lists of links and can drop a table.
func subjectOf(page *html.Node, address *url.URL) *html.Node {
	dom.RemoveNodes(dom.QuerySelectorAll(page, surroundings), nil)
	for _, marker := range []string{"main, [role=main]", "article"} {
		if found := dom.QuerySelectorAll(page, marker); len(found) == 1 && size(found[0]) > min(enough, size(page)/2) {
			return found[0]
		}
	}
	const dataTables = "table:has(th)"
	guess, err := readability.FromDocument(page, address)
	if err != nil || guess.Node == nil || size(guess.Node) < max(enough, size(page)/4) ||
		dom.QuerySelector(page, dataTables) != nil && dom.QuerySelector(guess.Node, dataTables) == nil {
		return page
	}
	return guess.Node
}

// unwrapLayout makes blocks of a table that only lays out paragraphs, which would be written once for each column that they span.
func unwrapLayout(page *html.Node) {
	const layout = "table:not(:has(th, table)):has(td[colspan] p + p)"
	for _, part := range dom.QuerySelectorAll(page, layout+", "+layout+" tr, "+layout+" td") {
		part.Data = "div"
	}
}

// flattenCells lets a table of data stay one, though its cells hold lists or headings, which those of Markdown cannot.
func flattenCells(page *html.Node) {
	for _, block := range dom.QuerySelectorAll(page, "table:has(th):not(:has(table)) *") {
		switch block.Data {
		case "ul", "ol", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "li":
			block.Data = "div"
		}
	}
}

func newConverter() *converter.Converter {
	return converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithSpanCellBehavior(table.SpanBehaviorMirror),
			table.WithHeaderPromotion(true),
		),
	))
}
