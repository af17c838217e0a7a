// Package pdf typesets a document in the machine's fonts, and embeds the glyphs that it uses.
// Every character is drawn and can be selected, or else the document is refused.
package pdf

import (
	"compress/zlib"
	"fmt"
	"strings"

	"keel/internal/export/doc"
)

const (
	// MaxPages bounds the time that reading one back takes.
	MaxPages = 1000
	// maxColumns still leaves each a few characters.
	maxColumns = 30
)

// Write returns the file. It changes the document's text where it draws something else, and notes that.
func Write(d *doc.Document) ([]byte, error) {
	l := layout{library: newLibrary(d.EastAsian())}
	if err := l.cover(d); err != nil {
		return nil, err
	}
	l.width, l.height = d.Page()
	for _, b := range d.Blocks {
		if len(b.Table.Aligns) > maxColumns {
			return nil, fmt.Errorf("a table of over %d columns does not fit a page. Export it as .xlsx", maxColumns)
		}
		l.add(b)
	}
	pages := l.paginate()
	if len(pages) > MaxPages {
		return nil, fmt.Errorf("it comes to %d pages, and the limit is %d. Split it into several documents", len(pages), MaxPages)
	}
	footer := l.pen(nil, smallSize, doc.Muted)
	for i, p := range pages {
		number := doc.Plain(fmt.Sprintf("%d / %d", i+1, len(pages)))
		footer.write(p, number, footer.offset(number, l.width, doc.Center), l.height-doc.Margin/2)
	}
	return l.assemble(d, pages)
}

func (l *layout) assemble(d *doc.Document, pages []*page) ([]byte, error) {
	out := &file{zip: zlib.NewWriter(nil)}
	resources, err := l.resources(out, d)
	if err != nil {
		return nil, err
	}
	tree, refs := out.reserve(1), map[*page]ref{}
	var kids []ref
	for _, p := range pages {
		refs[p] = out.reserve(1)
		kids = append(kids, refs[p])
	}
	places := map[string]string{}
	for _, m := range l.marks {
		places[m.Anchor] = fmt.Sprintf("/Dest[%v/XYZ null %.2f null]", refs[m.page], l.height-m.y+figureGap)
	}
	for _, p := range pages {
		var links []ref
		for _, link := range p.links {
			action, within := places[link.target]
			if !within {
				action = fmt.Sprintf("/A<</S/URI/URI<%X>>>", link.target)
			}
			links = append(links, out.add("<</Type/Annot/Subtype/Link/Rect[%s]/Border[0 0 0]%s>>", link.box, action))
		}
		out.set(refs[p], "<</Type/Page/Parent %v/Resources %v/Contents %v/Annots%v>>", tree, resources, out.compressed("", p.content.Bytes()), links)
	}
	out.set(tree, "<</Type/Pages/Kids%v/Count %d/MediaBox[0 0 %.1f %.1f]>>", kids, len(kids), l.width, l.height)
	root := out.reserve(1)
	out.set(root, "<</Type/Outlines%s>>", outline(out, root, l.marks, places))
	return out.bytes(out.add("<</Type/Catalog/Pages %v/Outlines %v/ViewerPreferences<</DisplayDocTitle true>>>>", tree, root), out.add("<</Title%s/Producer(Keel)>>", quote(d.Title))), nil
}

func (l *layout) resources(out *file, d *doc.Document) (ref, error) {
	var fonts, images strings.Builder
	for _, f := range l.used {
		fmt.Fprintf(&fonts, "/F%d %v", f.number, f.embed(out))
	}
	written := map[*doc.Image]bool{nil: true}
	for _, b := range d.Blocks {
		if !written[b.Image] {
			object, err := out.image(b.Image)
			if err != nil {
				return 0, err
			}
			written[b.Image] = true
			fmt.Fprintf(&images, "/I%d %v", b.Image.Number, object)
		}
	}
	return out.add("<</Font<<%s>>/XObject<<%s>>>>", &fonts, &images), nil
}

// outline writes the bookmarks under a parent, and returns the entries by which that names them.
func outline(out *file, parent ref, marks []mark, places map[string]string) string {
	var starts []int
	for i, m := range marks {
		if i == 0 || m.Level <= marks[starts[len(starts)-1]].Level {
			starts = append(starts, i)
		}
	}
	if len(starts) == 0 {
		return ""
	}
	first := out.reserve(len(starts))
	last := first + ref(len(starts)-1)
	for i, start := range starts {
		own, end, siblings := first+ref(i), len(marks), ""
		if own > first {
			siblings = fmt.Sprint("/Prev ", own-1)
		}
		if own < last {
			end, siblings = starts[i+1], fmt.Sprint(siblings, "/Next ", own+1)
		}
		out.set(own, "<</Title%s/Parent %v%s%s%s>>", quote(marks[start].Text.String()), parent, siblings, places[marks[start].Anchor], outline(out, own, marks[start+1:end], places))
	}
	return fmt.Sprintf("/First %v/Last %v/Count %d", first, last, len(marks))
}
