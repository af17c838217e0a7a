package document

import (
	"slices"
	"strings"
)

const bullet = "•"

// width bounds the columns that a table's cell claims.
func width(claimed int) int { return min(max(claimed, 1), 64) }

// extend appends a span, as part of the last if they look alike. Programs split text into runs at will.
func extend(spans []Span, span Span) []Span {
	if span.Text == "" {
		return spans
	}
	if len(spans) > 0 {
		last := spans[len(spans)-1]
		text := last.Text
		if last.Text = span.Text; last == span {
			spans[len(spans)-1].Text = text + span.Text
			return spans
		}
	}
	return append(spans, span)
}

func blank(spans []Span) bool {
	return !slices.ContainsFunc(spans, func(s Span) bool { return s.Role == "image" || strings.TrimSpace(s.Text) != "" })
}

// flatten makes lines of blocks, for a place that holds only text.
func flatten(blocks []Block) (spans []Span) {
	for i, block := range blocks {
		if i > 0 {
			spans = append(spans, Span{Text: "\n"})
		}
		if block.Marker != "" {
			spans = append(spans, Span{Text: block.Marker + " "})
		}
		spans = append(spans, block.Spans...)
		for j, cell := range block.Cells {
			if j > 0 {
				spans = append(spans, Span{Text: "; "})
			}
			spans = append(spans, cell.Spans...)
		}
	}
	return spans
}
