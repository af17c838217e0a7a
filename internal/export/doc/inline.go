package doc

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

// wrapped is the width from which a line of the source is taken to have been wrapped. A shorter one, as in an address, was meant to end.
const wrapped = 60

// An inliner gathers the text of one block.
type inliner struct {
	*parser
	// pictures says that an image may end the paragraph, to be a block of its own.
	pictures bool
	spans    Text
	// open is the text that will be the next span, in style.
	open  strings.Builder
	style Style
	// width is that of the source's line so far.
	width int
}

func (p *parser) text(node ast.Node) Text {
	line := inliner{parser: p}
	line.children(node, Style{})
	return line.take()
}

func (l *inliner) write(text string, style Style) {
	if style != l.style {
		l.close()
	}
	l.style, l.width = style, l.width+uniseg.StringWidth(text)
	l.open.WriteString(strings.ReplaceAll(printable(text), "\t", " ")) // An entity can name any character.
}

func (l *inliner) close() {
	if l.open.Len() > 0 {
		l.spans = append(l.spans, Span{l.style, l.open.String()})
		l.open.Reset()
	}
}

// take returns what has been gathered, with no space around it.
func (l *inliner) take() Text {
	l.close()
	text, all := l.spans, l.spans.String()
	l.spans = nil
	return text.Slice(len(all)-len(strings.TrimLeft(all, " \n")), len(strings.TrimRight(all, " \n")))
}

func (l *inliner) flush() {
	if text := l.take(); len(text) > 0 {
		l.add(Block{Text: text})
	}
}

func (l *inliner) children(parent ast.Node, style Style) {
	for node := range parent.Children() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			l.words(node, style)
		case *ast.CodeSpan:
			inner.Code = true
			l.write(strings.ReplaceAll(node.Value.Value(l.source), "\n", " "), inner)
			continue
		case *gfm.FootnoteReference:
			l.write("["+node.Label.Str(l.source)+"]", style)
		case *ast.RawHTML:
			l.write(l.html(node.Value.Str(l.source)), style)
		case *ast.AutoLink:
			inner.Link = address(node.Destination.Value(l.source))
			l.write(node.Label.Value(l.source), inner)
		case *ast.Image:
			l.image(node, style)
			continue
		case *ast.Link:
			inner.Link = address(node.Destination.Value(l.source))
		case *ast.Emphasis:
			inner.Italic = true
		case *ast.Strong:
			inner.Bold = true
		case *gfm.Strikethrough:
			inner.Struck = true
		}
		l.children(node, inner)
	}
}

func (l *inliner) words(node *ast.Text, style Style) {
	text := node.Value.Value(l.source)
	if l.write(text, style); !node.SoftLineBreak() && !node.HardLineBreak() {
		return
	}
	_, labelled := node.NextSibling().(*ast.Strong)
	last, _ := utf8.DecodeLastRuneInString(text)
	if node.HardLineBreak() || l.width < wrapped || labelled {
		l.write("\n", style)
	} else if uniseg.StringWidth(string(last)) < 2 { // Chinese has no spaces.
		l.write(" ", style)
	}
	l.width = 0
}

func (l *inliner) image(node *ast.Image, style Style) {
	target, description := node.Destination.Value(l.source), l.text(node).String()
	switch path, local := localPath(target); {
	case !local:
		l.Note("Images on the network are not fetched, so they are links. To embed one, save it to a file first.")
		style.Link = address(target)
	case !l.pictures:
		l.Note("An image in a table or a heading is replaced by its description.")
	default:
		image, err := l.images.get(path)
		l.fail(err)
		l.flush()
		l.add(Block{Kind: Picture, Image: image, Text: Plain(description)})
		return
	}
	l.write(cmp.Or(description, target), style)
}

var unseen = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<!--.*?-->|<br\s*/?>`) })

// html keeps it as text, since `List<T>` is HTML too. Only comments and line breaks mean what they do on a page.
func (p *parser) html(source string) string {
	text := unseen().ReplaceAllStringFunc(source, func(tag string) string {
		if tag[1] == '!' {
			return ""
		}
		return "\n"
	})
	if strings.Contains(text, "</") {
		p.Note("HTML other than <br> and comments is shown as it was written.")
	}
	return strings.ReplaceAll(text, "\t", " ")
}

// address returns where a link may lead, or nothing: any other scheme could run a program on the reader's machine.
func address(target string) string {
	u, err := url.Parse(target)
	switch {
	case err != nil:
		return ""
	case strings.HasPrefix(target, "#"):
		return "#" + strings.ToLower(u.Fragment)
	case u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "mailto" && u.Scheme != "tel":
		return ""
	}
	var ascii strings.Builder
	for _, b := range []byte(u.String()) {
		if b <= ' ' || b > '~' {
			ascii.WriteString(url.PathEscape(string([]byte{b})))
		} else {
			ascii.WriteByte(b)
		}
	}
	return ascii.String()
}
