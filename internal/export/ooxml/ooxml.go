// Package ooxml writes the package that DOCX, XLSX and PPTX share. The same parts always give the same bytes.
package ooxml

import (
	"archive/zip"
	"bytes"
	"cmp"
	_ "embed" // For the theme.
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"keel/internal/export/doc"
)

// Namespaces, as attributes.
const (
	Relations = `xmlns:r="` + relationType + `"`
	Drawing   = `xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"`
)

const (
	relationType = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageTypes = "http://schemas.openxmlformats.org/package/2006/"
	office       = "application/vnd.openxmlformats-officedocument."
	declaration  = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
)

//go:embed theme.xml
var theme string

// A Package is a file that is being written.
type Package struct {
	source *doc.Document
	parts  []*Part
	images map[*doc.Image]*Part
	root   Part
}

// A Part is one of the files in a package.
type Part struct {
	bytes.Buffer
	name, contentType string
	relations         bytes.Buffer
	ids               map[string]string
}

// New begins the package of a document, and its main part.
func New(source *doc.Document, name, contentType string) (*Package, *Part) {
	p := &Package{source: source, images: map[*doc.Image]*Part{}}
	main, core := p.Add(name, contentType), p.Add("docProps/core.xml", "")
	core.contentType = "application/vnd.openxmlformats-package.core-properties+xml"
	core.Printf(`<cp:coreProperties xmlns:cp="%smetadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>%s</dc:title></cp:coreProperties>`, packageTypes, Escape(source.Title))
	p.root.Refer("officeDocument", main)
	p.root.relate(packageTypes+"relationships/metadata/core-properties", core.name, "Internal")
	return p, main
}

// Add begins a part of XML. Its content type is given without what all of Office's share.
func (p *Package) Add(name, contentType string) *Part {
	part := &Part{name: name, contentType: office + contentType + "+xml"}
	part.WriteString(declaration)
	p.parts = append(p.parts, part)
	return part
}

// Theme adds the colours and fonts, under a folder.
func (p *Package) Theme(folder string) *Part {
	const fill = `<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>`
	part := p.Add(folder+"/theme/theme1.xml", "theme")
	part.Fill(theme, "eastAsian", map[string]string{"zh-CN": "Microsoft YaHei", "ja-JP": "Yu Gothic", "ko-KR": "Malgun Gothic"}[p.source.EastAsian()],
		"fills", strings.Repeat(fill, 3), "lines", strings.Repeat(`<a:ln w="9525">`+fill+`</a:ln>`, 3), "effects", strings.Repeat(`<a:effectStyle><a:effectLst/></a:effectStyle>`, 3))
	return part
}

// Image returns the part that holds one, under a folder.
func (p *Package) Image(folder string, image *doc.Image) *Part {
	if p.images[image] == nil {
		p.images[image] = &Part{Buffer: *bytes.NewBuffer(image.Data), name: fmt.Sprintf("%s/media/image%d.%s", folder, image.Number, image.Format), contentType: "image/" + image.Format}
		p.parts = append(p.parts, p.images[image])
	}
	return p.images[image]
}

// Printf adds markup. Text in it must have passed [Escape].
func (p *Part) Printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// Fill adds markup whose lines are joined, with each {{name}} replaced: those of the colours, and some given as name and value.
// With text/template the linker would keep every method in the program, which is 8 MB more.
func (p *Part) Fill(markup string, values ...string) {
	values = append(values, "ink", doc.Ink, "muted", doc.Muted, "accent", doc.Accent, "link", doc.Link, "border", doc.Border, "shade", doc.Shade, "paper", doc.Paper)
	for i := 0; i < len(values); i += 2 {
		values[i] = "{{" + values[i] + "}}"
	}
	p.WriteString(strings.NewReplacer(append(values, "\r", "", "\n", "")...).Replace(markup))
}

// Refer returns the id by which the part names another.
func (p *Part) Refer(kind string, to *Part) string {
	from, target := path.Dir(p.name), ""
	for from != "." && !strings.HasPrefix(to.name, from+"/") {
		from, target = path.Dir(from), target+"../"
	}
	return p.relate(relationType+"/"+kind, target+strings.TrimPrefix(to.name, from+"/"), "Internal")
}

// Link returns the id by which the part names an address.
func (p *Part) Link(address string) string {
	return p.relate(relationType+"/hyperlink", address, "External")
}

func (p *Part) relate(kind, target, mode string) string {
	if p.ids == nil {
		p.ids = map[string]string{}
	}
	if p.ids[target] == "" {
		p.ids[target] = fmt.Sprint("rId", len(p.ids)+1)
		fmt.Fprintf(&p.relations, `<Relationship Id="%s" Type="%s" Target="%s" TargetMode="%s"/>`, p.ids[target], kind, Escape(target), mode)
	}
	return p.ids[target]
}

// Bytes returns the file.
func (p *Package) Bytes() ([]byte, error) {
	var file bytes.Buffer
	var failure error
	archive := zip.NewWriter(&file)
	put := func(name, content string) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(fs.FileMode(0o644))
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		failure = cmp.Or(failure, err)
	}
	var types strings.Builder
	for _, part := range p.parts {
		fmt.Fprintf(&types, `<Override PartName="/%s" ContentType="%s"/>`, part.name, part.contentType)
	}
	put("[Content_Types].xml", declaration+`<Types xmlns="`+packageTypes+`content-types"><Default Extension="xml" ContentType="application/xml"/>`+
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`+types.String()+`</Types>`)
	for _, part := range append([]*Part{&p.root}, p.parts...) {
		if folder, name := path.Split(part.name); part.ids != nil {
			put(folder+"_rels/"+name+".rels", declaration+`<Relationships xmlns="`+packageTypes+`relationships">`+part.relations.String()+`</Relationships>`)
		}
		if part != &p.root {
			put(part.name, part.String())
		}
	}
	failure = cmp.Or(failure, archive.Close())
	return file.Bytes(), failure
}

// Escape makes text fit for an element or an attribute.
func Escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A builder takes anything.
	return escaped.String()
}

// If returns markup, or nothing.
func If(wanted bool, markup string) string {
	if wanted {
		return markup
	}
	return ""
}

// EMU converts points to the unit of drawings.
func EMU(points float64) int { return int(points * 12700) }

// Frame returns the content of a transform, from points.
func Frame(x, y, width, height float64) string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, EMU(x), EMU(y), EMU(width), EMU(height))
}

// Picture returns the element that shows an image, in the namespace that a format has for it.
func Picture(prefix string, id int, description, relation, frame string) string {
	return fmt.Sprintf(`<%[1]s:pic><%[1]s:nvPicPr><%[1]s:cNvPr id="%[2]d" name="Picture %[2]d" descr="%[3]s"/><%[1]s:cNvPicPr><a:picLocks noChangeAspect="1"/></%[1]s:cNvPicPr>%[6]s</%[1]s:nvPicPr>`+
		`<%[1]s:blipFill><a:blip r:embed="%[4]s"/><a:stretch><a:fillRect/></a:stretch></%[1]s:blipFill>`+
		`<%[1]s:spPr><a:xfrm>%[5]s</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></%[1]s:spPr></%[1]s:pic>`,
		prefix, id, Escape(description), relation, frame, If(prefix == "p", "<p:nvPr/>"))
}
