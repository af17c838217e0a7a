package files

import (
	"context"
	"fmt"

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
	data, err := env.Workspace.ReadUpTo(args.Path, largestPresented)
	switch {
	case err != nil:
		return tool.Result{}, err
	case len(data) == 0:
		return tool.Result{}, fmt.Errorf("%s is empty", args.Path)
	}
	return tool.Result{Text: "The user gets it as it is now.", Presented: &tool.File{Path: env.Workspace.Show(env.Workspace.Follow(args.Path)), Data: data}}, nil
}
