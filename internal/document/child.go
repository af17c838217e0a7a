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
	if req.WebPage != nil {
		answer.Markdown, err = req.WebPage.read(content)
		return answer, err
	}
	req.Query.Budget = cmp.Or(req.Query.Budget, MaxText)
	if req.PDF {
		answer.Part, err = readPDF(engine, content, req.Query)
		return answer, err
	}
	file, err := openArchive(content)
	if err != nil {
		return answer, err
	}
	if req.Edits != nil {
		answer.Edited, err = file.edit(*req.Edits)
	} else {
		answer.Part, err = file.read(req.Query)
	}
	return answer, err
}
