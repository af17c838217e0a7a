package markup

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"keel/internal/markdown"
	"keel/internal/snip"
)

// A Dialect is how a platform writes each style. Whatever is nil is written
// without marks, so the zero Dialect gives plain text.
type Dialect struct {
	// Escape makes words literal.
	Escape func(text string) string
	// These are given what has been rendered. None is nested in itself.
	Bold, Italic, Strike, Quote func(rendered string) string
	// Code and Block are given code as it is, and escape it themselves.
	Code  func(code string) string
	Block func(code, language string) string
	// Link is given a rendered label, and as it is an address of the web or of mail.
	Link func(label, address string) string
}

// Between returns a style that puts marks around a text.
func Between(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

// Render writes Markdown in a dialect. Headings become bold, lists get bullets,
// tables are laid out for a phone, and HTML stays visible as text.
func Render(source string, d Dialect) string {
	if d.Quote == nil {
		d.Quote = snip.Quoted
	}
	r := renderer{d, []byte(source)}
	return r.blocks(markdown.Parse(r.source), "\n\n")
}

// A renderer is passed by value, so a style that it drops is gone only from what is nested.
type renderer struct {
	Dialect
	source []byte
}

func apply(style func(string) string, text string) string {
	if style == nil || text == "" {
		return text
	}
	return style(text)
}

func (r renderer) literal(text string) string { return apply(r.Escape, text) }

func (r renderer) blocks(parent ast.Node, gap string) string {
	var blocks []string
	for node := range parent.Children() {
		if block := r.block(node); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, gap)
}

func (r renderer) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		return r.styled(&r.Bold, node)
	case *ast.ThematicBreak:
		return "──────────"
	case *ast.CodeBlock:
		language, _ := node.Language(r.source)
		return r.code(strings.TrimRight(node.Value.Str(r.source), "\n"), language)
	case *ast.HTMLBlock:
		return r.literal(strings.TrimRight(node.Value.Str(r.source), "\n"))
	case *ast.LinkReferenceDefinition: // Its uses may be in another message.
		return r.literal("[" + node.Label.Str(r.source) + "]: " + node.Destination.Value(r.source))
	case *ast.Blockquote:
		quote := r.Quote
		r.Quote = nil
		return apply(quote, r.blocks(node, "\n\n"))
	case *ast.List:
		return r.list(node)
	case *gfm.Table:
		return r.table(node)
	}
	return r.inlines(node)
}

func (r renderer) code(code, language string) string {
	if r.Block == nil || code == "" {
		return r.literal(code)
	}
	return r.Block(code, language)
}

// list indents only its bullets, since spaces would become part of an item's code.
func (r renderer) list(list *ast.List) string {
	depth := 0
	for above := list.Parent(); above != nil; above = above.Parent() {
		if _, nested := above.(*ast.List); nested {
			depth++
		}
	}
	var items []string
	for item := range list.Children() {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%d. ", list.Start+len(items))
		}
		if status, isTask := extension.TaskStatusOf(item); status == extension.TaskStatusCompleted {
			mark += "☑ "
		} else if isTask {
			mark += "☐ "
		}
		items = append(items, strings.Repeat("   ", depth)+mark+r.blocks(item, "\n"))
	}
	return strings.Join(items, "\n")
}

// phoneWidth is how many columns of code a phone shows without wrapping.
const phoneWidth = 40

// table aligns a narrow one as code. Of any other, each row becomes lines that name their columns.
func (r renderer) table(table *gfm.Table) string {
	rows := []ast.Node{table.FirstChild()}
	if body, ok := table.LastChild().(*gfm.TableBody); ok {
		for row := range body.Children() {
			rows = append(rows, row)
		}
	}
	if grid, narrow := (renderer{source: r.source}).grid(rows); len(rows) == 1 || narrow && r.Block != nil {
		return r.code(grid, "")
	}
	var records []string
	for _, row := range rows[1:] {
		var lines []string
		for name, cell := rows[0].FirstChild(), row.FirstChild(); name != nil && cell != nil; name, cell = name.NextSibling(), cell.NextSibling() {
			lines = append(lines, apply(Between("", ": "), r.styled(&r.Bold, name))+r.inlines(cell))
		}
		records = append(records, strings.Join(lines, "\n"))
	}
	return strings.Join(records, "\n\n")
}

func (r renderer) grid(rows []ast.Node) (grid string, narrow bool) {
	cells, widths := make([][]string, len(rows)), map[int]int{}
	for i, row := range rows {
		for cell := range row.Children() {
			text, column := strings.ReplaceAll(r.inlines(cell), "\n", " "), len(cells[i])
			cells[i], widths[column] = append(cells[i], text), max(widths[column], uniseg.StringWidth(text))
		}
	}
	lines, narrow := make([]string, len(rows)), true
	for i, row := range cells {
		for column, text := range row {
			row[column] += strings.Repeat(" ", widths[column]-uniseg.StringWidth(text))
		}
		lines[i] = strings.TrimRight(strings.Join(row, " | "), " ")
		narrow = narrow && uniseg.StringWidth(lines[i]) <= phoneWidth
	}
	return strings.Join(lines, "\n"), narrow
}

// styled renders a node's content in one of r's own styles, which is off meanwhile.
func (r *renderer) styled(field *func(string) string, node ast.Node) string {
	style := *field
	*field = nil
	text := r.inlines(node)
	*field = style
	return apply(style, text)
}

// inlines escapes each run of words at once, since the parser cuts them at every mark that it tried.
func (r renderer) inlines(parent ast.Node) string {
	var out, words strings.Builder
	for node := range parent.Children() {
		if text, ok := r.words(node); ok {
			words.WriteString(text)
			continue
		}
		out.WriteString(r.literal(words.String()) + r.inline(node))
		words.Reset()
	}
	return out.String() + r.literal(words.String())
}

func (r renderer) words(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return node.Value.Value(r.source) + "\n", true
		}
		return node.Value.Value(r.source), true
	case *ast.RawHTML:
		tag := node.Value.Str(r.source)
		if _, inCell := node.Parent().(*gfm.TableCell); inCell && strings.EqualFold(strings.Trim(tag, "</ >"), "br") {
			return "\n", true
		}
		return tag, true
	case *ast.AutoLink:
		if label := node.Label.Value(r.source); strings.HasPrefix(label, "http") && strings.Contains(label, "://") {
			return label, true
		}
		return node.Text.Str(r.source), true
	}
	return "", false
}

func (r renderer) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CodeSpan:
		if r.Code == nil {
			return r.literal(node.Value.Value(r.source))
		}
		return r.Code(node.Value.Value(r.source))
	case *ast.Emphasis:
		return r.styled(&r.Italic, node)
	case *ast.Strong:
		return r.styled(&r.Bold, node)
	case *gfm.Strikethrough:
		return r.styled(&r.Strike, node)
	case *ast.Link:
		return r.link(node, node.Destination.Value(r.source))
	case *ast.Image:
		return r.link(node, node.Destination.Value(r.source))
	}
	return r.inlines(node)
}

// link spells out any address but the web's and mail's: a platform's own scheme can mention somebody.
func (r renderer) link(node ast.Node, address string) string {
	link := r.Link
	r.Link, r.Code = nil, nil
	shown := r.literal(address)
	label := cmp.Or(r.inlines(node), shown)
	switch scheme, _, _ := strings.Cut(address, ":"); {
	case link != nil && scheme != address && (scheme == "http" || scheme == "https" || scheme == "mailto"):
		return link(label, address)
	case label == shown || address == "":
		return label
	}
	return label + " (" + shown + ")"
}
