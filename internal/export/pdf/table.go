package pdf

import "keel/internal/export/doc"

// wholeRow is the most lines that a row may have and still never be broken across pages.
const wholeRow = 8

// A grid is the columns of a table.
type grid struct {
	x, width, size float64
	widths         []float64
	sides          []doc.Align
}

func (l *layout) table(t doc.Table, x, width float64) (strips []strip) {
	g := grid{x: x, width: width, sides: t.Sides()}
	g.widths, g.size = t.Fit(width, 5, tableSize, pen{library: l.library}.measure)
	header := l.row(g, t.Rows[0], doc.Accent)
	for _, s := range header {
		s.keep = len(t.Rows) > 1
		strips = append(strips, s)
	}
	if len(header) > 1 { // It would leave a page little room.
		header = nil
	}
	for i, row := range t.Rows[1:] {
		for _, s := range l.row(g, row, []string{doc.Paper, doc.Shade}[i%2]) {
			s.header = header
			strips = append(strips, s)
		}
	}
	return strips
}

// row returns one strip, or for a tall row one for every few lines.
func (l *layout) row(g grid, row []doc.Text, background string) (strips []strip) {
	padding, step := doc.Padding*g.size, 1.4*g.size
	pens, cells, count := make([]pen, len(row)), make([][]doc.Text, len(row)), 0
	for i, text := range row {
		if pens[i] = l.pen(text, g.size, doc.Ink); background == doc.Accent {
			text, pens[i].colour = text.Bold(), doc.Paper
		}
		cells[i] = pens[i].wrap(text, g.widths[i]-2*padding)
		count = max(count, len(cells[i]))
	}
	for from, to := 0, 0; from < count; from = to {
		if to = from + 2; count <= wholeRow || to+1 >= count {
			to = count
		}
		var above, below float64
		if from == 0 {
			above = 0.7 * padding
		}
		if to == count {
			below = 0.7 * padding
		}
		height, first, last := above+float64(to-from)*step+below, from, to
		strips = append(strips, strip{height: height, draw: func(p *page, y float64) {
			if p.fill(background, g.x, y, g.width, height+0.3); below > 0 {
				p.fill(doc.Border, g.x, y+height-0.5, g.width, 0.5)
			}
			x := g.x + padding
			for i, lines := range cells {
				for j := first; j < min(last, len(lines)); j++ {
					pens[i].write(p, lines[j], x+pens[i].offset(lines[j], g.widths[i]-2*padding, g.sides[i]), y+above+float64(j-first)*step+pens[i].baseline(step))
				}
				x += g.widths[i]
			}
		}})
	}
	return strips
}
