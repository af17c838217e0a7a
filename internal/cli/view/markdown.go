package view

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"keel/internal/markdown"
)

// Markdown renders a text. On a page without styles, its own marks serve best.
func (p Page) Markdown(text string) string {
	if text = Clean(text); !p.styled {
		return strings.Trim(text, "\n")
	}
	source := []byte(text)
	return Spaced(document{p, source}.blocks(markdown.Parse(source))...)
}

// Finished returns the length of the blocks at the start of a text that no more
// text can change.
func Finished(text string) int {
	whole := text[:strings.LastIndexByte(text, '\n')+1]
	last := markdown.Parse([]byte(whole)).LastChild()
	if last == nil || last.Pos() < 0 {
		return 0
	}
	return strings.LastIndexByte(whole[:last.Pos()], '\n') + 1
}

type document struct {
	Page
	source []byte
}

func (d document) inset(columns int) document { return document{d.Page.inset(columns), d.source} }

func (d document) blocks(parent ast.Node) (blocks []string) {
	for node := range parent.Children() {
		blocks = append(blocks, d.block(node))
	}
	return blocks
}

func (d document) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		text := d.Paint(Bold, d.inlines(node))
		if node.Level <= 2 {
			text = d.Paint(Accent, text)
		}
		return d.wrap(text)
	case *ast.ThematicBreak:
		return d.Paint(Dim, strings.Repeat("─", min(d.Width, 40)))
	case *ast.CodeBlock:
		language, _ := node.Language(d.source)
		code := d.inset(2).chop(strings.TrimRight(node.Value.Str(d.source), "\n"))
		return prefix("  ", Stack(d.Paint(Dim, d.inset(2).Line(language)), d.Paint(Accent, code)))
	case *ast.HTMLBlock:
		return d.wrap(strings.TrimRight(node.Value.Str(d.source), "\n"))
	case *ast.Blockquote:
		return prefix(d.Paint(Dim, "│ "), Spaced(d.inset(2).blocks(node)...))
	case *ast.List:
		return d.list(node)
	case *gfm.Table:
		return d.table(node)
	}
	return d.wrap(d.inlines(node))
}

func (d document) list(list *ast.List) string {
	join := Spaced
	if list.IsTight {
		join = Stack
	}
	var items []string
	for item := range list.Children() {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%d. ", list.Start+len(items))
		}
		if status, isTask := extension.TaskStatusOf(item); status == extension.TaskStatusCompleted {
			mark += "[x] "
		} else if isTask {
			mark += "[ ] "
		}
		items = append(items, hang(mark, join(d.inset(lipgloss.Width(mark)).blocks(item)...)))
	}
	return join(items...)
}

func (d document) table(node *gfm.Table) string {
	var alignments []lipgloss.Position
	for cell := range node.FirstChild().Children() {
		positions := map[gfm.Alignment]lipgloss.Position{gfm.AlignCenter: lipgloss.Center, gfm.AlignRight: lipgloss.Right}
		alignments = append(alignments, positions[cell.(*gfm.TableCell).Alignment])
	}
	t := table.New().BorderStyle(lipgloss.NewStyle().Faint(true)).StyleFunc(func(row, column int) lipgloss.Style {
		return lipgloss.NewStyle().Padding(0, 1).Align(alignments[column]).Bold(row == table.HeaderRow)
	})
	t.Headers(d.cells(node.FirstChild())...)
	if body, ok := node.LastChild().(*gfm.TableBody); ok {
		for row := range body.Children() {
			t.Row(d.cells(row)...)
		}
	}
	if natural := t.String(); lipgloss.Width(natural) <= d.Width {
		return natural
	}
	return t.Width(d.Width).String()
}

func (d document) cells(row ast.Node) (cells []string) {
	for cell := range row.Children() {
		cells = append(cells, untab(d.inlines(cell)))
	}
	return cells
}

func (d document) inlines(parent ast.Node) string {
	var text strings.Builder
	for node := range parent.Children() {
		text.WriteString(d.inline(node))
	}
	return text.String()
}

// inline cleans each value again, because an entity such as &#27; is decoded in it.
func (d document) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		text := Clean(node.Value.Value(d.source))
		if node.SoftLineBreak() || node.HardLineBreak() {
			text += "\n"
		}
		return text
	case *ast.CodeSpan:
		return d.Paint(Accent, Clean(node.Value.Value(d.source)))
	case *ast.RawHTML:
		tag := node.Value.Str(d.source)
		if strings.EqualFold(strings.Trim(tag, "</ >"), "br") { // A table's cell has no other way to break a line.
			return "\n"
		}
		return tag
	case *ast.Emphasis:
		return d.Paint(italic, d.inlines(node))
	case *ast.Strong:
		return d.Paint(Bold, d.inlines(node))
	case *gfm.Strikethrough:
		return d.Paint(struck, d.inlines(node))
	case *ast.Link:
		return d.link(d.inlines(node), node.Destination.Value(d.source))
	case *ast.Image:
		return d.link(d.inlines(node), node.Destination.Value(d.source))
	case *ast.AutoLink:
		return d.link("", node.Label.Value(d.source))
	}
	return d.inlines(node)
}

// link always shows where it leads.
func (d document) link(label, address string) string {
	if address = Clean(address); label == "" || label == address {
		return d.Paint(underline, address)
	}
	return d.Paint(underline, label) + " " + d.Paint(Dim, "("+address+")")
}
