package docx

import (
	"fmt"

	"keel/internal/export/doc"
	"keel/internal/export/ooxml"
)

// A series is items that are marked alike. Each numbered list is its own, so that it counts from its start.
type series struct {
	list int
	box  string
}

// A numbering holds the series of a document, with the number that each begins at.
type numbering struct {
	ids    map[series]int
	all    []series
	starts []int
}

// place returns the markup that makes a paragraph an item.
func (n *numbering) place(item doc.Item, depth int) string {
	s := series{box: ooxml.If(item.Task, item.Box())}
	if item.Ordered {
		s = series{list: item.List}
	}
	if n.ids == nil {
		n.ids = map[series]int{}
	}
	if n.ids[s] == 0 {
		n.all, n.starts = append(n.all, s), append(n.starts, item.Number)
		n.ids[s] = len(n.all)
	}
	return fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, depth-1, n.ids[s])
}

func (n *numbering) write(part *ooxml.Part) {
	part.Printf(`<w:numbering %s>`, namespace)
	for i, s := range n.all {
		part.Printf(`<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="hybridMultilevel"/>`, i+1)
		for level := range doc.MaxDepth {
			format, mark, font := "bullet", doc.Bullet(level+1), ""
			if s.list > 0 {
				format, mark = "decimal", fmt.Sprintf("%%%d.", level+1)
			} else if s.box != "" {
				mark, font = s.box, `<w:rPr><w:rFonts w:ascii="Segoe UI Symbol" w:eastAsia="Segoe UI Symbol" w:hAnsi="Segoe UI Symbol"/></w:rPr>`
			}
			part.Printf(`<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr>%s</w:lvl>`,
				level, n.starts[i], format, mark, twips(float64((level+1)*listIndent)), twips(listIndent-3), font)
		}
		part.Printf(`</w:abstractNum>`)
	}
	for i := range n.all {
		part.Printf(`<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, i+1)
	}
	part.Printf(`</w:numbering>`)
}
