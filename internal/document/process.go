package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"keel/internal/sandbox"
)

const (
	// atOnce bounds the children, and with that the memory that they take together.
	atOnce = 3
	// warmUp is the time for a child to get ready, which includes compiling the PDF engine once.
	warmUp   = 3 * time.Minute
	maxReply = 128 << 20
	headSize = 1024
)

var places = sync.OnceValue(func() chan struct{} { return make(chan struct{}, atOnce) })

// A request is the first line of a child's input.
type request struct {
	Query Query
	Edits *Edits
	// PDF has the child load that engine, from Cache, before it is sealed.
	PDF   bool
	Cache string
	Size  int64
	// Inline says that the document follows the request. Otherwise it is descriptor 3.
	Inline bool
	// WebPage is set if it is one.
	WebPage *WebPage
}

// A reply comes twice: an empty one once the child is sealed, and then the answer.
type reply struct {
	Part     Part
	Edited   Edited
	Problem  *Problem
	Markdown string
}

func (s Source) open() (*io.SectionReader, error) {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.data), 0, int64(len(s.data))), nil
	}
	info, err := s.file.Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(s.file, 0, info.Size()), nil
}

func headOf(content io.ReaderAt) []byte {
	head := make([]byte, headSize)
	n, _ := content.ReadAt(head, 0) // A short one is then no document.
	return head[:n]
}

// ask has one child answer a request.
func (r Reader) ask(ctx context.Context, source Source, req request) (reply, error) {
	content, err := source.open()
	if err != nil {
		return reply{}, err
	}
	head := headOf(content)
	if !Maybe(head) && req.WebPage == nil {
		return reply{}, &Problem{Reason: Foreign}
	} else if content.Size() > MaxFile {
		return reply{}, Oversized.errorf("the limit is %d MB", MaxFile>>20)
	}
	select {
	case places() <- struct{}{}:
		defer func() { <-places() }()
	case <-ctx.Done():
		return reply{}, context.Cause(ctx)
	}

	req.PDF, req.Size = isPDF(head) && req.WebPage == nil, content.Size()
	if r.Home != "" {
		req.Cache = filepath.Join(r.Home, "cache", "pdfium")
	}
	child := sandbox.Sealed(childName)
	if req.Inline = source.file == nil || runtime.GOOS == "windows"; !req.Inline { // Windows hands on no more descriptors.
		child.ExtraFiles, content = []*os.File{source.file}, io.NewSectionReader(content, 0, 0)
	}
	line, err := json.Marshal(req)
	if err != nil {
		return reply{}, err
	}
	answer, err := converse(ctx, child, io.MultiReader(bytes.NewReader(append(line, '\n')), content), warmUp)
	if err == nil && answer.Problem != nil {
		return reply{}, answer.Problem
	}
	return answer, err
}

// converse runs a child to its end. Its input stays open meanwhile, since it exits when that closes.
func converse(ctx context.Context, child *exec.Cmd, question io.Reader, readyIn time.Duration) (answer reply, err error) {
	var last sandbox.FirstBytes
	child.Stderr = &last
	input, err := child.StdinPipe()
	output, unread := child.StdoutPipe()
	if err = errors.Join(err, unread); err == nil {
		err = child.Start()
	}
	if err != nil {
		return reply{}, err
	}
	ctx, kill := context.WithCancelCause(ctx)
	context.AfterFunc(ctx, func() { _ = child.Process.Kill() }) // It may have exited.

	// A slow start is no fault of the document's.
	warming := time.AfterFunc(readyIn, func() {
		kill(fmt.Errorf("the process that opens documents was not ready in %s. The machine may be busy, so try again", readyIn))
	})

	bounded := &io.LimitedReader{R: output, N: maxReply}
	replies := json.NewDecoder(bounded)
	if _, err = io.Copy(input, question); err == nil {
		err = replies.Decode(&answer)
	}
	sealed := err == nil
	if warming.Stop(); sealed {
		defer time.AfterFunc(Time, func() { kill(Oversized.errorf("it took over %s", Time)) }).Stop()
		err = replies.Decode(&answer)
	}
	stopped := context.Cause(ctx)
	kill(nil)
	_ = child.Wait() // It was killed.
	line, _, _ := bytes.Cut(last, []byte("\n"))
	switch {
	case err == nil:
		return answer, nil
	case stopped != nil:
		return reply{}, stopped
	case !sealed:
		return reply{}, fmt.Errorf("the process that opens documents did not start: %w: %s", err, line)
	case bounded.N == 0:
		return reply{}, Oversized.errorf("that part of it comes to over %d MB", maxReply>>20)
	case bytes.Contains(last, []byte("memory")) && !bytes.Contains(last, []byte("memory address")):
		return reply{}, Oversized.errorf("it needs over %d MB of memory", Memory>>20)
	}
	return reply{}, Corrupt.errorf("it stopped the parser: %s", line)
}
