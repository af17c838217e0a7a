// Package export turns Markdown into DOCX, PDF, XLSX and PPTX files. It returns a file only once a separate
// parser has read the content back from it, and the same input always gives the same bytes.
package export

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"keel/internal/document"
	"keel/internal/export/doc"
	"keel/internal/export/docx"
	"keel/internal/export/pdf"
	"keel/internal/export/pptx"
	"keel/internal/export/xlsx"
)

// A Job is one export.
type Job struct {
	// Path gives the format, by its extension, and the title if the Markdown has none.
	Path, Markdown string
	// Formulas makes one of each cell of a workbook that begins with =.
	Formulas bool
	// Load returns the bytes of an image.
	Load   func(path string) ([]byte, error)
	Reader document.Reader
}

// A File is what a job made.
type File struct {
	Data []byte
	// Text is what was read back, as Markdown.
	Text string
	// Contents counts that, and Notes say where it departs from the Markdown. Both are for a model.
	Contents string
	Notes    []string
}

// Images lists the files that exporting some Markdown may load.
func Images(markdown string) []string { return doc.ImagePaths(markdown) }

// Run makes the file.
func (j Job) Run(ctx context.Context) (File, error) {
	extension := filepath.Ext(j.Path)
	kind := document.Kind(strings.ToLower(strings.TrimPrefix(extension, ".")))
	var book *xlsx.Book
	write, known := map[document.Kind]func(*doc.Document) ([]byte, error){
		document.DOCX: docx.Write, document.PDF: pdf.Write, document.PPTX: pptx.Write,
		document.XLSX: func(d *doc.Document) (_ []byte, err error) {
			if book, err = xlsx.Plan(d, j.Formulas); err != nil {
				return nil, err
			}
			return book.Write()
		},
	}[kind]
	if !known {
		return File{}, errors.New("the path must end in .docx, .pdf, .xlsx or .pptx")
	}
	d, err := doc.Parse(j.Markdown, strings.TrimSuffix(filepath.Base(j.Path), extension), j.Load)
	if err != nil {
		return File{}, err
	}
	data, err := write(d)
	if err != nil {
		return File{}, err
	}
	read, err := j.Reader.Read(ctx, document.Bytes(data), document.Query{Budget: 4 * document.MaxText})
	if err == nil && book != nil {
		err = checkCells(book, read)
	} else if err == nil {
		err = checkText(d, read)
	}
	if err != nil {
		return File{}, fmt.Errorf("the file could not be read back as it was meant: %w", err)
	}
	return File{data, read.Markdown() + "\n", contents(read), d.Notes}, nil
}

func contents(read document.Part) string {
	count := func(n int, unit string) string {
		if n != 1 {
			unit += "s"
		}
		return fmt.Sprint(n, " ", unit)
	}
	if read.Kind != document.XLSX {
		return count(read.Total, read.Kind.Unit())
	}
	var sheets []string
	for _, sheet := range read.Sheets {
		sheets = append(sheets, fmt.Sprintf("sheet %q with %s", sheet.Name, count(sheet.Total, "row")))
	}
	return strings.Join(sheets, ", ")
}
