package files

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"keel/internal/blob"
	"keel/internal/picture"
	"keel/internal/tool"
)

// readAndLook gives words in place of the images that were read, to a caller that cannot see them:
// a text-only model, or a script that asks something.
func readAndLook(ctx context.Context, env tool.Env, args readArgs) (tool.Result, error) {
	result, err := read(ctx, env, args)
	if err != nil || len(result.Images) == 0 || env.Look == nil || env.Inner() && args.Prompt == "" {
		return result, err
	}
	answer, err := env.Look(ctx, args.Prompt, result.Images, !env.Inner())
	switch {
	case err != nil:
		result.Images = nil
		return result, err
	case answer != "":
		result.Text, result.Images = tool.Lines(result.Text, "[Another model looked for you. Read again with a prompt to ask it more.]", answer), nil
	}
	return result, nil
}

func isImage(head []byte) bool {
	return blob.IsImageType(http.DetectContentType(head))
}

func readImage(path string, file io.Reader) (tool.Result, error) {
	data, err := io.ReadAll(io.LimitReader(file, picture.MaxSourceBytes+1))
	if err != nil {
		return tool.Result{}, err
	}
	shown, about, err := picture.Fit(data)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s is %w", path, err)
	}
	return tool.Result{Text: "[" + about + ".]", Images: [][]byte{shown}}, nil
}
