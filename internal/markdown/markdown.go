// Package markdown reads Markdown as models write it, the same way for every surface.
package markdown

import (
	"bytes"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Parse returns the tree of a text.
func Parse(source []byte) ast.Node { return shared().Parse(source) }

var shared = sync.OnceValue(func() parser.Parser {
	return Extended(parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](footnotes{}, 0)),
		parser.WithASTTransformers(util.Prioritized[parser.ASTTransformer](surplus{}, 1000)))
})

// surplus gives a row's last cell what lies beyond the header's columns, as a | in code causes. GitHub's rule drops that.
type surplus struct{}

func (surplus) Transform(document *ast.Document, source text.Reader, _ parser.Context) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		_, inBody := node.Parent().(*gfm.TableRow)
		if cell, ok := node.(*gfm.TableCell); ok && inBody && !entering && cell.NextSibling() == nil && len(cell.Source()) > 0 {
			rest, _, _ := bytes.Cut(source.Source()[cell.Source()[0].Stop:], []byte("\n"))
			if rest = bytes.TrimRight(rest, "| \t\r"); len(rest) > 0 {
				cell.AppendChild(ast.NewText(text.NewSingleLineValueFromString(string(rest), text.IdentityDecoder)))
			}
		}
		return ast.WalkContinue, nil
	})
}

// footnotes keeps `[^1]: 原文` as text. Having no space, it would pass for the address of a link, and be lost.
type footnotes struct{}

func (footnotes) Transform(node *ast.Paragraph, source text.Reader, _ parser.Context) {
	if lines := node.Source(); len(lines) > 0 && bytes.HasPrefix(source.Source()[lines[0].Start:], []byte("[^")) {
		kept := ast.NewParagraph() // No other transformer sees one that has been replaced.
		kept.SetSource(lines)
		kept.SetPos(node.Pos())
		node.Parent().ReplaceChild(node, kept)
	}
}

// Extended returns a parser that knows more than [Parse] does.
func Extended(more ...parser.Option) parser.Parser {
	const afterEmphasis = 600
	return parser.New(append(more,
		parser.WithParseDelimiterFunc(parseDelimiter),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](strike{}, afterEmphasis)),
		parser.WithExtensions(extension.NewTableParser(), extension.NewTaskListItemParser()))...)
}

// parseDelimiter departs from CommonMark twice: `**你好：**世界` is bold, and the
// stars of `2*3*4` are operators.
func parseDelimiter(block text.Reader, minimum int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	before := block.PrecedingCharacter()
	node := parser.ParseDelimiterSimple(block, minimum, processor, pc)
	if marks, ok := node.(*parser.Delimiter); ok && isOperand(before) && isOperand(rune(block.Peek())) {
		marks.CanOpen, marks.CanClose = false, false
	}
	return node
}

func isOperand(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// strike parses `~~text~~`. GitHub's rule takes one tilde too, and so makes 35 of `3~5`.
type strike struct{}

func (strike) Trigger() []byte                           { return []byte{'~'} }
func (strike) IsDelimiter(b byte) bool                   { return b == '~' }
func (strike) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (strike) OnMatch(int) ast.Node                      { return gfm.NewStrikethrough() }

func (s strike) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return parseDelimiter(block, len("~~"), s, pc)
}
