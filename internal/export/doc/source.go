package doc

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	goldmark "github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"keel/internal/markdown"
	"keel/internal/snip"
)

// dialect knows footnotes, or one of a single word would pass for the address of a link, and be lost.
var dialect = sync.OnceValue(func() goldmark.Parser {
	return markdown.Extended(goldmark.WithExtensions(extension.NewFootnoteParser()), goldmark.WithInlineParsers(util.Prioritized[goldmark.InlineParser](tex{}, 0)))
})

// frontMatter matches the settings that tools such as Marp and Pandoc take, which would otherwise be a heading.
var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A\s*---\n(?:[a-z_][\w-]*:.*\n(?:[ \t].*\n)*)+---\n`)
})

// read returns the tree of some Markdown, and the text that it refers to.
func read(source string) (ast.Node, []byte, error) {
	if len(source) > MaxSource {
		return nil, nil, fmt.Errorf("the Markdown is over the limit of %d MB. Split it into several documents", MaxSource>>20)
	}
	clean := []byte(printable(snip.Newlines(source)))
	for line := range bytes.Lines(clean) {
		if nesting(line) > maxNesting {
			return nil, nil, fmt.Errorf("the Markdown nests quotes or lists more than %d deep", maxNesting)
		}
	}
	clean = clean[len(frontMatter().Find(clean)):]
	return dialect().Parse(clean), clean, nil
}

// nesting counts the marks of quotes, lists and footnotes that open a line.
func nesting(line []byte) (marks int) {
	opening := line[:len(line)-len(bytes.TrimLeft(line, ">-+*.)0123456789 \t"))]
	for _, mark := range []string{">", "- ", "+ ", "* ", ". ", ") "} {
		marks += bytes.Count(opening, []byte(mark))
	}
	if bytes.HasPrefix(line[len(opening):], []byte("[^")) { // More of any kind may follow one.
		for _, mark := range []string{"]:", ">", "- ", "+ ", "* ", ". ", ") "} {
			marks += bytes.Count(line[len(opening):], []byte(mark))
		}
	}
	return marks
}

// printable leaves out what XML cannot hold, and byte order marks.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\v' || r == '\f' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			return ' '
		case r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff':
			return -1
		}
		return r
	}, text)
}

// tex keeps mathematics as it was written. To Markdown its backslashes are escapes, and its stars emphasis.
type tex struct{}

// mathematics matches what has its marks. It must look like it too, since `\[1\]` and `$5 or $6` are not.
var mathematics = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?s:\$\$(.+?)\$\$|\\\((.+?)\\\)|\\\[(.+?)\\\]|\$([^\s$][^\n$]*[^\s$\\])\$)`)
})

func (tex) Trigger() []byte { return []byte(`$\`) }

func (tex) Parse(_ ast.Node, block text.Reader, _ goldmark.Context) ast.Node {
	const longest = 500 // Bytes. It bounds the search for an end.
	line, start := block.Position()
	var ahead []byte
	for next, _ := block.PeekLine(); len(next) > 0 && len(ahead) < longest; next, _ = block.PeekLine() {
		ahead = append(ahead, next[:min(len(next), longest)]...)
		block.AdvanceLine()
	}
	block.SetPosition(line, start)
	match := mathematics().FindSubmatch(ahead)
	if match == nil || !bytes.ContainsAny(bytes.Join(match[1:], nil), `\^_=`) {
		return nil
	}
	block.Advance(len(match[0]))
	return ast.NewText(text.NewSingleLineValueFromString(string(match[0]), text.IdentityDecoder))
}
