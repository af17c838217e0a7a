package files

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"keel/internal/document"
	"keel/internal/export"
	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// Export returns the tool that makes documents.
func Export() tool.Tool {
	return tool.NewPlanner("export_document", "Write Markdown as a finished document, replacing any file there. Begin with a # title. "+
		"Lists, tasks, tables, quotes, code, links and ![caption](local/image.png) are kept. "+
		"PPTX: each # or ## heading, or ---, begins a slide, and overflow continues on another. "+
		"XLSX: each table is a sheet, named by the heading above it, with its header in row 1 from column A; "+
		"write 1,200.50, 12%, $5 or 2026-03-01 for typed cells, and `backticks` to keep one text.", tool.Idempotent, exportDocument)
}

type exportArgs struct {
	Path     string `json:"path" doc:"Ends in .docx, .pdf, .xlsx or .pptx."`
	Markdown string `json:"markdown"`
	Formulas bool   `json:"formulas,omitempty" doc:"XLSX: cells that begin with = are formulas. Only for ones that you wrote, never for copied data."`
}

// Targets has each image, so that the rules on reading hold for it.
func (a exportArgs) Targets() []permission.Target {
	targets := writes(a.Path)
	for _, image := range export.Images(a.Markdown) {
		if !strings.HasPrefix(image, "data:") {
			targets = append(targets, permission.Read.Of(image))
		}
	}
	return targets
}

func exportDocument(ctx context.Context, env tool.Env, args exportArgs) (tool.Result, error) {
	d, ws := draft{env: env}, env.Workspace
	job := export.Job{Path: filepath.ToSlash(args.Path), Markdown: args.Markdown, Formulas: args.Formulas, Reader: document.Reader{Home: ws.Data}}
	job.Load = func(path string) ([]byte, error) { return ws.ReadUpTo(path, workspace.MaxChange) }
	var file export.File
	err := d.change(args.Path, func([]byte) (_ []byte, _ string, err error) {
		file, err = job.Run(ctx)
		return file.Data, fmt.Sprintf("Wrote %d bytes to", len(file.Data)), err
	})
	if err != nil {
		return tool.Result{}, err
	}
	d.said = append(append(d.said, "Read back: "+file.Contents+"."), file.Notes...)
	for i, c := range d.changes {
		if d.changes[i].Gist = (&tool.Change{After: []byte(file.Text)}); c.Before != nil {
			d.changes[i].Gist.Before = fmt.Appendf(nil, "[all %d bytes of the present file]\n", len(c.Before))
		}
	}
	return d.result(), nil
}
