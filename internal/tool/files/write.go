package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// maxChange is the largest file that is replaced, since its receipt keeps a copy.
const maxChange = 32 << 20

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (a writeArgs) Targets() []permission.Target { return writes(a.Path) }

func write(_ context.Context, env tool.Env, args writeArgs) (tool.Result, error) {
	if strings.HasSuffix(args.Path, "/") {
		return tool.Result{}, fmt.Errorf("%s names a directory. Give the path of a file; its directories are made for it", args.Path)
	}
	return change(env.Workspace, args.Path, func(before []byte) ([]byte, string, error) {
		doc, _ := parse(before) // What is not text has no spelling to keep, like an empty document.
		after, err := doc.overwrite(args.Content)
		if string(after) != args.Content {
			return after, fmt.Sprintf("Wrote %d bytes, keeping the file's encoding and line endings, to", len(after)), err
		}
		return after, fmt.Sprintf("Wrote %d bytes to", len(after)), err
	})
}

// changing stops two sessions that edit one file from losing each other's work.
// A path's hash picks its lock.
var changing [64]sync.Mutex

// change replaces a file's content, which is nil if there is no file, by what
// rewrite makes of it. The summary is a sentence that the path completes.
func change(ws workspace.Workspace, path string, rewrite func(before []byte) (after []byte, summary string, err error)) (tool.Result, error) {
	abs, err := ws.Resolve(path, workspace.Write)
	if err != nil {
		return tool.Result{}, err
	}
	lock := &changing[crc32.ChecksumIEEE([]byte(abs))%uint32(len(changing))]
	lock.Lock()
	defer lock.Unlock()

	before, err := load(ws, abs)
	if err != nil {
		return tool.Result{}, err
	}
	after, summary, err := rewrite(before)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s was not changed: %w", ws.Show(abs), err)
	}
	if before != nil && bytes.Equal(before, after) {
		return tool.Result{Text: ws.Show(abs) + " already has that content."}, nil
	}
	if err := ws.WriteFile(abs, after); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{
		Text:    summary + " " + ws.Show(abs),
		Changes: []tool.Change{{Path: abs, Before: before, After: after}},
	}, nil
}

// load returns a file's content, which is nil only if there is no such file.
func load(ws workspace.Workspace, abs string) ([]byte, error) {
	file, err := ws.Open(abs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxChange+1))
	if len(content) > maxChange {
		return nil, fmt.Errorf("%s is over %d MB, too large to change with this tool. Use bash", ws.Show(abs), maxChange>>20)
	}
	return content, err
}
