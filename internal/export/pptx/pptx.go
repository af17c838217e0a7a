// Package pptx writes a presentation on a master with layouts and placeholders. A heading begins a slide, and what does not fit goes on to another.
package pptx

import (
	"cmp"
	"fmt"
	"strings"

	"keel/internal/export/doc"
	"keel/internal/export/ooxml"
)

const (
	// MaxSlides is more than anybody would sit through.
	MaxSlides = 500
	// masterID and firstSlideID are the least that the format allows.
	masterID     int64 = 1 << 31
	firstSlideID       = 256
)

// A writer writes one slide.
type writer struct {
	*deck
	tree
	file     *ooxml.Package
	part     *ooxml.Part
	parts    []*ooxml.Part
	language string
}

// Write returns the file.
func Write(d *doc.Document) ([]byte, error) {
	k, err := deal(d)
	if err != nil {
		return nil, err
	} else if len(k.slides) > MaxSlides {
		return nil, fmt.Errorf("it comes to %d slides, and the limit is %d", len(k.slides), MaxSlides)
	}
	file, main := ooxml.New(d, "ppt/presentation.xml", "presentationml.presentation.main")
	theme := file.Theme("ppt")
	master, layouts := writeMaster(file, theme)
	main.Printf(`<p:presentation %s><p:sldMasterIdLst><p:sldMasterId id="%d" r:id="%s"/></p:sldMasterIdLst><p:sldIdLst>`, namespaces, masterID, main.Refer("slideMaster", master))
	var parts []*ooxml.Part
	for i, s := range k.slides {
		parts = append(parts, file.Add(fmt.Sprintf("ppt/slides/slide%d.xml", i+1), "presentationml.slide"))
		parts[i].Refer("slideLayout", layouts[s.layout])
		main.Printf(`<p:sldId id="%d" r:id="%s"/>`, firstSlideID+i, main.Refer("slide", parts[i]))
	}
	main.Printf(`</p:sldIdLst><p:sldSz cx="%d" cy="%d"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>`, ooxml.EMU(whole.width), ooxml.EMU(whole.height))
	properties := file.Add("ppt/presProps.xml", "presentationml.presProps")
	properties.Printf(`<p:presentationPr %s/>`, namespaces)
	main.Refer("presProps", properties)
	main.Refer("theme", theme)
	language := d.EastAsian()
	for i, s := range k.slides {
		(&writer{deck: k, file: file, part: parts[i], parts: parts, language: language}).slide(s, i+1)
	}
	return file.Bytes()
}

func (w *writer) slide(s *slide, number int) {
	switch s.layout {
	case cover:
		if w.heading(coverHolder, s.title, coverBox, coverSize); s.subtitle != nil {
			w.add("Subtitle", subtitleHolder, "", inherited, w.paragraph("", s.subtitle.Unlinked(), 0, "")) // A link's colour cannot be read there.
		}
	case section:
		w.heading(titleHolder, s.title, coverBox, coverSize)
	default:
		w.heading(titleHolder, s.title, titleBox, titleSize)
	}
	holder := bodyHolder
	for i, p := range s.pieces {
		place := box{bodyBox.x, bodyBox.y + p.top, bodyBox.width, p.height}
		switch b := p.blocks[0]; b.Kind {
		case doc.Grid:
			w.grid(p, place)
		case doc.Picture:
			w.figure(b, place)
		case doc.Code:
			w.add("Code", "", place.shape()+fill("bg2"), fmt.Sprintf(`<a:bodyPr wrap="square" lIns="%d" rIns="%[1]d" anchor="ctr"><a:noAutofit/></a:bodyPr><a:lstStyle/>`, ooxml.EMU(codePadding)), w.paragraph(`<a:pPr algn="l"/>`, b.Text, codeSize, ""))
		default:
			if i == len(s.pieces)-1 {
				place.height = bodyBox.height - p.top
			}
			w.prose(p.blocks, holder, place)
			holder = ""
		}
	}
	if s.layout != cover {
		w.number(number)
	}
	w.part.Printf(`<p:sld %s><p:cSld>%s</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>`, namespaces, &w.tree)
}

// heading shrinks a title that would overflow its placeholder.
func (w *writer) heading(holder string, text doc.Text, place box, usual float64) {
	size := usual
	for size > 10 && float64(len(wrap(text.Bold(), place.width, size)))*size*leading > place.height {
		size -= 2
	}
	if size == usual {
		size = 0
	}
	w.add("Title", holder, "", inherited, w.paragraph("", text, size, ""))
}

// prose adds paragraphs. Outside a placeholder, they must state what the master would.
func (w *writer) prose(blocks []doc.Block, holder string, place box) {
	var paragraphs strings.Builder
	starts := map[int]int{}
	for _, b := range blocks {
		text, bullet, hanging, colour, size := b.Text, "<a:buNone/>", indent, ooxml.If(b.Quote > 0, "tx2"), 0
		switch item := b.Item; {
		case item == nil:
			hanging = 0
			clear(starts) // A paragraph between items ends their count.
		case item.Ordered:
			if starts[item.List] == 0 {
				starts[item.List] = min(max(item.Number, 1), 32767)
			}
			if bullet = fmt.Sprintf(`<a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod" startAt="%d"/>`, starts[item.List]); item.Task {
				text = append(doc.Plain(item.Box()+" "), text...)
			}
		case item.Task:
			bullet = `<a:buFont typeface="Segoe UI Symbol"/><a:buChar char="` + item.Box() + `"/>`
		default:
			bullet = ooxml.If(holder == "", `<a:buFont typeface="Arial"/><a:buChar char="`+doc.Bullet(b.Depth)+`"/>`)
		}
		if b.Kind == doc.Heading {
			colour = "accent1"
		}
		if holder == "" {
			size, bullet = sizeAt(b.Depth), fmt.Sprintf(`<a:spcBef><a:spcPts val="%d00"/></a:spcBef>`, paragraphGap)+bullet
		}
		paragraphs.WriteString(w.paragraph(fmt.Sprintf(`<a:pPr marL="%d" lvl="%d" indent="%d">%s</a:pPr>`,
			ooxml.EMU(float64((b.Depth+b.Quote)*indent)), max(b.Depth-1, 0), -ooxml.EMU(float64(hanging)), bullet), text, float64(size), colour))
	}
	w.add("Content", holder, ooxml.If(place != bodyBox, place.shape()), cmp.Or(ooxml.If(holder == "", body("t", "")), inherited), paragraphs.String())
}

// paragraph inherits its size if that is 0, and its colour if that is empty.
func (w *writer) paragraph(properties string, text doc.Text, size float64, colour string) string {
	sized := ooxml.If(size > 0, fmt.Sprintf(` sz="%.0f"`, 100*size))
	var runs strings.Builder
	for _, span := range text {
		look := ` lang="` + cmp.Or(ooxml.If(strings.ContainsFunc(span.Text, doc.IsHan), w.language), "en-US") + `"` + sized +
			ooxml.If(span.Bold, ` b="1"`) + ooxml.If(span.Italic, ` i="1"`) + ooxml.If(span.Struck, ` strike="sngStrike"`)
		inner := ooxml.If(colour != "", fill(colour)) + ooxml.If(span.Code, `<a:latin typeface="Courier New"/>`)
		if strings.HasPrefix(span.Link, "#") {
			inner += `<a:hlinkClick r:id="` + w.part.Refer("slide", w.parts[w.anchors[span.Link]]) + `" action="ppaction://hlinksldjump"/>`
		} else if span.Link != "" {
			inner += `<a:hlinkClick r:id="` + w.part.Link(span.Link) + `"/>`
		}
		for i, line := range strings.Split(span.Text, "\n") {
			runs.WriteString(ooxml.If(i > 0, "<a:br><a:rPr"+sized+"/></a:br>") + ooxml.If(line != "", "<a:r><a:rPr"+look+">"+inner+"</a:rPr><a:t>"+ooxml.Escape(line)+"</a:t></a:r>"))
		}
	}
	return "<a:p>" + properties + runs.String() + "<a:endParaRPr" + sized + "/></a:p>"
}

func (w *writer) figure(b doc.Block, place box) {
	caption := captionHeight(b)
	width, height := b.Image.Fit(place.width, place.height-caption)
	w.markup += ooxml.Picture("p", w.next(), b.Text.String(), w.part.Refer("image", w.file.Image("ppt", b.Image)), ooxml.Frame(place.x+(place.width-width)/2, place.y, width, height))
	if caption > 0 {
		w.add("Caption", "", box{place.x, place.y + height, place.width, caption}.shape(), body("b", ""), w.paragraph(`<a:pPr algn="ctr"/>`, b.Text, captionSize, "tx2"))
	}
}

func (w *writer) grid(p piece, place box) {
	var table strings.Builder
	for _, width := range p.widths {
		fmt.Fprintf(&table, `<a:gridCol w="%d"/>`, ooxml.EMU(width))
	}
	table.WriteString("</a:tblGrid>")
	t := p.blocks[0].Table
	const unruled = `<a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR><a:lnT w="0"><a:noFill/></a:lnT>`
	for i, row := range t.Rows {
		colour, background := "tx1", []string{"bg2", "bg1"}[i%2]
		if i == 0 {
			colour, background = "bg1", "accent1"
		}
		fmt.Fprintf(&table, `<a:tr h="%d">`, ooxml.EMU(p.heights[i]))
		for column, text := range row {
			fmt.Fprintf(&table, `<a:tc><a:txBody>%s%s</a:txBody><a:tcPr marL="%d" marR="%[3]d" marT="%[4]d" marB="%[4]d" anchor="ctr">%s<a:lnB w="9525">%s</a:lnB>%s</a:tcPr></a:tc>`,
				inherited, w.paragraph(`<a:pPr algn="`+[]string{"l", "l", "ctr", "r"}[t.Aligns[column]]+`"/>`, text, p.size, colour),
				ooxml.EMU(doc.Padding*p.size), ooxml.EMU(doc.Padding*p.size/2), unruled, fill("accent6"), fill(background))
		}
		table.WriteString("</a:tr>")
	}
	w.markup += fmt.Sprintf(`<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="%d" name="Table"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>%s</p:xfrm>`+
		`<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl><a:tblPr firstRow="1" bandRow="1"/><a:tblGrid>%s</a:tbl></a:graphicData></a:graphic></p:graphicFrame>`, w.next(), place.frame(), &table)
}
