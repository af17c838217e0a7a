package pptx

import (
	"errors"
	"fmt"
	"slices"

	"keel/internal/export/doc"
)

// Sizes and distances, in points. leading is in ems, and is enough for Chinese fonts.
const (
	coverSize, titleSize, bodySize, codeSize, tableSize, captionSize = 44, 30, 22, 14, 16, 13
	indent, paragraphGap, pieceGap, codePadding                      = 30, 10, 14, 12
	leading                                                          = 1.3
	// smallPicture is the least height to which one is shrunk, to share a slide.
	smallPicture = 180
)

func sizeAt(depth int) int { return max(bodySize-2*max(depth-1, 0), 16) }

type slide struct {
	layout          layout
	title, subtitle doc.Text
	pieces          []piece
}

// A piece is one shape: some paragraphs, or one other block. It lies so far down the slide's body.
type piece struct {
	top, height float64
	blocks      []doc.Block
	// widths and heights are those of a table's columns and rows, and size is that of its type.
	widths, heights []float64
	size            float64
}

// A deck deals blocks onto slides.
type deck struct {
	slides []*slide
	// anchors holds the slide of each heading.
	anchors map[string]int
	// title is that of the slides being filled, and count is how many have it.
	title doc.Text
	count int
}

func deal(d *doc.Document) (*deck, error) {
	k, blocks := &deck{slides: []*slide{{layout: cover, title: doc.Plain(d.Title)}}, anchors: map[string]int{}}, d.Blocks
	if blocks[0].Kind == doc.Title {
		if blocks = blocks[1:]; len(blocks) > 0 && blocks[0].Kind == doc.Paragraph && blocks[0].Depth == 0 && len(wrap(blocks[0].Text, subtitleBox.width, bodySize)) <= 4 {
			k.slides[0].subtitle, blocks = blocks[0].Text, blocks[1:]
		}
	}
	k.title = k.slides[0].title
	top := 6
	for _, b := range blocks {
		if b.Kind == doc.Heading {
			top = min(top, b.Level)
		}
	}
	for i, b := range blocks {
		switch {
		case b.Kind == doc.Heading && (b.Level <= max(top, 2) || k.last().layout == section || i > 0 && blocks[i-1].Kind == doc.Rule):
			k.title, k.count = b.Text, 0
			k.turn()
		case b.Kind == doc.Rule:
			if len(k.last().pieces) > 0 && i+1 < len(blocks) && blocks[i+1].Level == 0 && blocks[i+1].Kind != doc.Rule {
				k.turn()
			}
		case b.Kind == doc.Grid:
			if err := k.table(b); err != nil {
				return nil, err
			}
		case b.Kind == doc.Picture:
			k.picture(b)
		default:
			k.text(b)
		}
		k.anchors[b.Anchor] = len(k.slides) - 1
	}
	return k, nil
}

func (k *deck) last() *slide { return k.slides[len(k.slides)-1] }

// turn begins a slide, which is a section's until it has content.
func (k *deck) turn() {
	title := k.title
	if k.count++; k.count > 1 {
		title = append(slices.Clone(title), doc.Span{Text: fmt.Sprintf(" (%d)", k.count)})
	}
	k.slides = append(k.slides, &slide{layout: section, title: title})
}

// room returns the height that is left for a new piece, on a new slide if this one has less than is needed.
func (k *deck) room(needed float64) float64 {
	if s := k.last(); s.layout == cover || len(s.pieces) > 0 && s.bottom()+needed > bodyBox.height {
		k.turn()
	}
	return bodyBox.height - k.last().bottom()
}

func (s *slide) bottom() float64 {
	if len(s.pieces) == 0 {
		return 0
	}
	last := s.pieces[len(s.pieces)-1]
	return last.top + last.height + pieceGap
}

func (k *deck) put(p piece) {
	s := k.last()
	p.top = s.bottom()
	if isText(p.blocks[0]) {
		s.layout = content
	} else if s.layout == section {
		s.layout = titleOnly
	}
	s.pieces = append(s.pieces, p)
}

func isText(b doc.Block) bool { return b.Kind == doc.Paragraph || b.Kind == doc.Heading }

func wrap(text doc.Text, width, size float64) []doc.Text { return text.Wrap(width/size, doc.Estimate) }

func join(lines []doc.Text) doc.Text { return slices.Concat(lines...).Trimmed() }

// text adds a paragraph or code. It is split only if it is long.
func (k *deck) text(b doc.Block) {
	size, width, extra, follows := float64(sizeAt(b.Depth)), bodyBox.width-float64((b.Depth+b.Quote)*indent), float64(paragraphGap), 0.0
	switch b.Kind {
	case doc.Code:
		size, width, extra = codeSize, bodyBox.width-2*codePadding, 2*codePadding
	case doc.Heading:
		b.Text, follows = b.Text.Bold(), 3*bodySize*leading
	}
	for lines, step := wrap(b.Text, width, size), size*leading; len(lines) > 0; b.Item = nil {
		needed := float64(len(lines))*step + extra + follows
		if needed > bodyBox.height {
			needed = 4*step + extra
		}
		count := min(len(lines), int((k.room(needed)-extra)/step))
		b.Text, lines = join(lines[:count]), lines[count:]
		height, pieces := float64(count)*step+extra, k.last().pieces
		if last := len(pieces) - 1; last >= 0 && isText(b) && isText(pieces[last].blocks[0]) {
			pieces[last].blocks, pieces[last].height = append(pieces[last].blocks, b), pieces[last].height+height
		} else {
			k.put(piece{height: height, blocks: []doc.Block{b}})
		}
	}
}

func captionHeight(b doc.Block) float64 {
	if b.Text.String() == "" {
		return 0
	}
	return min(float64(len(wrap(b.Text, bodyBox.width, captionSize)))*captionSize*leading+6, smallPicture/2)
}

func (k *deck) picture(b doc.Block) {
	_, least := b.Image.Fit(bodyBox.width, smallPicture)
	caption := captionHeight(b)
	_, height := b.Image.Fit(bodyBox.width, k.room(least+caption)-caption)
	k.put(piece{height: height + caption, blocks: []doc.Block{b}})
}

// table repeats its header on each slide. A row that is too tall for one becomes several.
func (k *deck) table(b doc.Block) error {
	const maxColumns = 20
	b.Table.Aligns = b.Table.Sides()
	widths, size := b.Table.Fit(bodyBox.width, 9, tableSize, doc.Estimate)
	heightOf := func(lines int) float64 { return size * (float64(lines)*leading + doc.Padding) }
	linesOf := func(row []doc.Text) (cells [][]doc.Text, most int) {
		for i, text := range row {
			cells = append(cells, wrap(text, widths[i]-2*doc.Padding*size, size))
			most = max(most, len(cells[i]))
		}
		return cells, most
	}
	var header []doc.Text
	for _, text := range b.Table.Rows[0] {
		header = append(header, text.Bold())
	}
	_, count := linesOf(header)
	headerHeight := heightOf(count)
	if len(widths) > maxColumns || headerHeight > bodyBox.height/2 {
		return errors.New("a table has too many columns, or too long a header, to fit a slide. Split it, or export it as .xlsx")
	}
	var current *piece
	begin := func(needed float64) {
		k.room(headerHeight + needed)
		k.put(piece{height: headerHeight, blocks: []doc.Block{{Kind: doc.Grid, Table: doc.Table{Rows: [][]doc.Text{header}, Aligns: b.Table.Aligns}}}, widths: widths, heights: []float64{headerHeight}, size: size})
		current = &k.last().pieces[len(k.last().pieces)-1]
	}
	perSlide := int((bodyBox.height - headerHeight - heightOf(0)) / (size * leading))
	for _, whole := range b.Table.Rows[1:] {
		cells, count := linesOf(whole)
		for from := 0; from < count; from += perSlide {
			height := heightOf(min(count-from, perSlide))
			if current == nil || current.top+current.height+height > bodyBox.height {
				begin(max(height, heightOf(min(len(b.Table.Rows)-1, 3))))
			}
			var row []doc.Text
			for _, lines := range cells {
				row = append(row, join(lines[min(from, len(lines)):min(from+perSlide, len(lines))]))
			}
			current.blocks[0].Table.Rows, current.heights, current.height = append(current.blocks[0].Table.Rows, row), append(current.heights, height), current.height+height
		}
	}
	if current == nil {
		begin(0)
	}
	return nil
}
