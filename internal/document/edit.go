package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"keel/internal/export/ooxml"
)

// Edits are made in order, all or none. Their tags describe them to a model.
type Edits struct {
	Cells      []CellEdit      `json:"cells,omitempty" maxItems:"5000" doc:"For XLSX"`
	Paragraphs []ParagraphEdit `json:"paragraphs,omitempty" maxItems:"200" doc:"For DOCX and PPTX, made in order"`
}

// A CellEdit sets one cell, which keeps its look.
type CellEdit struct {
	Sheet string `json:"sheet,omitempty" doc:"By default the first"`
	Cell  string `json:"cell" doc:"As B7"`
	Type  string `json:"type" enum:"text,number,date,boolean,formula,empty"`
	Value string `json:"value,omitempty" doc:"As 0.125, 2026-03-01, 2026-03-01 09:30, true or =SUM(B2:B6). Text stays text, even if it begins with ="`
}

// A ParagraphEdit changes the paragraph that holds some text.
type ParagraphEdit struct {
	Action string `json:"action" enum:"replace,insert_before,insert_after,delete" doc:"replace changes only the text found; the others work on its whole paragraph"`
	Find   string `json:"find" minLength:"1" doc:"Plain text within one paragraph, with no Markdown marks or list numbers"`
	Text   string `json:"text,omitempty" doc:"Plain text. Each inserted line is a paragraph"`
	Like   string `json:"like,omitempty" doc:"Text of the paragraph whose look inserted ones take; by default the one found"`
	Slide  int    `json:"slide,omitempty" minimum:"0" doc:"Look only in this slide"`
	All    bool   `json:"all,omitempty" doc:"Wherever it is found; otherwise that must be one place"`
}

// Edited is a file after its edits.
type Edited struct {
	Data    []byte
	Changes []Change
	// Stale counts the formulas whose results were taken out, as they may have changed.
	Stale int
}

// A Change is one cell or paragraph, as it was and as it is.
type Change struct{ Where, Before, After string }

// Edit returns an Office file with some edits, once they have been read back from it. Parts that need
// no change are copied byte for byte, as is the rest of one that does. The same input gives the same bytes.
func Edit(ctx context.Context, data []byte, edits Edits) (Edited, error) {
	if isPDF(data) {
		return Edited{}, Mistaken.errorf("a PDF cannot be edited. Edit what it was made from, or export a new one")
	}
	reply, err := Reader{}.ask(ctx, Bytes(data), request{Edits: &edits})
	return reply.Edited, err
}

func (a *archive) edit(edits Edits) (edited Edited, err error) {
	a.changed = map[string][]byte{}
	var check func(*archive) error
	switch {
	case a.kind == XLSX && len(edits.Cells) > 0 && len(edits.Paragraphs) == 0:
		check, err = editCells(a, edits.Cells, &edited)
	case a.kind != XLSX && len(edits.Paragraphs) > 0 && len(edits.Cells) == 0:
		check, err = editParagraphs(a, edits.Paragraphs, &edited)
	default:
		err = Mistaken.errorf("it is %s. Give only cells for XLSX, and only paragraphs for DOCX or PPTX", strings.ToUpper(string(a.kind)))
	}
	if err = cmp.Or(a.err, err); err != nil {
		return edited, err
	}
	if edited.Data, err = a.pack(); err != nil {
		return edited, err
	}
	written, err := openArchive(io.NewSectionReader(bytes.NewReader(edited.Data), 0, int64(len(edited.Data))))
	if err == nil {
		err = cmp.Or(check(written), written.err)
	}
	if err != nil {
		return edited, Mistaken.errorf("the edited file did not read back right: %s", problemOf(err).Detail)
	}
	return edited, nil
}

// source returns a part's bytes, as the edits so far have left them, and its elements.
func (a *archive) source(name string) ([]byte, *node, error) {
	data, changed := a.changed[partKey(name)]
	if !changed {
		content, err := a.open(name)
		if err == nil {
			data, err = io.ReadAll(content)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	root, err := parse(bytes.NewReader(data))
	return data, root, err
}

// put replaces a part, or with nil removes it.
func (a *archive) put(name string, data []byte) { a.changed[partKey(name)] = data }

// amend applies to a part the splices that are made for it.
func (a *archive) amend(name string, plan func(source []byte, root *node) []splice) error {
	source, root, err := a.source(name)
	if err == nil {
		a.put(name, spliced(source, plan(source, root)))
	}
	return err
}

func (a *archive) pack() ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, file := range a.zip.File {
		var err error
		if data, changed := a.changed[partKey(file.Name)]; !changed {
			err = w.Copy(file)
		} else if data != nil {
			var part io.Writer
			if part, err = w.CreateHeader(&zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: file.Modified}); err == nil {
				_, err = part.Write(data)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	err := cmp.Or(w.SetComment(a.zip.Comment), w.Close())
	return packed.Bytes(), err
}

// A splice puts text in place of a stretch of XML. An encoder would respell all the rest.
type splice struct {
	start, end int
	text       string
}

func (n *node) replacedBy(text string) splice { return splice{n.start, n.end, text} }

// spliced leaves out a splice that is within an earlier one.
func spliced(source []byte, splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	result, at := make([]byte, 0, len(source)), 0
	for _, s := range splices {
		if s.start >= at {
			result, at = append(append(result, source[at:s.start]...), s.text...), s.end
		}
	}
	return append(result, source[at:]...)
}

// without returns an element as it is spelt in its source, less the descendants with some names.
func (n *node) without(source []byte, names ...string) string {
	if n == nil {
		return ""
	}
	var cuts []splice
	for _, name := range names {
		for cut := range n.all(name) {
			cuts = append(cuts, splice{cut.start - n.start, cut.end - n.start, ""})
		}
	}
	return string(spliced(source[n.start:n.end], cuts))
}

// with returns an element with other content, and with attributes set to values, or with "" left out.
func (n *node) with(content string, pairs ...string) string {
	attrs := slices.Clone(n.attrs)
	for pair := range slices.Chunk(pairs, 2) {
		attrs = slices.DeleteFunc(attrs, func(a xml.Attr) bool { return a.Name == xml.Name{Local: pair[0]} })
		if pair[1] != "" {
			attrs = append(attrs, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
		}
	}
	tag := []string{n.qualifier() + n.name}
	for _, a := range attrs {
		tag = append(tag, strings.TrimPrefix(a.Name.Space+":"+a.Name.Local, ":")+`="`+ooxml.Escape(a.Value)+`"`)
	}
	return "<" + strings.Join(tag, " ") + ">" + content + "</" + n.qualifier() + n.name + ">"
}

func (n *node) inner(source []byte) string { return string(source[n.open:n.shut]) }

// kin returns a new element in the namespace of this one.
func (n *node) kin(name string) *node { return &node{name: name, prefix: n.prefix} }
