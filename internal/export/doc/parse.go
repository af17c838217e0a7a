package doc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

// The limits on one document.
const (
	MaxSource  = 2 << 20
	MaxColumns = 256
	MaxCells   = 200_000
	// maxNesting is how many marks may open a line. Each costs the stack some frames.
	maxNesting = 200
)

// A parser flattens a tree into its document.
type parser struct {
	*Document
	source []byte
	images *gallery
	lists  int
	cells  int
	// place is where the next block stands.
	place Block
	// failure is the first.
	failure error
}

// Parse reads Markdown. name is its title if it has none, and load returns the bytes of an image.
func Parse(source, name string, load func(path string) ([]byte, error)) (*Document, error) {
	tree, clean, err := read(source)
	if err != nil {
		return nil, err
	}
	p := parser{Document: &Document{Title: printable(name)}, source: clean, images: &gallery{load: load, byPath: map[string]*Image{}}}
	if frontMatter().MatchString(source) {
		p.Note("The front matter, between the opening --- lines, is left out.")
	}
	if p.blocks(tree); len(p.Blocks) == 0 {
		p.fail(errors.New("the Markdown is empty"))
	}
	if p.failure != nil {
		return nil, p.failure
	}
	if first := &p.Blocks[0]; first.Kind == Heading && first.Level == 1 {
		first.Kind, p.Title = Title, first.Text.String()
	}
	p.anchor()
	return p.Document, nil
}

func (p *parser) fail(err error) { p.failure = cmp.Or(p.failure, err) }

// add puts a block in the present place.
func (p *parser) add(b Block) {
	if p.place.Item != nil && b.Kind != Paragraph {
		p.add(Block{})
	}
	b.Depth, b.Quote, b.Item = min(p.place.Depth, MaxDepth), min(p.place.Quote, MaxDepth), p.place.Item
	p.Blocks, p.place.Item = append(p.Blocks, b), nil
}

func (p *parser) blocks(parent ast.Node) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.LinkReferenceDefinition:
		case *ast.Heading:
			if text := p.text(node); len(text) > 0 {
				p.add(Block{Kind: Heading, Level: node.Level, Text: text})
			}
		case *ast.ThematicBreak:
			p.add(Block{Kind: Rule})
		case *ast.CodeBlock:
			code := strings.ReplaceAll(strings.TrimRight(node.Value.Str(p.source), "\n"), "\t", "    ")
			p.add(Block{Kind: Code, Text: Text{{Style{Code: true}, code}}})
		case *ast.HTMLBlock:
			if text := strings.TrimSpace(p.html(node.Value.Str(p.source))); text != "" {
				p.add(Block{Text: Plain(text)})
			}
		case *ast.Blockquote:
			p.place.Quote++
			p.blocks(node)
			p.place.Quote--
		case *ast.List:
			p.list(node)
		case *gfm.FootnoteDefinition:
			p.footnote(node)
		case *gfm.Table:
			p.add(Block{Kind: Grid, Table: p.table(node)})
		default:
			line := inliner{parser: p, pictures: true}
			line.children(node, Style{})
			line.flush()
		}
	}
}

// footnote stays where it was written, after its label.
func (p *parser) footnote(note *gfm.FootnoteDefinition) {
	first := len(p.Blocks)
	p.add(Block{Text: Plain("[" + note.Label.Str(p.source) + "]")})
	if p.blocks(note); first+1 < len(p.Blocks) && p.Blocks[first+1].Kind == Paragraph && p.Blocks[first+1].Item == nil {
		p.Blocks[first].Text = slices.Concat(p.Blocks[first].Text, Plain(" "), p.Blocks[first+1].Text)
		p.Blocks = slices.Delete(p.Blocks, first+1, first+2)
	}
}

func (p *parser) list(list *ast.List) {
	if p.place.Item != nil {
		p.add(Block{})
	}
	p.lists++
	p.place.Depth++
	id, number := p.lists, list.Start
	for item := range list.Children() {
		status, isTask := extension.TaskStatusOf(item)
		p.place.Item = &Item{List: id, Number: number, Ordered: list.IsOrdered(), Task: isTask, Done: isTask && status == extension.TaskStatusCompleted}
		if p.blocks(item); p.place.Item != nil {
			p.add(Block{})
		}
		number++
	}
	p.place.Depth--
}

func (p *parser) table(node *gfm.Table) (t Table) {
	rows := []ast.Node{node.FirstChild()}
	if body, ok := node.LastChild().(*gfm.TableBody); ok {
		for row := range body.Children() {
			rows = append(rows, row)
		}
	}
	for cell := range rows[0].Children() {
		t.Aligns = append(t.Aligns, map[gfm.Alignment]Align{gfm.AlignLeft: Left, gfm.AlignCenter: Center, gfm.AlignRight: Right}[cell.(*gfm.TableCell).Alignment])
	}
	if p.cells += len(rows) * len(t.Aligns); len(t.Aligns) > MaxColumns || p.cells > MaxCells {
		p.fail(fmt.Errorf("the tables are over the limit of %d columns, or of %d cells in all", MaxColumns, MaxCells))
		return t
	}
	for i, row := range rows {
		var written []string
		if i > 0 {
			written = p.written(row)
		}
		if len(written) > len(t.Aligns) && strings.Join(written[len(t.Aligns):], "") != "" { // The parser drops those.
			p.fail(fmt.Errorf(`the row %.80q has more cells than its table's header. Write a | inside a cell as \|`, strings.Join(written, " | ")))
		}
		cells, column := make([]Text, len(t.Aligns)), 0
		for cell := range row.Children() {
			if cells[column] = p.text(cell); column < len(written) && formulaIn(written[column]) != nil {
				cells[column] = formulaIn(written[column])
			}
			column++
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// formulaIn returns that of a cell, if it has one. Its stars are not emphasis, but a total may be bold.
func formulaIn(cell string) Text {
	if inner, closed := strings.CutSuffix(cell, "**"); closed && strings.HasPrefix(inner, "**=") && strings.Count(inner, "**") == 1 {
		return Plain(inner[len("**"):]).Bold()
	} else if strings.HasPrefix(cell, "=") {
		return Plain(cell)
	}
	return nil
}

// written returns the cells of a row as the source has them.
func (p *parser) written(row ast.Node) []string {
	const escaped = "\x00" // The source has none.
	line, _, _ := bytes.Cut(p.source[max(row.Pos(), 0):], []byte("\n"))
	cells := strings.Split(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(string(line)), `\|`, escaped), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escaped, "|")
	}
	return cells
}

// anchor names the headings as GitHub does, and unlinks what refers to none of them.
func (p *parser) anchor() {
	taken := map[string]int{}
	for i, b := range p.Blocks {
		if b.Level == 0 {
			continue
		}
		name := "#" + strings.Map(func(r rune) rune {
			if r == ' ' || r == '-' {
				return '-'
			} else if r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, b.Text.String())
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, taken[name]-1)
			taken[name]++
		}
		p.Blocks[i].Anchor = name
	}
	for _, text := range p.Texts() {
		for i, span := range text {
			if strings.HasPrefix(span.Link, "#") && taken[span.Link] == 0 {
				text[i].Link = ""
			}
		}
	}
}
