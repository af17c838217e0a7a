// Package doc is Markdown as every exported format sees it: a flat list of blocks, whose text is valid
// in XML and holds no control character but the tab and the line feed. It also fits that text to a width.
package doc

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// The colours of every format, as RGB in hex.
const (
	Ink    = "1F2933"
	Muted  = "5B6673"
	Accent = "1F4E79"
	Link   = "0B5CAD"
	Border = "CFD6DE"
	Shade  = "F3F5F8"
	Paper  = "FFFFFF"
)

// A Document is what is to be written.
type Document struct {
	// Title is the text of the block of that kind, or else the file's name.
	Title  string
	Blocks []Block
	// Notes tell the model where the file departs from what it wrote.
	Notes []string
}

// A Kind is a sort of block.
type Kind int

// The kinds.
const (
	Paragraph Kind = iota
	// Title is a heading of the first level that opens the document.
	Title
	Heading
	Code
	Grid
	Picture
	Rule
)

// MaxDepth bounds the nesting that is shown, of lists and of quotes each.
const MaxDepth = 6

// A Block is a paragraph, or something that stands between paragraphs.
type Block struct {
	Kind Kind
	Text Text
	// Level is that of a heading, from 1. Anchor is what a link names it by, with the #.
	Level  int
	Anchor string
	// Depth and Quote count the lists and the quotes around it.
	Depth, Quote int
	// Item is set if it begins an item of a list. It is then a paragraph.
	Item  *Item
	Table Table
	Image *Image
}

// An Item is a place in a list.
type Item struct {
	// List tells its list from the others, from 1.
	List       int
	Number     int
	Ordered    bool
	Task, Done bool
}

// Box returns the character that shows whether a task is done.
func (i Item) Box() string {
	if i.Done {
		return "☑"
	}
	return "☐"
}

// Bullet returns the mark of an item at some depth.
func Bullet(depth int) string { return []string{"–", "•"}[depth%2] }

// A Style is how a span looks.
type Style struct {
	Bold, Italic, Struck, Code bool
	// Link is an address of the web or of mail, or the anchor of a heading.
	Link string
}

// A Span is a stretch of text that looks alike.
type Span struct {
	Style
	Text string
}

// Text is the content of a paragraph or a cell.
type Text []Span

// Plain returns a text that has no style.
func Plain(text string) Text { return Text{{Text: text}} }

func (t Text) String() string {
	var all strings.Builder
	for _, span := range t {
		all.WriteString(span.Text)
	}
	return all.String()
}

// Bold returns a copy that is bold throughout.
func (t Text) Bold() Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].Bold = true
	}
	return t
}

// Unlinked returns a copy for a place that can hold no link, with each address after its label.
func (t Text) Unlinked() Text {
	plain := slices.Clone(t)
	for i, span := range t {
		if ends := i+1 == len(t) || t[i+1].Link != span.Link; ends && span.Link != "" && span.Link[0] != '#' && !strings.HasSuffix(span.Link, span.Text) {
			plain[i].Text += " (" + span.Link + ")"
		}
		plain[i].Link = ""
	}
	return plain
}

// Texts yields the text of each block and cell, in order.
func (d *Document) Texts() iter.Seq2[Kind, Text] {
	return func(yield func(Kind, Text) bool) {
		for _, block := range d.Blocks {
			for _, text := range append(slices.Concat(block.Table.Rows...), block.Text) {
				if !yield(block.Kind, text) {
					return
				}
			}
		}
	}
}

// Note adds to the notes, unless they say so already.
func (d *Document) Note(note string) {
	if !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// EastAsian returns the tag of the language by which to draw Han characters, whose shapes differ between them.
func (d *Document) EastAsian() string {
	var han, kana, hangul int
	for _, text := range d.Texts() {
		for _, r := range text.String() {
			switch {
			case r < '\u1100':
			case unicode.Is(unicode.Han, r):
				han++
			case unicode.In(r, unicode.Hiragana, unicode.Katakana):
				kana++
			case unicode.Is(unicode.Hangul, r):
				hangul++
			}
		}
	}
	switch {
	case hangul > han+kana:
		return "ko-KR"
	case 3*kana > han:
		return "ja-JP"
	}
	return "zh-CN"
}

// IsHan reports whether a character is a Chinese one.
func IsHan(r rune) bool { return r >= '\u2e80' && unicode.Is(unicode.Han, r) }
