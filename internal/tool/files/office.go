package files

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"keel/internal/document"
	"keel/internal/permission"
	"keel/internal/tool"
)

type officeArgs struct {
	Path string `json:"path"`
	document.Edits
}

func (a officeArgs) Targets() []permission.Target { return writes(a.Path) }

// Office returns the tool that edits Office files.
func Office() tool.Tool {
	return tool.NewPlanner("office", "Edit cells of an existing XLSX, or paragraphs of a DOCX or PPTX, all or none. Formatting and the rest of the file stay intact.", tool.Other, office)
}

func office(ctx context.Context, env tool.Env, args officeArgs) (tool.Result, error) {
	var edited document.Edited
	d := draft{env: env}
	err := d.change(args.Path, func(before []byte) (after []byte, summary string, err error) {
		if before == nil {
			return nil, "", errors.New("there is no such file. Make one with export_document")
		}
		edited, err = document.Edit(ctx, before, args.Edits)
		return edited.Data, fmt.Sprintf("Made %d change(s), and read them back, in", len(edited.Changes)), err
	})
	if err != nil {
		return tool.Result{}, err
	}
	result := d.result()
	if edited.Stale > 0 {
		result.Text += fmt.Sprintf("\n%d formula result(s) may depend on those cells, and were cleared. A spreadsheet program calculates them when it opens the file; until then read has none.", edited.Stale)
	}
	for i := range result.Changes {
		result.Changes[i].Gist = gistOf(edited.Changes)
	}
	return result, nil
}

func gistOf(changes []document.Change) *tool.Change {
	gist := &tool.Change{Before: []byte{}, After: []byte{}}
	lines := func(text []byte, where, content string) []byte {
		for line := range strings.Lines(content) {
			text = fmt.Appendf(text, "%s: %s\n", where, strings.TrimSuffix(line, "\n"))
		}
		return text
	}
	for _, c := range changes {
		gist.Before, gist.After = lines(gist.Before, c.Where, c.Before), lines(gist.After, c.Where, c.After)
	}
	return gist
}
