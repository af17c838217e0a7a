// Package document reads PDF, DOCX, XLSX and PPTX files, which it knows by their bytes, and edits the last three.
// No file is parsed in the caller's process. Each call has a sealed child, with a cap on its memory and its time,
// so however a file is made, Keel loses only that child, and says why in a [Problem].
//
// A program that uses it must call [Main] at the start of main, or of TestMain, after sandbox.Main.
package document

import (
	"bytes"
	"context"
	"os"
	"time"
)

// The limits on one call.
const (
	MaxFile = 200 << 20
	// MaxUnpacked is for all the XML in an Office file.
	MaxUnpacked = 1 << 30
	Memory      = 1 << 30
	Time        = 30 * time.Second
	// MaxText is the budget of a [Query] that names none.
	MaxText = 16 << 20
)

// A Kind is a format.
type Kind string

// The kinds.
const (
	PDF  Kind = "pdf"
	DOCX Kind = "docx"
	XLSX Kind = "xlsx"
	PPTX Kind = "pptx"
)

const (
	zipMagic = "PK\x03\x04"
	oleMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// Maybe reports whether a file that begins so is worth giving to [Reader.Read]. Any zip archive is.
func Maybe(head []byte) bool {
	return isPDF(head) || bytes.HasPrefix(head, []byte(zipMagic)) || bytes.HasPrefix(head, []byte(oleMagic))
}

func isPDF(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff\x00 \t\r\n"), []byte("%PDF-"))
}

// A Source is a document's bytes.
type Source struct {
	file *os.File
	data []byte
}

// File is a source that only the child reads, so its size costs the caller nothing. Its offset does not matter.
func File(file *os.File) Source { return Source{file: file} }

// Bytes is a source that is in memory.
func Bytes(data []byte) Source { return Source{data: data} }

// A Query selects a part. Its unit is the page of a PDF, the slide, the row of a sheet or the block of a DOCX.
// The zero Query is for the whole document.
type Query struct {
	// Sheet is a name, or else a number. Without it or From or Count, the part runs on from one sheet to the next.
	Sheet string
	// From is the first unit, counted from 1. Count limits how many, unless it is 0.
	From, Count int
	// Budget is about the most bytes of Markdown to give. One unit is given even if it is larger.
	Budget int
	// Scans is how many pages of a PDF that have little or no text may come with a picture.
	// The part ends before one more would. With 0 they come with none.
	Scans int
	// Pictures gives every page of a PDF one. Scans, if it is set, still limits them.
	Pictures bool
}

// A Part is what a [Query] selected.
type Part struct {
	Kind Kind `json:"kind" enum:"pdf,docx,xlsx,pptx"`
	// Total counts the units of the document. Those of a workbook are counted by sheet.
	Total int `json:"total"`
	// From is the first unit here. Next is the one to go on from, in NextSheet, or 0 at the end.
	From      int    `json:"from"`
	Next      int    `json:"next"`
	NextSheet string `json:"next_sheet,omitempty"`

	// Pages are those of a PDF, or slides.
	Pages  []Page  `json:"pages,omitempty"`
	Blocks []Block `json:"blocks,omitempty"`
	// Sheets lists them all, though only those that were read have rows.
	Sheets []Sheet `json:"sheets,omitempty"`
	// Uncalculated says that the workbook asks to be calculated when it is opened, so its results may be placeholders.
	Uncalculated bool `json:"uncalculated,omitempty"`
}

// SchemaName is its name in the API.
func (Part) SchemaName() string { return "DocumentPart" }

// A Page is one of a PDF, which has Text, or a slide, which has Blocks.
type Page struct {
	Number  int     `json:"number"`
	Text    string  `json:"text,omitempty"`
	Blocks  []Block `json:"blocks,omitempty"`
	Hidden  bool    `json:"hidden,omitempty"`
	Scanned bool    `json:"scanned,omitempty"`
	// Picture is a JPEG.
	Picture []byte `json:"picture,omitempty"`
}

// A Block is a paragraph, which has Spans, or a row of a table, which has Cells.
type Block struct {
	// Aside is set for one that stands outside the flow of the text.
	Aside string `json:"aside,omitempty" enum:"header,footer,footnote,comment,box,notes,chart"`
	// Heading is its level, from 1.
	Heading int `json:"heading,omitempty"`
	// Marker is the bullet or number of an item, a heading or a footnote, or the author of a comment. Depth is that of an item, from 0.
	Marker string `json:"marker,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Spans  []Span `json:"spans,omitempty"`

	Cells []TableCell `json:"cells,omitempty"`
	// First marks the first row of a table.
	First bool `json:"first,omitempty"`
}

// A TableCell is one in a DOCX or a slide.
type TableCell struct {
	Spans []Span `json:"spans,omitempty"`
	// Columns is how many it is wide. Continues says that it is merged with the one above.
	Columns   int  `json:"columns"`
	Continues bool `json:"continues,omitempty"`
}

// A Span is a stretch of text that looks alike.
type Span struct {
	Text   string `json:"text"`
	Link   string `json:"link,omitempty"`
	Bold   bool   `json:"bold,omitempty"`
	Italic bool   `json:"italic,omitempty"`
	Struck bool   `json:"struck,omitempty"`
	// Script is set for text that is raised or lowered, without which 10³ would read as 103.
	Script string `json:"script,omitempty" enum:"sup,sub"`
	// Role is set for a tracked change, for the number of a footnote and for the description of an image.
	Role string `json:"role,omitempty" enum:"inserted,deleted,footnote,image"`
}

// SchemaName is its name in the API.
func (Span) SchemaName() string { return "DocumentSpan" }

// A Sheet is one of a workbook.
type Sheet struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	// Read says that the rest is filled in.
	Read bool `json:"read,omitempty"`
	// Total is the number of its last row with a value.
	Total int `json:"total,omitempty"`
	// Rows leaves out the empty ones.
	Rows []Row `json:"rows,omitempty"`
	// Merged holds the ranges that touch those rows.
	Merged        []Range `json:"merged,omitempty"`
	HiddenColumns []int   `json:"hidden_columns,omitempty"`
}

// A Row is one of a sheet. It leaves out the empty cells.
type Row struct {
	Number int    `json:"number"`
	Hidden bool   `json:"hidden,omitempty"`
	Cells  []Cell `json:"cells"`
}

// SchemaName is its name in the API.
func (Row) SchemaName() string { return "DocumentRow" }

// A Type is that of a cell's value.
type Type string

// The types.
const (
	Text    Type = "text"
	Number  Type = "number"
	Date    Type = "date"
	Boolean Type = "boolean"
	Error   Type = "error"
	// Pending is that of a formula whose result the file does not hold.
	Pending Type = "pending"
)

// A Cell is one of a sheet.
type Cell struct {
	// Column counts from 1.
	Column int  `json:"column"`
	Type   Type `json:"type" enum:"text,number,date,boolean,error,pending"`
	// Value is a text as it is, a number in its shortest exact form (0.125), TRUE or FALSE, or
	// one of 2026-03-01, 2026-03-01 09:30:00 and 09:30:00.
	Value string `json:"value"`
	// Shown is set for a number whose format says more: 12.5%, $1200.5, 00042. It is never rounded.
	Shown string `json:"shown,omitempty"`
	// Formula begins with =.
	Formula string `json:"formula,omitempty"`
	Link    string `json:"link,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// A Reader reads documents.
type Reader struct {
	// Home is Keel's data directory, where the PDF engine is kept once it is compiled. Without one, each PDF takes seconds longer.
	Home string
}

// Read returns a part of a document. What is wrong with the file or the query is a [*Problem].
func (r Reader) Read(ctx context.Context, source Source, query Query) (Part, error) {
	reply, err := r.ask(ctx, source, request{Query: query})
	return reply.Part, err
}
