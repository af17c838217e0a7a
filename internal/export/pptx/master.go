package pptx

import (
	_ "embed" // For the master.
	"fmt"
	"strings"

	"keel/internal/export/doc"
	"keel/internal/export/ooxml"
)

const namespaces = `xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" ` + ooxml.Drawing + " " + ooxml.Relations

//go:embed master.xml
var master string

// A box is a place on a slide, in points.
type box struct{ x, y, width, height float64 }

func (b box) frame() string { return ooxml.Frame(b.x, b.y, b.width, b.height) }

func (b box) shape() string {
	return `<a:xfrm>` + b.frame() + `</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`
}

var (
	whole       = box{0, 0, 960, 540}
	titleBox    = box{60, 24, 840, 68}
	bodyBox     = box{60, 116, 840, 376}
	numberBox   = box{820, 502, 80, 22}
	coverBox    = box{80, 110, 800, 180}
	subtitleBox = box{80, 326, 800, 150}
)

// A layout is one of the master's.
type layout int

const (
	cover layout = iota
	section
	content
	titleOnly
)

// The placeholders.
const (
	titleHolder    = `<p:ph type="title"/>`
	coverHolder    = `<p:ph type="ctrTitle"/>`
	subtitleHolder = `<p:ph type="subTitle" idx="1"/>`
	bodyHolder     = `<p:ph idx="1"/>`
	numberHolder   = `<p:ph type="sldNum" sz="quarter" idx="12"/>`
)

func fill(colour string) string {
	return `<a:solidFill><a:schemeClr val="` + colour + `"/></a:solidFill>`
}

// A tree is the shapes of a slide, a layout or the master.
type tree struct {
	markup string
	count  int
}

// next returns the id for a new shape. The tree's own is 1.
func (t *tree) next() int {
	t.count++
	return t.count + 1
}

// add adds a shape with text. What it leaves empty, a placeholder inherits.
func (t *tree) add(name, holder, shape, body, paragraphs string) {
	t.markup += fmt.Sprintf(`<p:sp><p:nvSpPr><p:cNvPr id="%d" name="%s"/><p:cNvSpPr%s/><p:nvPr>%s</p:nvPr></p:nvSpPr><p:spPr>%s</p:spPr><p:txBody>%s%s</p:txBody></p:sp>`,
		t.next(), name, ooxml.If(holder == "", ` txBox="1"`), holder, shape, body, paragraphs)
}

func (t *tree) bar(b box, colour string) {
	t.add("Accent", "", b.shape()+fill(colour), inherited, "<a:p/>")
}

func (t *tree) number(n int) { t.add("Slide Number", numberHolder, "", inherited, numberField(n)) }

func (t *tree) String() string {
	return `<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>` + t.markup + `</p:spTree>`
}

const inherited = "<a:bodyPr/><a:lstStyle/>"

// body returns the properties of a shape's text, with those of its first level.
func body(anchor, level string) string {
	return `<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="` + anchor + `"><a:normAutofit/></a:bodyPr><a:lstStyle>` + level + `</a:lstStyle>`
}

func level(side string, size int, colour string) string {
	return fmt.Sprintf(`<a:lvl1pPr marL="0" indent="0" algn="%s"><a:buNone/><a:defRPr sz="%d00">%s<a:latin typeface="+mn-lt"/></a:defRPr></a:lvl1pPr>`, side, size, fill(colour))
}

func numberField(n int) string {
	return fmt.Sprintf(`<a:p><a:fld id="{5B1D2C3E-7A40-4F6B-9C15-0E8D3A6F2B71}" type="slidenum"><a:rPr lang="en-US"/><a:t>%d</a:t></a:fld></a:p>`, n)
}

func prompt(text string) string { return "<a:p><a:r><a:t>" + text + "</a:t></a:r></a:p>" }

// writeMaster adds it, and returns it with its layouts.
func writeMaster(file *ooxml.Package, theme *ooxml.Part) (part *ooxml.Part, layouts []*ooxml.Part) {
	part = file.Add("ppt/slideMasters/slideMaster1.xml", "presentationml.slideMaster")
	var ids string
	for i, about := range [][2]string{cover: {"title", "Title Slide"}, section: {"secHead", "Section Header"}, content: {"obj", "Title and Content"}, titleOnly: {"titleOnly", "Title Only"}} {
		own := file.Add(fmt.Sprintf("ppt/slideLayouts/slideLayout%d.xml", i+1), "presentationml.slideLayout")
		background, shapes := layout(i).design()
		own.Printf(`<p:sldLayout %s type="%s" preserve="1"%s><p:cSld name="%s"><p:bg><p:bgPr>%s<a:effectLst/></p:bgPr></p:bg>%s</p:cSld></p:sldLayout>`,
			namespaces, about[0], ooxml.If(layout(i) < content, ` showMasterSp="0"`), about[1], fill(background), shapes)
		own.Refer("slideMaster", part)
		layouts, ids = append(layouts, own), ids+fmt.Sprintf(`<p:sldLayoutId id="%d" r:id="%s"/>`, masterID+1+int64(i), part.Refer("slideLayout", own))
	}
	part.Refer("theme", theme)
	shapes := &tree{}
	shapes.bar(box{titleBox.x, 98, 56, 3}, "accent2")
	shapes.add("Title", titleHolder, titleBox.shape(), body("b", ""), prompt("Title"))
	shapes.add("Text", `<p:ph type="body" idx="1"/>`, bodyBox.shape(), body("t", ""), prompt("Text"))
	shapes.add("Slide Number", numberHolder, numberBox.shape(), body("ctr", level("r", 12, "tx2")), numberField(1))
	var levels strings.Builder
	plain := fill("tx1") + `<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/><a:cs typeface="+mn-cs"/>`
	for depth := 1; depth <= doc.MaxDepth; depth++ {
		fmt.Fprintf(&levels, `<a:lvl%dpPr marL="%d" indent="-%d" algn="l"><a:spcBef><a:spcPts val="%d00"/></a:spcBef><a:buClr><a:schemeClr val="accent1"/></a:buClr>`+
			`<a:buFont typeface="Arial"/><a:buChar char="%s"/><a:defRPr sz="%d00">%s</a:defRPr></a:lvl%[1]dpPr>`,
			depth, ooxml.EMU(float64(depth*indent)), ooxml.EMU(indent), paragraphGap, doc.Bullet(depth), sizeAt(depth), plain)
	}
	part.Fill(master, "namespaces", namespaces, "shapes", shapes.String(), "layouts", ids, "levels", levels.String(), "plain", plain, "titleSize", fmt.Sprint(titleSize))
	return part, layouts
}

func (l layout) design() (background string, shapes *tree) {
	shapes = &tree{}
	switch l {
	case cover:
		shapes.bar(box{coverBox.x, 306, 80, 4}, "accent2")
		shapes.add("Title", coverHolder, coverBox.shape(), body("b", level("l", coverSize, "bg1")), prompt("Title"))
		shapes.add("Subtitle", subtitleHolder, subtitleBox.shape(), body("t", level("l", bodySize, "accent6")), prompt("Subtitle"))
		return "accent1", shapes
	case section:
		shapes.bar(box{coverBox.x, 306, 80, 4}, "accent2")
		shapes.add("Title", titleHolder, coverBox.shape(), body("b", level("l", coverSize, "accent1")), prompt("Title"))
		shapes.number(1)
		return "bg2", shapes
	}
	if shapes.add("Title", titleHolder, "", inherited, prompt("Title")); l == content {
		shapes.add("Content", bodyHolder, "", inherited, prompt("Text"))
	}
	shapes.number(1)
	return "bg1", shapes
}
