package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/store"
)

const (
	// mostImported limits the memories in one file.
	mostImported = 20_000
	// labelOpens starts the comment in which a line has all but its text.
	labelOpens = " <!-- keel "
)

// A label is what an exported line says besides its text. Its JSON is a storage format.
type label struct {
	Kind      Kind      `json:"kind"`
	Scope     Scope     `json:"scope"`
	Pinned    bool      `json:"pinned,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Export returns the memories in use as a Markdown list, from which [Shelf.Import] makes the same.
func (s *Shelf) Export(ctx context.Context) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString("# Memories\n")
	var scope Scope
	for m, err := range store.Each(ctx, s.DB, scanMemory, selectMemories+selected+`TRUE ORDER BY scope <> 'owner', scope, n`, Selection{}.args()...) {
		if err != nil {
			return nil, err
		}
		if m.Scope != scope {
			scope = m.Scope
			fmt.Fprintf(&out, "\n## %s\n\n", scope)
		}
		data, _ := json.Marshal(label{m.Kind, m.Scope, m.Pinned, m.ExpiresAt}) // They are plain values.
		fmt.Fprintf(&out, "- %s%s%s -->\n", escape(m.Text), labelOpens, data)
	}
	return out.Bytes(), nil
}

// escape returns a text as one line that starts no block and holds no HTML.
func escape(text string) string {
	text = strings.NewReplacer(`\`, `\\`, `<`, `\<`, "\n", "<br>", "\u00a0", "&nbsp;", "&nbsp;", `\&nbsp;`).Replace(text)
	if digits := len(text) - len(strings.TrimLeft(text, "0123456789")); digits < len(text) && !strings.ContainsAny(text[digits:digits+1], `\<&`) {
		if r := rune(text[digits]); r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return text[:digits] + `\` + text[digits:]
		}
	}
	return text
}

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[[:punct:]]|<br>|&nbsp;`) })

func unescape(line string) string {
	return escapes().ReplaceAllStringFunc(line, func(escaped string) string {
		switch escaped {
		case "<br>":
			return "\n"
		case "&nbsp;":
			return "\u00a0"
		}
		return escaped[1:]
	})
}

// An Intake says what came of an import.
type Intake struct {
	Added    int      `json:"added"`
	Merged   int      `json:"merged" doc:"How many were here already."`
	Problems []string `json:"problems" nullable:"false" doc:"Each names a line that was left out, or saved otherwise than it says."`
}

// Import makes a memory of each list item and paragraph of a Markdown file. A bad one does not hold back the rest.
func (s *Shelf) Import(ctx context.Context, file []byte) (Intake, error) {
	intake := Intake{Problems: []string{}}
	passages, err := passagesOf(file)
	if err != nil {
		return intake, err
	}
	const atOnce = 200 // Turns wait for the writer meanwhile.
	for some := range slices.Chunk(passages, atOnce) {
		for i := range some {
			some[i].read(ctx, s)
		}
		var after Intake
		err := s.write(func(tx *store.Tx) error {
			after = intake
			for _, p := range some {
				p.put(tx, s, &after)
			}
			return nil
		})
		if err != nil {
			return intake, err
		}
		intake = after
	}
	return intake, nil
}

// A passage is a paragraph of an imported file, on its way to being a memory.
type passage struct {
	line    int
	text    string
	draft   Draft
	problem error
}

func passagesOf(file []byte) (all []passage, err error) {
	file, _, err = transform.Bytes(encoding.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(file) || bytes.IndexByte(file, 0) >= 0 {
		return nil, invalid(lang.Errorf("That is not a text file in UTF-8 or UTF-16; save it as UTF-8."))
	}
	file = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(file)))
	// Markdown would make one paragraph of a list from a word processor, or one that is numbered in Chinese.
	file = regexp.MustCompile(`(?m)^[ \t]*(?:[•●◦▪]|\p{Nd}+、)[ \t]*`).ReplaceAll(file, []byte("- "))
	line, counted := 1, 0
	err = ast.Walk(markdown.Parse(file), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		paragraph, ok := node.(*ast.Paragraph)
		if !ok || !entering || len(paragraph.Source()) == 0 {
			return ast.WalkContinue, nil
		}
		var lines []string
		for _, segment := range paragraph.Source() {
			lines = append(lines, strings.TrimSpace(segment.Str(file)))
		}
		if start := paragraph.Source()[0].Start; start > counted {
			line, counted = line+bytes.Count(file[counted:start], []byte("\n")), start
		}
		if all = append(all, passage{line: line, text: strings.Join(lines, "\n")}); len(all) > mostImported {
			return ast.WalkStop, fault.TooLarge.Mark(lang.Errorf("A file can have %d memories at most; split it.", mostImported))
		}
		return ast.WalkSkipChildren, nil
	})
	if err == nil && len(all) == 0 {
		err = invalid(lang.Errorf("That file has no memories. Write each as a list item, such as \"- I am vegetarian.\""))
	}
	return all, err
}

func (p *passage) read(ctx context.Context, s *Shelf) {
	p.draft = Draft{Content: Content{Text: p.text}, Source: Provenance{Author: ByImport}}
	var l label
	if i := strings.LastIndex(p.text, labelOpens); i >= 0 {
		data, added, _ := strings.Cut(p.text[i+len(labelOpens):], "-->")
		if json.Unmarshal([]byte(data), &l) != nil {
			p.problem = lang.Errorf("Its comment is damaged; mend it or remove it.")
			return
		}
		p.draft.Content = Content{Text: unescape(p.text[:i]) + added, Kind: l.Kind, Scope: l.Scope, Pinned: l.Pinned, ExpiresAt: l.ExpiresAt}
	}
	if l.Scope != "" && s.checkScope(ctx, l.Scope) != nil {
		p.draft.Scope, p.draft.Doubt = Owner, NoScope
	}
	p.draft.Content, p.problem = s.settle(ctx, p.draft.Content, Content{})
}

func (p passage) put(tx *store.Tx, s *Shelf, intake *Intake) {
	report := func(problem any) { intake.Problems = append(intake.Problems, lang.T("Line %d: %s", p.line, problem)) }
	if p.problem != nil {
		report(p.problem)
		return
	}
	if roomToPin(tx, "", p.draft.Content) != nil {
		p.draft.Pinned = false
		report(lang.T("It is saved unpinned, since its scope has as much pinned as it can."))
	}
	if _, merged := s.put(tx, p.draft); merged {
		intake.Merged++
	} else if intake.Added++; p.draft.Doubt != "" {
		report(lang.T("It waits for your review, since its project or agent is not here."))
	}
}
