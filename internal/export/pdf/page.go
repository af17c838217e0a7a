package pdf

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/go-text/typesetting/font"

	"keel/internal/export/doc"
)

// A page is drawn on in points, from its top left.
type page struct {
	content bytes.Buffer
	height  float64
	links   []link
}

type link struct {
	// box is in the PDF's own terms.
	box, target string
}

func rgb(colour string) string {
	c, _ := hex.DecodeString(colour) // They are constants.
	return fmt.Sprintf("%.3f %.3f %.3f", float64(c[0])/255, float64(c[1])/255, float64(c[2])/255)
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(&p.content, format+"\n", args...) }

func (p *page) fill(colour string, x, y, width, height float64) {
	p.printf("%s rg %.2f %.2f %.2f %.2f re f", rgb(colour), x, p.height-y-height, width, height)
}

// checkbox needs no font.
func (p *page) checkbox(x, y float64, done bool) {
	p.printf("q 1 0 0 1 %.2f %.2f cm %s RG 0.7 w 0 0 8 8 re S", x, p.height-y, rgb(doc.Muted))
	if done {
		p.printf("%s RG 1.3 w 1.6 4.2 m 3.4 2 l 6.6 6.4 l S", rgb(doc.Accent))
	}
	p.printf("Q")
}

// A pen sets the lines of one block.
type pen struct {
	*library
	size   float64
	colour string
	// wide says that the block is Chinese. boxed says that its code has a background already.
	wide, boxed bool
}

// inlineCode is the size of code within text, which looks larger than it is.
const inlineCode = 0.92

func (n pen) scale(style doc.Style) float64 {
	if style.Code && !n.boxed {
		return inlineCode
	}
	return 1
}

func (n pen) measure(style doc.Style, r rune) float64 {
	if r == '\n' {
		return 0
	}
	return n.scale(style) * float64(n.glyph(style, r, n.wide).advance) / em
}

func (n pen) width(line doc.Text) float64 { return n.size * line.Trimmed().Width(n.measure) }

func (n pen) wrap(text doc.Text, width float64) []doc.Text { return text.Wrap(width/n.size, n.measure) }

// baseline returns where it lies in a line of some height.
func (n pen) baseline(height float64) float64 { return height/2 + 0.35*n.size }

// write draws a line from a point on its baseline.
func (n pen) write(p *page, line doc.Text, x, y float64) {
	for _, span := range line.Trimmed() {
		width, colour := n.size*doc.Text{span}.Width(n.measure), n.colour
		if span.Code && !n.boxed && colour != doc.Paper {
			p.fill(doc.Shade, x-1, y-0.9*n.size, width+2, 1.2*n.size)
		}
		if span.Link != "" {
			if colour != doc.Paper {
				colour = doc.Link
			}
			p.fill(colour, x, y+0.14*n.size, width, 0.4)
			p.links = append(p.links, link{fmt.Sprintf("%.2f %.2f %.2f %.2f", x, p.height-y-0.25*n.size, x+width, p.height-y+n.size), span.Link})
		}
		if span.Struck {
			p.fill(colour, x, y-0.3*n.size, width, 0.6)
		}
		p.printf("%s rg %[1]s RG", rgb(colour))
		n.show(p, span, x, y)
		x += width
	}
}

// show draws a span, in as many fonts as it takes. A font with no bold is outlined, and one with no italic is slanted.
func (n pen) show(p *page, span doc.Span, x, y float64) {
	size := n.size * n.scale(span.Style)
	var current *face
	for _, r := range strings.ReplaceAll(span.Text, "\n", "") {
		g := n.glyph(span.Style, r, n.wide)
		if n.use(g); g.face != current {
			if current != nil {
				p.printf(">Tj ET")
			}
			mode, slant := 0, 0.0
			if current = g.face; span.Bold && !current.bold() {
				mode = 2
			}
			if span.Italic && current.Aspect.Style != font.StyleItalic {
				slant = 0.2
			}
			fmt.Fprintf(&p.content, "%.2f w BT/F%d %.2f Tf %d Tr 1 0 %.1f 1 %.2f %.2f Tm<", size/32, current.number, size, mode, slant, x, p.height-y)
		}
		p.content.Write(hex.AppendEncode(p.content.AvailableBuffer(), []byte{byte(g.code >> 8), byte(g.code)}))
		x += size * float64(g.advance) / em
	}
	if current != nil {
		p.printf(">Tj ET")
	}
}
