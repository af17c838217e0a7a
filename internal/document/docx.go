package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A word reads the parts of a DOCX into blocks.
type word struct {
	*archive
	rels relations
	// links are the relations of the part that is being read.
	links   relations
	styles  styles
	numbers numbering
	// notes holds footnotes, endnotes and comments, by the name and the id of what refers to them.
	notes map[[2]string]note
	cited int
	// asides are what the present paragraph refers to or anchors, and follow it.
	asides []Block
	// fields are those that have begun and not ended, each with its instruction.
	fields []string
}

type note struct {
	*node
	links relations
}

func readDOCX(a *archive, query Query) (Part, error) {
	d := &word{archive: a, rels: a.relations(a.main), notes: map[[2]string]note{}}
	d.styles = stylesOf(a.load(d.rels.ofType("styles")))
	d.numbers = numberingOf(a.load(d.rels.ofType("numbering")))
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		name := d.rels.ofType(kind + "s")
		links := a.relations(name)
		for _, n := range a.load(name).children() {
			d.notes[[2]string{kind + "Reference", n.attr("id")}] = note{n, links}
		}
	}
	part, w, total := Part{Kind: DOCX}, window{Query: query}, 0
	offer := func(blocks []Block) {
		for _, block := range blocks {
			if total++; w.wants(total) && w.takes(total, len(block.markdown())+2) {
				part.Blocks = append(part.Blocks, block)
			}
		}
	}
	offer(d.margins("header"))
	if err := d.body(offer); err != nil {
		return part, err
	}
	offer(d.margins("footer"))
	return w.close(part, total)
}

func (d *word) body(offer func([]Block)) error {
	content, err := d.open(d.main)
	if err != nil {
		return err
	}
	d.links = d.rels
	p := newParser(content)
	root, err := p.next(nil)
	for err == nil {
		var body *node
		if body, err = p.next(root); body == nil {
			break
		}
		for n := body; n != nil && err == nil; {
			if n, err = p.child(body); n != nil {
				offer(d.blocks(n))
			}
		}
	}
	return cmp.Or(err, verify(content))
}

// margins returns the headers or the footers, each wording once.
func (d *word) margins(kind string) (blocks []Block) {
	for _, r := range d.rels {
		if r.kind != kind {
			continue
		}
		block := Block{Aside: kind, Spans: d.within(note{d.load(r.target), d.relations(r.target)})}
		if len(block.Spans) > 0 && !slices.ContainsFunc(blocks, func(b Block) bool { return slices.Equal(b.Spans, block.Spans) }) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// within returns the text of something that interrupts a paragraph.
func (d *word) within(n note) []Span {
	defer func(links relations, asides []Block, fields []string) {
		d.links, d.asides, d.fields = links, asides, fields
	}(d.links, d.asides, d.fields)
	d.links, d.asides, d.fields = n.links, nil, nil
	return flatten(d.blocks(n.children()...))
}

func (d *word) blocks(nodes ...*node) (blocks []Block) {
	for _, n := range nodes {
		switch n.name {
		case "p":
			blocks = append(blocks, d.paragraph(n)...)
		case "tbl":
			blocks = append(blocks, d.table(n)...)
		case "Fallback", "sdtPr": // The first repeats its sibling, for older programs.
		default:
			blocks = append(blocks, d.blocks(n.kids...)...)
		}
	}
	return blocks
}

func (d *word) paragraph(p *node) (blocks []Block) {
	own := p.at("pPr")
	block := Block{Heading: d.styles.heading(own), Spans: d.spans(nil, p, Span{})}
	list := d.styles.setting(own, "numPr", "numId")
	depth, _ := strconv.Atoi(d.styles.setting(own, "numPr", "ilvl"))
	if own.at("rPr", "del") == nil || len(block.Spans) > 0 {
		block.Marker = d.numbers.next(list, depth)
	}
	if block.Marker != "" && block.Heading == 0 {
		block.Depth = depth
	}
	if !blank(block.Spans) {
		blocks = append(blocks, block)
	}
	blocks, d.asides = append(blocks, d.asides...), nil
	return blocks
}

func (d *word) table(table *node) (rows []Block) {
	var asides []Block
	for tr := range table.all("tr") {
		row := Block{First: len(rows) == 0}
		if skipped := tr.at("trPr", "gridBefore").number("val"); skipped > 0 {
			row.Cells = append(row.Cells, TableCell{Columns: width(skipped)})
		}
		for tc := range tr.all("tc") {
			var flow []Block
			for _, block := range d.blocks(tc.kids...) {
				if block.Aside == "" {
					flow = append(flow, block)
				} else {
					asides = append(asides, block)
				}
			}
			merge := tc.at("tcPr", "vMerge")
			row.Cells = append(row.Cells, TableCell{flatten(flow), width(tc.at("tcPr", "gridSpan").number("val")), merge != nil && merge.attr("val") != "restart"})
		}
		if len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return append(rows, asides...)
}

// spans appends the text within an element, which looks like so unless it says otherwise.
func (d *word) spans(spans []Span, parent *node, like Span) []Span {
	for _, n := range parent.kids {
		inner := like
		switch n.name {
		case "pPr", "rPr", "sdtPr", "Fallback", "rt":
			continue
		case "r":
			inner.Bold, inner.Italic, inner.Struck = n.at("rPr").on("b"), n.at("rPr").on("i"), n.at("rPr").on("strike")
			inner.Script = scriptOf(n.at("rPr"))
		case "ins", "moveTo":
			inner.Role = "inserted"
		case "del", "moveFrom":
			inner.Role = "deleted"
		case "hyperlink":
			inner.Link = d.links.link(n.relation())
		case "fldSimple":
			inner.Link = linkIn(n.attr("instr"))
		case "fldChar", "instrText":
			d.field(n)
		case "footnoteReference", "endnoteReference", "commentReference":
			spans = d.cite(spans, n)
		case "drawing", "pict":
			spans = d.drawing(spans, n)
			continue
		}
		if len(d.fields) > 0 {
			inner.Link = cmp.Or(inner.Link, linkIn(d.fields[len(d.fields)-1]))
		}
		inner.Text = characters(n)
		spans = d.spans(extend(spans, inner), n, inner)
	}
	return spans
}

// scriptOf heeds a run's position too, by which LibreOffice may say the same. A slight one only lines text up.
func scriptOf(look *node) string {
	const slight = 3 // Half-points.
	switch align, position := look.val("vertAlign"), look.at("position").number("val"); {
	case align == "superscript" || position > slight:
		return "sup"
	case align == "subscript" || position < -slight:
		return "sub"
	}
	return ""
}

// characters returns those that an element of a run stands for, in a DOCX or a slide.
func characters(n *node) string {
	switch n.name {
	case "t", "delText":
		return n.text
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	}
	return ""
}

func (d *word) field(n *node) {
	last := len(d.fields) - 1
	switch {
	case n.attr("fldCharType") == "begin":
		d.fields = append(d.fields, "")
	case last < 0:
	case n.attr("fldCharType") == "end":
		d.fields = d.fields[:last]
	default:
		d.fields[last] += n.text
	}
}

// linkIn returns the address in a field's instruction, if it is a link's.
func linkIn(instruction string) string {
	if words := strings.Fields(instruction); len(words) > 1 && words[0] == "HYPERLINK" && words[1][0] != '\\' {
		return strings.Trim(words[1], `"`)
	}
	return ""
}

func (d *word) cite(spans []Span, reference *node) []Span {
	key := [2]string{reference.name, reference.attr("id")}
	n, found := d.notes[key]
	if !found {
		return spans
	}
	delete(d.notes, key) // So one that cites itself ends.
	block := Block{Aside: "comment", Marker: n.attr("author"), Spans: d.within(n)}
	if reference.name != "commentReference" {
		d.cited++
		block.Aside, block.Marker = "footnote", strconv.Itoa(d.cited)
		spans = append(spans, Span{Text: block.Marker, Role: "footnote"})
	}
	d.asides = append(d.asides, block)
	return spans
}

func (d *word) drawing(spans []Span, n *node) []Span {
	for box := range n.all("txbxContent") {
		if text := d.within(note{box, d.links}); len(text) > 0 {
			d.asides = append(d.asides, Block{Aside: "box", Spans: text})
		}
	}
	d.asides = append(d.asides, d.graphic(n, d.links)...)
	if n.find("blip") != nil || n.find("imagedata") != nil {
		spans = append(spans, Span{Text: n.find("docPr").attr("descr"), Role: "image"})
	}
	return spans
}
