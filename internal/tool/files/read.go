package files

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"keel/internal/document"
	"keel/internal/permission"
	"keel/internal/secret"
	"keel/internal/snip"
	"keel/internal/tool"
	"keel/internal/workspace"
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" minimum:"0" doc:"First line, row, page or slide, from 1"`
	Limit  int    `json:"limit,omitempty" minimum:"0" doc:"How many"`
	Column int    `json:"column,omitempty" minimum:"0" doc:"First byte, within a very long line"`
	Sheet  string `json:"sheet,omitempty"`
	Prompt string `json:"prompt,omitempty" doc:"Question about an image or how PDF pages look"`
}

func (a readArgs) Targets() []permission.Target { return reads(a.Path) }

func read(ctx context.Context, env tool.Env, args readArgs) (tool.Result, error) {
	file, err := env.Workspace.Open(args.Path)
	if errors.Is(err, workspace.ErrDirectory) {
		return tool.Result{}, fmt.Errorf("%w. List it with glob, pattern *", err)
	} else if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	content := newHashing(file)
	head, err := sniff(content, make([]byte, sniffSize))
	switch {
	case err != nil:
		return tool.Result{}, err
	case isImage(head):
		return readImage(args.Path, io.MultiReader(bytes.NewReader(head), file))
	case document.Maybe(head):
		return readDocument(ctx, env, args, content, head)
	case isBinary(head):
		return tool.Result{}, unreadable(args.Path, head)
	}

	if env.Inner() && args == (readArgs{Path: args.Path}) {
		text, err := whole(args.Path, textOf(ctx, head, content))
		if err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: text, Seen: content.seen(env.Workspace)}, nil
	}
	content.recall()
	text := bufio.NewReaderSize(textOf(ctx, head, content), budget+1)
	from := position{max(args.Offset, 1), max(args.Column, 1)}
	if err := seek(text, from); err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", args.Path, err)
	}
	shown, err := page(text, from, args.Limit, env.Vault())
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: cmp.Or(shown, "[The file is empty.]"), Seen: content.seen(env.Workspace)}, nil
}

// whole returns a text just as it is. A script may write back what it has read, and would take a page for all of it.
func whole(path string, text io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(text, tool.MaxInnerResult+1))
	if len(data) > tool.MaxInnerResult || !utf8.Valid(data) {
		err = fmt.Errorf("%s is over %d MB or is not UTF-8, so a script cannot have it whole. Give offset or limit for a page of it", path, tool.MaxInnerResult>>20)
	}
	return string(data), err
}

// Read returns what the tool would for so many lines of a file, or with a limit of 0 for its first page.
func Read(ctx context.Context, ws workspace.Workspace, path string, offset, limit int) (tool.Result, error) {
	return read(ctx, tool.Env{Workspace: ws}, readArgs{Path: path, Offset: offset, Limit: limit})
}

// IsText reports whether a file is one that [Read] gives as text, or may be a document.
func IsText(file io.Reader) (bool, error) {
	head, err := sniff(file, make([]byte, sniffSize))
	return !isImage(head) && !isBinary(head) || document.Maybe(head), err
}

// garbled follows a text with bytes that were replaced. Some pairs of GBK's are valid UTF-8 by chance, so the rest is in doubt too.
const garbled = "[Bytes that are not UTF-8 are shown as ?, and other letters beyond ASCII may be wrong. If the file has another encoding, convert it with iconv.]"

// A position is a line of text and a byte in it, both counted from 1.
type position struct{ line, column int }

// seek skips to a position without keeping what it passes.
func seek(text *bufio.Reader, to position) error {
	for line := 1; line < to.line; line++ {
		_, err := text.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = text.ReadSlice('\n')
		}
		if err == nil {
			_, err = text.Peek(1)
		}
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("offset %d is past the last line, which is %d", to.line, line)
		} else if err != nil {
			return err
		}
	}
	for left := to.column - 1; left > 0; {
		step := min(left, budget)
		ahead, err := text.Peek(step + 1)
		if errors.Is(err, io.EOF) || err == nil && bytes.IndexByte(ahead[:step], '\n') >= 0 {
			return fmt.Errorf("column %d is past the end of line %d", to.column, to.line)
		} else if err != nil {
			return err
		}
		_, _ = text.Discard(step) // It is in the buffer.
		left -= step
	}
	return nil
}

// page returns as many whole lines as the limit and the budget allow, or else
// part of one, and then says how to go on.
func page(text *bufio.Reader, from position, limit int, vault *secret.Vault) (string, error) {
	ahead, err := text.Peek(budget + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	size, lines := 0, 0
	for line := range bytes.Lines(ahead) {
		if size+len(line) > budget || limit > 0 && lines == limit {
			break
		}
		size, lines = size+len(line), lines+1
	}

	var notes string
	switch {
	case size == len(ahead):
	case lines == 0:
		if ahead, err = io.ReadAll(io.LimitReader(text, 2*budget)); err != nil {
			return "", err
		}
		size = snip.Boundary(ahead, cmp.Or(vault.Boundary(string(ahead), budget), budget))
		notes = fmt.Sprintf("\n[Line %d goes on. Continue with offset=%[1]d, column=%d.]", from.line, from.column+size)
	default:
		notes = fmt.Sprintf("[Lines %d-%d shown. Continue with offset=%d.]", from.line, from.line+lines-1, from.line+lines)
	}
	shown := strings.ReplaceAll(string(ahead[:size]), "\r\n", "\n")
	if !utf8.ValidString(shown) {
		shown = strings.ToValidUTF8(shown, "?") // U+FFFD is wider, and could break the budget.
		notes += "\n" + garbled
	}
	return shown + notes, nil
}
