package document

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
)

// An archive is an Office file: parts of XML in a zip, which refer to each other by relations.
type archive struct {
	zip   *zip.Reader
	parts map[string]*zip.File
	kind  Kind
	// main is the part that all others hang from.
	main string
	// err is the first failure of load. It fails the whole call, so no damaged part passes for an absent one.
	err error
	// changed holds the parts that an edit has rewritten.
	changed map[string][]byte
}

func openArchive(content *io.SectionReader) (*archive, error) {
	head := headOf(content)
	if bytes.HasPrefix(head, []byte(oleMagic)) {
		return nil, refuseOLE(content)
	}
	packed, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name here becomes a path.
		return nil, Corrupt.errorf("it begins as a zip archive, which Office files are, but the rest is damaged or missing")
	}
	a := &archive{zip: packed, parts: map[string]*zip.File{}}
	var unpacked uint64
	for _, file := range packed.File {
		a.parts[partKey(file.Name)] = file
		if ext := path.Ext(file.Name); ext == ".xml" || ext == ".rels" { // The zip reader holds each to the size that it claims.
			unpacked += min(file.UncompressedSize64, MaxUnpacked+1)
		}
	}
	switch {
	case bytes.Contains(head, []byte("application/vnd.oasis.opendocument.")):
		return nil, Unsupported.errorf("an OpenDocument file")
	case a.part("_rels/.rels") == nil:
		return nil, &Problem{Reason: Foreign}
	case unpacked > MaxUnpacked:
		return nil, Oversized.errorf("it unpacks to over %d MB", MaxUnpacked>>20)
	}
	return a, a.identify()
}

func (a *archive) identify() error {
	a.main = a.relations("").ofType("officeDocument")
	if a.main == "" {
		return cmp.Or[error](a.err, &Problem{Reason: Foreign})
	} else if path.Ext(a.main) == ".bin" {
		return Unsupported.errorf("a binary workbook (.xlsb)")
	}
	content, err := a.open(a.main)
	if err != nil {
		return err
	}
	root, err := newParser(content).next(nil)
	if err != nil {
		return err
	}
	if a.kind = map[string]Kind{"document": DOCX, "workbook": XLSX, "presentation": PPTX}[root.name]; a.kind == "" {
		return &Problem{Reason: Foreign}
	}
	return nil
}

// refuseOLE tells an encrypted Office file from an old one, by the names of the streams in their common container.
func refuseOLE(content io.Reader) error {
	const entrySize = 128 // The entries of its directory are aligned so, and begin with a name in UTF-16.
	formats := map[string]string{"WordDocument": "Word file (.doc)", "Workbook": "Excel file (.xls)", "Book": "Excel file (.xls)", "PowerPoint Document": "PowerPoint file (.ppt)"}
	var old string
	entries := bufio.NewReaderSize(content, 1<<16)
	for entry := make([]byte, entrySize); ; {
		if _, err := io.ReadFull(entries, entry); err != nil {
			break
		}
		if size := int(entry[64]); size <= 64 && entry[66] == 2 { // It is a stream's.
			name := string(bytes.ReplaceAll(entry[:size], []byte{0}, nil))
			if name == "EncryptedPackage" {
				return &Problem{Reason: Encrypted}
			}
			old = cmp.Or(old, formats[name])
		}
	}
	if old == "" {
		return &Problem{Reason: Foreign}
	}
	return Unsupported.errorf("an old %s", old)
}

// partKey is the same for all the ways in which programs spell a part's name.
func partKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

func (a *archive) part(name string) *zip.File { return a.parts[partKey(name)] }

func (a *archive) read(query Query) (Part, error) {
	part, err := map[Kind]func(*archive, Query) (Part, error){DOCX: readDOCX, XLSX: readXLSX, PPTX: readPPTX}[a.kind](a, query)
	return part, cmp.Or(a.err, err)
}

// open returns a part's bytes. They need no closing, in a process that is about to end.
func (a *archive) open(name string) (io.Reader, error) {
	file := a.part(name)
	switch {
	case file == nil:
		return nil, Corrupt.errorf("its part %.80q is missing", name)
	case file.Flags&1 != 0:
		return nil, &Problem{Reason: Encrypted}
	case file.UncompressedSize64 > MaxUnpacked:
		return nil, Oversized.errorf("it unpacks to over %d MB", MaxUnpacked>>20)
	}
	return file.Open()
}

// load returns the root of a whole part, or nil for no name.
func (a *archive) load(name string) (root *node) {
	if name == "" {
		return nil
	}
	content, err := a.open(name)
	if err == nil {
		root, err = parse(content)
	}
	if err == nil {
		err = verify(content)
	}
	a.err = cmp.Or(a.err, err)
	return root
}

// verify reads on to the end of a part, where its checksum is tested.
func verify(content io.Reader) error {
	_, err := io.Copy(io.Discard, content)
	return err
}

// A relation leads from a part to another, or to an address outside.
type relation struct{ id, kind, target string }

type relations []relation

func relationsPart(of string) string {
	dir, name := path.Split(of)
	return dir + "_rels/" + name + ".rels"
}

func (a *archive) relations(of string) (found relations) {
	if a.part(relationsPart(of)) == nil {
		return nil
	}
	for _, n := range a.load(relationsPart(of)).children() {
		target := n.attr("Target")
		if n.attr("TargetMode") != "External" {
			if plain, err := url.PathUnescape(target); err == nil {
				target = plain
			}
			if !path.IsAbs(target) {
				target = path.Join(path.Dir(of), target)
			}
			target = strings.TrimPrefix(target, "/")
		}
		found = append(found, relation{n.attr("Id"), path.Base(n.attr("Type")), target})
	}
	return found
}

func (rs relations) byID(id string) string {
	return rs.first(func(r relation) bool { return r.id == id })
}

func (rs relations) ofType(kind string) string {
	return rs.first(func(r relation) bool { return r.kind == kind })
}

func (rs relations) link(id string) string {
	return rs.first(func(r relation) bool { return r.id == id && r.kind == "hyperlink" })
}

func (rs relations) first(matches func(relation) bool) string {
	if i := slices.IndexFunc(rs, matches); i >= 0 {
		return rs[i].target
	}
	return ""
}
