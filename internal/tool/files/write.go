package files

import (
	"context"
	"fmt"
	"strings"

	"keel/internal/permission"
	"keel/internal/tool"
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
	d := draft{env: env}
	err := d.change(args.Path, func(before []byte) ([]byte, string, error) {
		doc, _ := parse(before) // What is not text has no spelling to keep, like an empty file.
		after, err := doc.overwrite(args.Content)
		if string(after) != args.Content {
			return after, fmt.Sprintf("Wrote %d bytes, keeping the file's encoding and line endings, to", len(after)), err
		}
		return after, fmt.Sprintf("Wrote %d bytes to", len(after)), err
	})
	if err != nil {
		return tool.Result{}, err
	}
	return d.result(), nil
}
