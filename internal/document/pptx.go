package document

import (
	"cmp"
	"slices"
	"strconv"
)

// slides returns their parts, in the order in which they are shown.
func (a *archive) slides() (names []string) {
	rels := a.relations(a.main)
	for _, id := range a.load(a.main).at("sldIdLst").children() {
		names = append(names, rels.byID(id.relation()))
	}
	return names
}

func readPPTX(a *archive, query Query) (Part, error) {
	part, w, names := Part{Kind: PPTX}, window{Query: query}, a.slides()
	for n := w.first(); n <= len(names) && w.wants(n); n++ {
		root, s := a.load(names[n-1]), slide{a, a.relations(names[n-1])}
		page := Page{Number: n, Hidden: root.attr("show") != "" && !root.flag("show"), Blocks: s.shapes(root.at("cSld", "spTree"))}
		slices.SortStableFunc(page.Blocks, func(a, b Block) int { return b.Heading - a.Heading }) // The title comes first, wherever it was drawn.
		if notes := s.notes(); len(notes) > 0 {
			page.Blocks = append(page.Blocks, Block{Aside: "notes", Spans: notes})
		}
		if w.takes(n, len(page.markdown(PPTX))) {
			part.Pages = append(part.Pages, page)
		}
	}
	return w.close(part, len(names))
}

type slide struct {
	*archive
	rels relations
}

func (s slide) notes() []Span {
	name := s.rels.ofType("notesSlide")
	if name == "" {
		return nil
	}
	var blocks []Block
	for shape := range s.load(name).all("sp") {
		if !furniture(shape) {
			blocks = append(blocks, slide{s.archive, s.relations(name)}.paragraphs(shape.at("txBody"), false)...)
		}
	}
	return flatten(blocks)
}

// furniture reports whether a shape is one of those that every slide repeats.
func furniture(shape *node) bool {
	return slices.Contains([]string{"sldNum", "dt", "hdr", "sldImg"}, shape.find("ph").attr("type"))
}

func (s slide) shapes(group *node) (blocks []Block) {
	for _, n := range group.children() {
		switch n.name {
		case "sp":
			blocks = append(blocks, s.shape(n)...)
		case "pic":
			blocks = append(blocks, Block{Spans: []Span{{Text: n.find("cNvPr").attr("descr"), Role: "image"}}})
		case "graphicFrame":
			blocks = slices.Concat(blocks, s.table(n.find("tbl")), s.graphic(n, s.rels))
		case "grpSp", "AlternateContent", "Choice":
			blocks = append(blocks, s.shapes(n)...)
		}
	}
	return blocks
}

func (s slide) shape(n *node) []Block {
	placeholder := n.find("ph")
	role := cmp.Or(placeholder.attr("type"), "body")
	blocks := s.paragraphs(n.at("txBody"), placeholder != nil && (role == "body" || role == "obj"))
	switch {
	case len(blocks) == 0 || furniture(n):
		return nil
	case role == "title" || role == "ctrTitle":
		return []Block{{Heading: 1, Spans: flatten(blocks)}}
	case role == "ftr":
		return []Block{{Aside: "footer", Spans: flatten(blocks)}}
	}
	return blocks
}

// paragraphs returns those of a shape, which have bullets by default if it is a slide's body.
func (s slide) paragraphs(body *node, bulleted bool) (blocks []Block) {
	var counts [levels]int
	for p := range body.all("p") {
		own, block := p.at("pPr"), Block{Spans: s.spans(p)}
		if blank(block.Spans) {
			continue
		}
		depth := min(max(own.number("lvl"), 0), levels-1)
		count := counts[depth]
		clear(counts[depth:])
		if auto := own.at("buAutoNum"); auto != nil {
			counts[depth] = count + 1
			block.Marker, block.Depth = strconv.Itoa(max(auto.number("startAt"), 1)+count)+".", depth
		} else if own.at("buChar") != nil || bulleted && own.at("buNone") == nil {
			block.Marker, block.Depth = bullet, depth
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (s slide) spans(p *node) (spans []Span) {
	for _, run := range p.kids {
		look := run.at("rPr")
		spans = extend(spans, Span{
			Text: characters(run) + run.at("t").content(), Link: s.rels.link(look.at("hlinkClick").relation()),
			Bold: look.flag("b"), Italic: look.flag("i"), Struck: cmp.Or(look.attr("strike"), "noStrike") != "noStrike",
			Script: [...]string{"sub", "", "sup"}[1+cmp.Compare(look.number("baseline"), 0)],
		})
	}
	return spans
}

func (s slide) table(table *node) (rows []Block) {
	for tr := range table.all("tr") {
		row := Block{First: len(rows) == 0}
		for tc := range tr.all("tc") {
			if !tc.flag("hMerge") {
				row.Cells = append(row.Cells, TableCell{flatten(s.paragraphs(tc, false)), width(tc.number("gridSpan")), tc.flag("vMerge")})
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// graphic returns what a chart plots or a diagram says, in a slide or a DOCX. Each is a part of its own.
func (a *archive) graphic(frame *node, rels relations) []Block {
	if ids := frame.find("relIds"); ids != nil {
		if text := flatten(slide{archive: a}.paragraphs(a.load(rels.byID(ids.attr("dm"))), false)); len(text) > 0 {
			return []Block{{Aside: "box", Spans: text}}
		}
	}
	if frame.find("chart") == nil {
		return nil
	}
	chart := a.load(rels.byID(frame.find("chart").relation()))
	lines := slide{archive: a}.paragraphs(chart.at("chart", "title"), false)
	for series := range chart.all("ser") {
		labels := map[string]string{}
		for point := range cmp.Or(series.at("cat"), series.at("xVal")).all("pt") {
			labels[point.attr("idx")] = point.at("v").content() + " = "
		}
		line := Block{Marker: series.at("tx").find("v").content() + ":"}
		for point := range cmp.Or(series.at("val"), series.at("yVal")).all("pt") {
			line.Cells = append(line.Cells, TableCell{Spans: []Span{{Text: labels[point.attr("idx")] + point.at("v").content()}}})
		}
		lines = append(lines, line)
	}
	return []Block{{Aside: "chart", Spans: flatten(lines)}}
}
