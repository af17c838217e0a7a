package files

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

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

// change plans to replace a file's content, which is nil if there is no file, by
// what rewrite makes of it. The summary is a sentence that the path completes.
func change(ws workspace.Workspace, path string, rewrite func(before []byte) (after []byte, summary string, err error)) (tool.Result, error) {
	abs, err := ws.Resolve(path, workspace.Write)
	if err == nil {
		err = checkNotGits(ws, abs)
	}
	if err != nil {
		return tool.Result{}, err
	}
	before, err := ws.Load(abs)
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
	return tool.Result{
		Text:    summary + " " + ws.Show(abs),
		Changes: []tool.Change{{Path: abs, Before: before, After: after, NewDirs: workspace.MissingDirs(abs)}},
	}, nil
}
