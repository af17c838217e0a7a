package files

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"keel/internal/document"
	"keel/internal/snip"
	"keel/internal/tool"
)

const (
	// scansPerCall bounds the pictures of pages, each of which costs as much as a few pages of text.
	scansPerCall = 4
	// documentBudget leaves room for what a reader cannot count in advance, such as a sheet's merged cells.
	documentBudget = budget - 3000
)

func unreadable(path string, head []byte) error {
	return fmt.Errorf("%s is a binary file (%s), and read shows only text, PDF, DOCX, XLSX, PPTX, and PNG, JPEG, GIF or WebP images. Text with a NUL byte counts as binary, as UTF-16 with no BOM does. Inspect or convert it with bash", path, http.DetectContentType(head))
}

func readDocument(ctx context.Context, env tool.Env, args readArgs, content *hashing, head []byte) (tool.Result, error) {
	content.recall()
	seen := content.seen(env.Workspace) // If the file changes while it is parsed, the older hash has an edit refused.
	query := document.Query{Sheet: args.Sheet, From: args.Offset, Count: args.Limit, Budget: documentBudget, Scans: scansPerCall, Pictures: args.Prompt != ""}
	part, err := document.Reader{Home: env.Workspace.Data}.Read(ctx, document.File(content.file), query)
	if document.Foreign.Of(err) {
		return tool.Result{}, fmt.Errorf("%w: %w", unreadable(args.Path, head), err)
	} else if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", args.Path, err)
	}
	text, from := part.Markdown(), max(args.Column, 1)-1
	if from > len(text) {
		return tool.Result{}, fmt.Errorf("column %d is past the end of that part of %s", args.Column, args.Path)
	}
	result, rest, onward := tool.Result{Seen: seen}, text[from:], onwardFrom(part)
	if len(rest) > budget { // One page or row may be that long.
		rest = snip.Head(rest, budget)
		onward = fmt.Sprintf("[This part goes on. Continue with the same arguments and column=%d.]", from+len(rest)+1)
	}
	var pictured []int
	for _, page := range part.Pages {
		if page.Picture != nil && from == 0 {
			result.Images, pictured = append(result.Images, page.Picture), append(pictured, page.Number)
		}
	}
	if len(pictured) > 0 {
		onward = fmt.Sprintf("[Pictures of pages %v come with this result, in that order.]\n%s", pictured, onward)
	}
	result.Text = strings.TrimSpace(snip.Ends(about(part), 2000, " … ") + "\n" + strings.ToValidUTF8(rest, "?") + "\n\n" + onward)
	return result, nil
}

// about says what a document is, and how to take what follows.
func about(part document.Part) string {
	if part.Kind != document.XLSX {
		return fmt.Sprintf("[%s, %d %s(s).]", strings.ToUpper(string(part.Kind)), part.Total, part.Kind.Unit())
	}
	var names []string
	for _, sheet := range part.Sheets {
		name := fmt.Sprintf("%q", sheet.Name)
		if sheet.Hidden {
			name += " (hidden)"
		}
		if sheet.Read {
			name += fmt.Sprintf(" to row %d", sheet.Total)
		}
		names = append(names, name)
	}
	notes := ". Empty rows and columns are left out. Quotes mark text that looks like another type."
	if part.Uncalculated && slices.ContainsFunc(part.Sheets, hasResults) {
		notes += " The file asks to be recalculated when it is opened, so a formula's result may be only a placeholder."
	}
	return "[XLSX. Sheets: " + strings.Join(names, ", ") + notes + "]"
}

func hasResults(sheet document.Sheet) bool {
	return slices.ContainsFunc(sheet.Rows, func(row document.Row) bool {
		return slices.ContainsFunc(row.Cells, func(c document.Cell) bool { return c.Formula != "" && c.Type != document.Pending })
	})
}

// onwardFrom says how to get what follows a part, if anything does.
func onwardFrom(part document.Part) string {
	last := -1
	for i, sheet := range part.Sheets {
		if sheet.Read {
			last = i
		}
	}
	switch {
	case part.Next > 0 && part.NextSheet == "":
		return fmt.Sprintf("[Shown to %s %d. Continue with offset=%d.]", part.Kind.Unit(), part.Next-1, part.Next)
	case part.Next > 0 || last+1 < len(part.Sheets):
		return fmt.Sprintf("[Continue with sheet=%q, offset=%d.]", cmp.Or(part.NextSheet, part.Sheets[min(last+1, len(part.Sheets)-1)].Name), max(part.Next, 1))
	}
	return ""
}
