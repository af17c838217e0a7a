package files

import (
	"context"
	"fmt"
	"io"

	"keel/internal/permission"
	"keel/internal/tool"
)

const largestPresented = 100 << 20

type presentArgs struct {
	Path string `json:"path"`
}

func (a presentArgs) Targets() []permission.Target { return reads(a.Path) }

// present only reads. The receipt, once it is on disk, is what hands the file over.
func present(_ context.Context, env tool.Env, args presentArgs) (tool.Result, error) {
	file, err := env.Workspace.Open(args.Path)
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestPresented+1))
	switch {
	case err != nil:
		return tool.Result{}, err
	case len(data) == 0:
		return tool.Result{}, fmt.Errorf("%s is empty", args.Path)
	case len(data) > largestPresented:
		return tool.Result{}, fmt.Errorf("%s is over the limit of %d MB", args.Path, largestPresented>>20)
	}
	return tool.Result{Text: "The user gets it as it is now.", Presented: &tool.File{Path: env.Workspace.Show(env.Workspace.Follow(args.Path)), Data: data}}, nil
}
