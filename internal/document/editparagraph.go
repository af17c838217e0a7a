package document

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"keel/internal/export/ooxml"
)

// A story is a part that has paragraphs.
type story struct {
	name, where string
	slide       int
}

func (a *archive) stories() (found []story) {
	if a.kind == PPTX {
		for i, name := range a.slides() {
			found = append(found, story{name, fmt.Sprint("slide ", i+1), i + 1})
			if notes := a.relations(name).ofType("notesSlide"); notes != "" {
				found = append(found, story{notes, fmt.Sprint("notes of slide ", i+1), i + 1})
			}
		}
		return found
	}
	found = []story{{name: a.main, where: "text"}}
	for _, r := range a.relations(a.main) {
		if slices.Contains([]string{"header", "footer", "footnotes", "endnotes"}, r.kind) {
			found = append(found, story{name: r.target, where: r.kind})
		}
	}
	return found
}

// A paragraph is one that can be edited.
type paragraph struct {
	*node
	parent *node
	source []byte
	kind   Kind
	pieces []piece
	text   string
	// echo marks the copy of a text box that is kept for older programs. It is edited alike, but not counted.
	echo bool
	// emptied holds those of its part that the present edit has removed.
	emptied map[*node]bool
}

// A piece is an element that holds some of a paragraph's text: in a slide a run, and in a DOCX a part of one.
type piece struct {
	*node
	text string
	// look holds the properties of its run.
	look *node
}

func (a *archive) paragraphsOf(name string) (source []byte, found []*paragraph, err error) {
	source, root, err := a.source(name)
	emptied := map[*node]bool{}
	var walk func(parent *node, p *paragraph, echo bool)
	walk = func(parent *node, p *paragraph, echo bool) {
		for _, n := range parent.children() {
			text, look := characters(n), parent.at("rPr")
			if a.kind == PPTX {
				text, look = text+n.at("t").content(), n.at("rPr")
			}
			switch {
			case n.name == "p":
				found = append(found, &paragraph{node: n, parent: parent, source: source, kind: a.kind, echo: echo, emptied: emptied})
				walk(n, found[len(found)-1], echo)
			case n.name == "pPr" || n.name == "del" || n.name == "moveFrom" || n.name == "rt":
			case p != nil && text != "":
				p.pieces, p.text = append(p.pieces, piece{n, text, look}), p.text+text
			default:
				walk(n, p, echo || n.name == "Fallback")
			}
		}
	}
	walk(root, nil, false)
	return source, found, err
}

func editParagraphs(a *archive, edits []ParagraphEdit, edited *Edited) (check func(*archive) error, err error) {
	stories := a.stories()
	for i, edit := range edits {
		places := 0
		for _, s := range stories {
			if edit.Slide != 0 && edit.Slide != s.slide {
				continue
			}
			found, err := edit.apply(a, s, edited)
			if places += found; err != nil {
				return nil, err
			}
		}
		if places == 0 {
			return nil, Mistaken.errorf("edit %d: no paragraph has %q. Give plain text from within one paragraph, without the marks that read adds", i+1, edit.Find)
		} else if places > 1 && !edit.All {
			return nil, Mistaken.errorf("edit %d: %q is in %d places. Give more of the text, or set all", i+1, edit.Find, places)
		}
	}
	return func(written *archive) error {
		_, err := written.read(Query{Budget: math.MaxInt})
		return err
	}, nil
}

// apply makes an edit wherever it fits in one part, and counts those places.
func (e ParagraphEdit) apply(a *archive, s story, edited *Edited) (places int, err error) {
	source, paragraphs, err := a.paragraphsOf(s.name)
	if err != nil {
		return 0, err
	}
	var splices []splice
	var changes []Change
	for _, p := range paragraphs {
		count := strings.Count(p.text, e.Find)
		if count == 0 {
			continue
		}
		more, change, err := e.plan(p, paragraphs)
		if err != nil {
			return 0, err
		}
		if splices, change.Where = append(splices, more...), s.where; p.echo {
			continue
		} else if e.Action != "replace" {
			count = 1
		}
		places, changes = places+count, append(changes, change)
	}
	if len(splices) == 0 {
		return places, nil
	}
	a.put(s.name, spliced(source, splices))
	edited.Changes = append(edited.Changes, changes...)
	return places, a.holds(s.name, changes)
}

// holds reads an edited part back.
func (a *archive) holds(name string, changes []Change) error {
	_, paragraphs, err := a.paragraphsOf(name)
	lines := map[string]bool{"": true}
	for _, p := range paragraphs {
		for line := range strings.SplitSeq(p.text, "\n") {
			lines[line] = true
		}
	}
	for _, change := range changes {
		for line := range strings.SplitSeq(change.After, "\n") {
			if err == nil && !lines[line] {
				err = Mistaken.errorf("%.80q did not read back. It may have a control character, which a document cannot hold", line)
			}
		}
	}
	return err
}

func (e ParagraphEdit) plan(p *paragraph, all []*paragraph) ([]splice, Change, error) {
	text := strings.ReplaceAll(e.Text, "\r\n", "\n")
	switch e.Action {
	case "replace":
		return p.replace(e.Find, text), Change{Before: p.text, After: strings.ReplaceAll(p.text, e.Find, text)}, nil
	case "delete":
		removal, err := p.remove()
		return []splice{removal}, Change{Before: p.text}, err
	}
	model := p
	if e.Like != "" {
		i := slices.IndexFunc(all, func(other *paragraph) bool { return strings.Contains(other.text, e.Like) })
		if i < 0 {
			return nil, Change{}, Mistaken.errorf("no paragraph of the same text or slide has %q", e.Like)
		}
		model = all[i]
	}
	if e.Action == "insert_before" {
		return []splice{{p.start, p.start, model.imitate(text)}}, Change{Before: p.text, After: text + "\n" + p.text}, nil
	}
	return []splice{{p.end, p.end, model.imitate(text)}}, Change{Before: p.text, After: p.text + "\n" + text}, nil
}

// replace rewrites only the words that differ, so the rest keep their look. New ones take that of the first that they replace.
func (p *paragraph) replace(old, replacement string) (splices []splice) {
	texts, owners := make([][]byte, len(p.pieces)), make([]int, 0, len(p.text))
	for i, piece := range p.pieces {
		owners = append(owners, slices.Repeat([]int{i}, len(piece.text))...)
	}
	at, changes := 0, differences(old, replacement)
	keep := func(to int) {
		for ; at < to; at++ {
			texts[owners[at]] = append(texts[owners[at]], p.text[at])
		}
	}
	for range strings.Count(p.text, old) {
		found := at + strings.Index(p.text[at:], old)
		for _, change := range changes {
			keep(found + change.start)
			heir := at
			if change.start == change.end && change.start > 0 { // What is only added goes on from what is before it.
				heir--
			}
			texts[owners[heir]], at = append(texts[owners[heir]], change.text...), found+change.end
		}
		keep(found + len(old))
	}
	keep(len(p.text))
	for i, piece := range p.pieces {
		if text := string(texts[i]); text != piece.text {
			splices = append(splices, piece.replacedBy(p.spell(piece.node, piece.look.without(p.source), text)))
		}
	}
	return splices
}

// differences compares two texts by word, and where there are no spaces between words by character.
func differences(old, replacement string) (changes []splice) {
	word := regexp.MustCompile(`(?s)[\p{Latin}\p{Cyrillic}\p{Greek}\pN]+|.`)
	before, after := word.FindAllString(old, -1), word.FindAllString(replacement, -1)
	offset := func(words int) int { return len(strings.Join(before[:words], "")) }
	for _, d := range lcs.DiffLines(before, after) {
		changes = append(changes, splice{offset(d.Start), offset(d.End), strings.Join(after[d.ReplStart:d.ReplEnd], "")})
	}
	return changes
}

// spell returns the pieces that hold a text, in the namespace of some element.
func (p *paragraph) spell(beside *node, look, text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if p.kind == PPTX && line != "" {
			line = beside.kin("r").with(look + beside.kin("t").with(ooxml.Escape(line)))
		} else if line != "" {
			stops := strings.Split(line, "\t")
			for i, stop := range stops {
				stops[i] = beside.kin("t").with(ooxml.Escape(stop), "xml:space", "preserve")
			}
			line = strings.Join(stops, beside.kin("tab").with(""))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, beside.kin("br").with(""))
}

// imitate returns a paragraph for each line, which looks as most of this one does.
func (p *paragraph) imitate(text string) (paragraphs string) {
	unique := []string{"sectPr", "pPrChange", "rPrChange", "ins", "del", "hlinkClick", "pageBreakBefore"}
	longest := slices.MaxFunc(p.pieces, func(a, b piece) int { return cmp.Compare(len(a.text), len(b.text)) })
	look := longest.look.without(p.source, unique...)
	for line := range strings.SplitSeq(text, "\n") {
		content := p.spell(p.node, look, line)
		if p.kind == DOCX {
			content = p.kin("r").with(look + content)
		}
		paragraphs += p.kin("p").with(p.at("pPr").without(p.source, unique...) + content)
	}
	return paragraphs
}

// remove takes out a paragraph, but for what the rest of the file needs of it.
func (p *paragraph) remove() (splice, error) {
	open := 0
	for mark := range p.all("fldChar") {
		open += map[string]int{"begin": 1, "end": -1}[mark.attr("fldCharType")]
	}
	if open != 0 {
		return splice{}, Mistaken.errorf("that paragraph holds one end of a field, such as a table of contents. Replace its text instead")
	}
	var kept string
	for _, n := range p.kids {
		if strings.HasPrefix(n.name, "bookmark") || strings.HasPrefix(n.name, "commentRange") { // The other end may be elsewhere.
			kept += n.without(p.source)
		}
	}
	// A cell or a shape must end in a paragraph, and a section's settings are in its last.
	blocks := slices.DeleteFunc(slices.Clone(p.parent.kids), func(n *node) bool { return n.name != "p" && n.name != "tbl" })
	last := len(blocks) - 1
	if p.at("pPr", "sectPr") != nil || blocks[last] == p.node && (last == 0 || blocks[last-1].name == "tbl" || p.emptied[blocks[last-1]]) {
		kept = p.with(p.at("pPr").without(p.source, "numPr") + kept)
	}
	p.emptied[p.node] = true
	return p.replacedBy(kept), nil
}
