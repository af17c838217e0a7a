package pdf

import (
	"fmt"
	"slices"
	"strings"

	"keel/internal/export/doc"
)

// Sizes and distances, in points. leading is in ems.
const (
	bodySize, codeSize, tableSize, smallSize = 10.5, 9, 9.5, 8.5
	listIndent, quoteIndent                  = 21, 14
	paragraphGap, itemGap, figureGap         = 8, 3, 12
	leading                                  = 1.55
)

var headingSizes = [...]float64{19, 15.5, 13, 11.5, 10.5, 10.5}

// A strip is a piece of the document, across the page, that no page break may cut.
type strip struct {
	// gap is the room above it, unless it opens a page.
	gap, height float64
	// keep asks that the next be on the same page.
	keep bool
	// header is drawn above it if it opens a page.
	header []strip
	// quotes counts the bars beside it.
	quotes int
	draw   func(p *page, y float64)
}

// A mark is where a heading landed.
type mark struct {
	doc.Block
	page *page
	y    float64
}

// A layout turns blocks into strips, and those into pages.
type layout struct {
	*library
	width, height float64
	strips        []strip
	marks         []mark
	// owed is the room that the last block wants below it.
	owed float64
}

func (l *layout) pen(text doc.Text, size float64, colour string) pen {
	return pen{library: l.library, size: size, colour: colour, wide: strings.ContainsFunc(text.String(), doc.IsHan)}
}

func (l *layout) add(b doc.Block) {
	x := float64(doc.Margin + b.Quote*quoteIndent + b.Depth*listIndent)
	width := l.width - doc.Margin - x
	var strips []strip
	above, below := float64(figureGap), float64(figureGap)
	switch b.Kind {
	case doc.Paragraph:
		strips, above, below = l.paragraph(b, x, width), paragraphGap, 0
		if b.Depth > 0 && len(l.strips) > 0 {
			above = itemGap
		}
	case doc.Title, doc.Heading:
		strips, above, below = l.heading(b, x, width), 1.1*headingSizes[b.Level-1], 4
	case doc.Code:
		strips, above, below = l.code(b.Text, x, width), paragraphGap, paragraphGap
	case doc.Grid:
		strips = l.table(b.Table, x, width)
	case doc.Picture:
		strips = l.picture(b, x, width)
	case doc.Rule:
		strips = []strip{band(doc.Border, x, width, 0.75)}
	}
	if last := len(l.strips) - 1; last >= 0 && l.strips[last].keep && b.Level == 0 { // What follows a heading belongs to it.
		above = min(above, 6)
	}
	strips[0].gap, l.owed = max(above, l.owed), below
	for _, s := range strips {
		s.quotes = b.Quote
		l.strips = append(l.strips, s)
	}
}

func band(colour string, x, width, height float64) strip {
	return strip{height: height, draw: func(p *page, y float64) { p.fill(colour, x, y, width, height+0.3) }} // The overlap leaves no seam.
}

// before has a strip draw something else first.
func (s *strip) before(first func(p *page, y float64)) {
	then := s.draw
	s.draw = func(p *page, y float64) { first(p, y); then(p, y) }
}

// offset returns how far into a width a line begins.
func (n pen) offset(line doc.Text, width float64, side doc.Align) float64 {
	return (width - n.width(line)) * [...]float64{doc.Center: 0.5, doc.Right: 1}[side]
}

// lines leaves neither the first nor the last alone on a page.
func (n pen) lines(text doc.Text, x, width, leading float64, side doc.Align) (strips []strip) {
	lines, height := n.wrap(text, width), leading*n.size
	for i, line := range lines {
		strips = append(strips, strip{height: height, keep: len(lines) > 1 && (i == 0 || i == len(lines)-2), draw: func(p *page, y float64) {
			n.write(p, line, x+n.offset(line, width, side), y+n.baseline(height))
		}})
	}
	return strips
}

func (l *layout) paragraph(b doc.Block, x, width float64) []strip {
	n := l.pen(b.Text, bodySize, doc.Ink)
	if b.Quote > 0 {
		n.colour = doc.Muted
	}
	if b.Item == nil {
		return n.lines(b.Text, x, width, leading, doc.Left)
	}
	marker, box, start := doc.Plain(doc.Bullet(b.Depth)), x-14, x
	if b.Item.Ordered {
		marker = doc.Plain(fmt.Sprint(b.Item.Number, "."))
	}
	if b.Item.Ordered && b.Item.Task {
		box, start = x, x+14
	}
	strips := n.lines(b.Text, start, width+x-start, leading, doc.Left)
	strips[0].before(func(p *page, y float64) {
		y += n.baseline(leading * n.size)
		if b.Item.Task {
			p.checkbox(box, y+0.3, b.Item.Done)
		}
		if b.Item.Ordered || !b.Item.Task {
			n.write(p, marker, x-7-n.width(marker), y)
		}
	})
	return strips
}

func (l *layout) heading(b doc.Block, x, width float64) []strip {
	n := l.pen(b.Text, headingSizes[b.Level-1], doc.Accent)
	if b.Kind == doc.Title {
		n.size = 24
	}
	strips := n.lines(b.Text.Bold(), x, width, 1.3, doc.Left)
	strips[0].before(func(p *page, y float64) { l.marks = append(l.marks, mark{b, p, y}) })
	if b.Kind == doc.Title {
		rule := band(doc.Accent, x, width, 0.8)
		rule.gap, rule.height = 6, 8
		strips = append(strips, rule)
	}
	for i := range strips {
		strips[i].keep = true
	}
	return strips
}

func (l *layout) code(text doc.Text, x, width float64) []strip {
	const padding = 7
	n := pen{library: l.library, size: codeSize, colour: doc.Ink, boxed: true}
	strips, edge := n.lines(text, x+padding, width-2*padding, 1.4, doc.Left), band(doc.Shade, x, width, padding)
	for i := range strips {
		strips[i].before(band(doc.Shade, x, width, strips[i].height).draw)
	}
	strips = slices.Concat([]strip{edge}, strips, []strip{edge})
	strips[0].keep, strips[len(strips)-2].keep = true, true
	return strips
}

func (l *layout) picture(b doc.Block, x, room float64) []strip {
	width, height := b.Image.Fit(room, 0.7*(l.height-2*doc.Margin))
	strips := []strip{{height: height + 4, keep: len(b.Text.String()) > 0, draw: func(p *page, y float64) {
		p.printf("q %.2f 0 0 %.2f %.2f %.2f cm/I%d Do Q", width, height, x+(room-width)/2, p.height-y-height, b.Image.Number)
	}}}
	if strips[0].keep {
		strips = append(strips, l.pen(b.Text, smallSize, doc.Muted).lines(b.Text, x, room, leading, doc.Center)...)
	}
	return strips
}

// paginate draws the strips. Those that want to be together are, unless they would fill most of a page.
func (l *layout) paginate() (pages []*page) {
	var p *page
	var y float64
	bottom := l.height - doc.Margin
	place := func(s strip) {
		s.draw(p, y)
		y += s.height
	}
	for i, s := range l.strips {
		needed := s.gap + s.height
		for j := i; (i == 0 || !l.strips[i-1].keep) && l.strips[j].keep && j+1 < len(l.strips); j++ {
			needed += l.strips[j+1].gap + l.strips[j+1].height
		}
		if needed > 0.9*(bottom-doc.Margin) {
			needed = s.gap + s.height
		}
		if p == nil || y+needed > bottom {
			p, y, s.gap = &page{height: l.height}, doc.Margin, 0
			pages = append(pages, p)
			for _, repeated := range s.header {
				place(repeated)
			}
		}
		y += s.gap
		for bar := range s.quotes {
			joined := 0.0
			if i > 0 && l.strips[i-1].quotes > bar {
				joined = s.gap
			}
			p.fill(doc.Border, float64(doc.Margin+bar*quoteIndent), y-joined, 2.5, s.height+joined+0.3)
		}
		place(s)
	}
	return pages
}
