package doc

import (
	"slices"
	"strings"
)

// An Align is the side of a column that its text keeps to.
type Align int

// The alignments.
const (
	Unaligned Align = iota
	Left
	Center
	Right
)

// A Table has a header, which is its first row. Every row has a cell for each column.
type Table struct {
	Rows   [][]Text
	Aligns []Align
}

// Padding is the room on each side of a cell's text, in ems.
const Padding = 0.6

// Sides returns each column's alignment. One that the source leaves open goes right if it holds only figures.
func (t Table) Sides() []Align {
	sides := slices.Clone(t.Aligns)
	for column, side := range sides {
		if side == Unaligned && len(t.Rows) > 1 && column > 0 && !slices.ContainsFunc(t.Rows[1:], func(row []Text) bool {
			return strings.Trim(strings.TrimLeft(row[column].String(), "+-−–—$€£¥￥"), "0123456789.,% ") != ""
		}) {
			sides[column] = Right
		}
	}
	return sides
}

// Needs returns, in ems, the width of each column that breaks no ordinary word, and that which breaks no line.
func (t Table) Needs(measure Measure) (least, most []float64) {
	const longWord, short = 12, 10
	least, most = make([]float64, len(t.Aligns)), make([]float64, len(t.Aligns))
	for i, row := range t.Rows {
		for column, cell := range row {
			if i == 0 {
				cell = cell.Bold()
			}
			var line float64
			for word, ends := range cell.words {
				width := word.Trimmed().Width(measure)
				least[column], most[column] = max(least[column], min(width, longWord)), max(most[column], line+width)
				if line += word.Width(measure); ends {
					line = 0
				}
			}
		}
	}
	for column := range least {
		least[column] = max(least[column], min(most[column], short), 1) + 2*Padding
		most[column] = max(most[column]+2*Padding, least[column])
	}
	return least, most
}

// Fit shares a width in points among the columns. It returns the largest size of type, between two, at which they fit.
func (t Table) Fit(width, smallest, largest float64, measure Measure) (widths []float64, size float64) {
	least, most := t.Needs(measure)
	size = max(smallest, min(largest, float64(int(2*width/sum(least)))/2))
	ems := width / size
	for column := range least {
		var share float64
		switch {
		case sum(most) <= ems:
			share = most[column] / sum(most)
		case sum(least) >= ems:
			share = least[column] / sum(least)
		default:
			share = (least[column] + (ems-sum(least))*(most[column]-least[column])/(sum(most)-sum(least))) / ems
		}
		widths = append(widths, share*width)
	}
	return widths, size
}

func sum(numbers []float64) (total float64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// Margin is that of a page, in points.
const Margin = 64

// Page returns the size of the document's pages, in points: A4, on its side if a table needs that.
func (d *Document) Page() (width, height float64) {
	const short, long, smallType = 595.3, 841.9, 7.5
	for _, b := range d.Blocks {
		if least, _ := b.Table.Needs(Estimate); sum(least)*smallType > short-2*Margin {
			return long, short
		}
	}
	return short, long
}
