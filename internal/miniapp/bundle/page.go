package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// page returns an HTML file with its scripts, styles and images inside it. esbuild escapes what would end their elements.
func (b *builder) page(name string) string {
	text, err := b.files.Text(name)
	if err != nil {
		b.fail("%w", err)
		return ""
	}
	document, err := html.Parse(strings.NewReader(text))
	if err != nil {
		b.fail("%s: %w", name, err)
		return ""
	}
	for i, node := range slices.Collect(document.Descendants()) {
		inline := fmt.Sprintf("%s (%s %d)", name, node.Data, i)
		switch node.DataAtom {
		case atom.Script:
			b.script(node, name, inline)
		case atom.Style:
			_, style := b.bundle(b.lodge(node, inline+".css"), forPage)
			dom.SetTextContent(node, style)
		case atom.Link:
			if dom.GetAttribute(node, "rel") == "stylesheet" {
				_, style := b.bundle(b.local(name, dom.GetAttribute(node, "href")), forPage)
				node.Parent.InsertBefore(styled(style), node)
			}
			node.Parent.RemoveChild(node)
		case atom.Img:
			b.image(node, name)
		}
	}
	var whole strings.Builder
	_ = html.Render(&whole, document) // It was parsed, and a builder takes all.
	return whole.String()
}

func (b *builder) script(node *html.Node, page, inline string) {
	kind := dom.GetAttribute(node, "type")
	if kind != "" && kind != "module" && !strings.HasSuffix(kind, "script") {
		return // It holds data.
	}
	entry, source := "", dom.GetAttribute(node, "src")
	switch {
	case source != "":
		entry = b.local(page, source)
	case kind == "module":
		entry = b.lodge(node, inline+".tsx")
	default:
		entry = b.lodge(node, inline+".js")
	}
	script, style := b.bundle(entry, forPage)
	if dom.SetTextContent(node, script); style != "" {
		node.Parent.InsertBefore(styled(style), node)
	}
	deferred := dom.HasAttribute(node, "defer") // Which counts only with a src.
	if node.Attr = nil; kind == "module" || deferred || path.Ext(entry) != ".js" {
		node.Attr = []html.Attribute{{Key: "type", Val: "module"}}
	}
}

func (b *builder) image(node *html.Node, page string) {
	source := dom.GetAttribute(node, "src")
	if source == "" || strings.HasPrefix(source, "data:") {
		return
	}
	url, isImage := b.files.DataURL(b.local(page, source))
	if dom.SetAttribute(node, "src", url); !isImage {
		b.fail("%s: %q is not an image in the package", page, source)
	}
}

// local returns the file that a page names.
func (b *builder) local(page, address string) string {
	if strings.Contains(address, "//") {
		b.fail("%s: a page has no network, so copy %s into the package", page, address)
	}
	return beside(page, address)
}

// lodge makes an element's text a file, so that it is built as one.
func (b *builder) lodge(node *html.Node, name string) string {
	if b.files[path.Clean(name)] = nil; node.FirstChild != nil {
		b.files[path.Clean(name)] = []byte(node.FirstChild.Data)
	}
	return name
}

func styled(style string) *html.Node {
	node := dom.CreateElement("style")
	dom.SetTextContent(node, style)
	return node
}
