package document

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/klippa-app/go-pdfium"

	"keel/internal/sandbox"
)

// childName is the argv[0] by which the child knows what it is.
const childName = "keel-document"

// Main must be called at the start of main. It returns at once, unless this process is a document's: then it never does.
func Main() {
	if len(os.Args) > 0 && os.Args[0] == childName {
		die(serve())
	}
}

func die(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	syscall.Exit(0)
}

func serve() error {
	req, content, err := receive(bufio.NewReader(os.Stdin))
	if err != nil {
		return err
	}
	go func() { // So that no parser outlives Keel.
		_, err := io.Copy(io.Discard, os.Stdin)
		die(err)
	}()
	_ = time.Local.String() // That reads a file, which it soon cannot.
	// The engine is loaded, and its cache written, before a byte of the document is looked at. After that no file can be opened.
	var engine pdfium.Pdfium
	if req.PDF {
		if engine, err = startPDFium(req.Cache); err != nil {
			return err
		}
	}
	if err := errors.Join(sandbox.LimitMemory(2*Memory), sandbox.Seal()); err != nil {
		return fmt.Errorf("it cannot be confined: %w", err)
	}
	go watchMemory()

	replies := json.NewEncoder(os.Stdout)
	if err := replies.Encode(reply{}); err != nil {
		return err
	}
	answer, err := respond(engine, content, req)
	if err != nil {
		answer = reply{Problem: problemOf(err)}
	}
	return replies.Encode(answer)
}

func receive(input *bufio.Reader) (req request, content *io.SectionReader, err error) {
	line, err := input.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &req)
	}
	if err != nil || !req.Inline {
		return req, io.NewSectionReader(os.NewFile(3, "document"), 0, req.Size), err
	}
	data := make([]byte, req.Size)
	_, err = io.ReadFull(input, data)
	return req, io.NewSectionReader(bytes.NewReader(data), 0, req.Size), err
}

// watchMemory is the cap on every system. Where the kernel has one too, that stops what is quicker than this.
func watchMemory() {
	debug.SetMemoryLimit(Memory * 3 / 4)
	debug.SetGCPercent(400)
	held := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(held); held[0].Value.Uint64() > Memory {
			die(errors.New("out of memory"))
		}
	}
}

func respond(engine pdfium.Pdfium, content *io.SectionReader, req request) (answer reply, err error) {
	req.Query.Budget = cmp.Or(req.Query.Budget, MaxText)
	if req.PDF {
		answer.Part, err = readPDF(engine, content, req.Query)
		return answer, err
	}
	file, err := openArchive(content)
	if err != nil {
		return answer, err
	}
	read := map[Kind]func(*archive, Query) (Part, error){DOCX: readDOCX, XLSX: readXLSX, PPTX: readPPTX}[file.kind]
	answer.Part, err = read(file, req.Query)
	return answer, cmp.Or(err, file.err)
}

// A window decides which units a part holds.
type window struct {
	Query
	taken, size int
	// next is the first unit that did not fit.
	next int
}

func (w *window) first() int { return max(w.From, 1) }

// wants reports whether a unit is worth making, to offer to takes.
func (w *window) wants(unit int) bool {
	if w.next == 0 && w.Count > 0 && unit-w.first() >= w.Count {
		w.next = unit
	}
	return w.next == 0 && unit >= w.first()
}

// takes reports whether a unit of some size fits. The first always does.
func (w *window) takes(unit, size int) bool {
	if w.taken > 0 && w.size+size > w.Budget {
		w.next = unit
		return false
	}
	w.taken, w.size = w.taken+1, w.size+size
	return true
}

// close completes a part of a document that has so many units.
func (w *window) close(part Part, total int) (Part, error) {
	part.Total, part.From, part.Next = total, w.first(), w.next
	if w.first() > max(total, 1) {
		return part, Mistaken.errorf("offset %d is past the last %s, which is %d", w.From, part.Kind.Unit(), total)
	}
	return part, nil
}

// Unit names what a [Query] counts.
func (k Kind) Unit() string {
	return map[Kind]string{PDF: "page", DOCX: "paragraph", XLSX: "row", PPTX: "slide"}[k]
}
