package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"keel/internal/tool"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// maxRenamed limits the files of one rename.
const maxRenamed = 500

type textEdit struct {
	Range   span
	NewText string
}

// rename plans the change of a symbol's name, in all files or in none.
func (q query) rename(ctx context.Context, at spot) (tool.Result, error) {
	// At a use of an import, some servers would only give it a local alias.
	definitions, err := q.followAligned(ctx, "definition", at)
	if isFatal(ctx, err) {
		return tool.Result{}, err
	}
	old := lastName(plainName(strings.TrimSpace(q.Symbol)))
	if err := q.checkName(ctx, old, append(definitions, at)[0]); err != nil {
		return tool.Result{}, err
	}
	if len(definitions) > 0 && definitions[0].path != at.path {
		d, err := q.openToChange(definitions[0].path)
		if err != nil {
			return tool.Result{}, err
		}
		if strings.HasPrefix(d.body[d.offset(definitions[0].position):], old) { // Else the alias is what was meant.
			at = definitions[0]
		}
	}

	// Positions can be trusted only in texts that Keel has sent, so it asks until all are in those.
	var edits map[string][]textEdit
	for known := -1; known != len(q.documents); {
		known = len(q.documents)
		if edits, err = q.renameEdits(ctx, at); err != nil {
			return tool.Result{}, err
		}
		for path := range edits {
			if _, err := q.openToChange(path); err != nil {
				return tool.Result{}, err
			}
		}
	}
	return q.plan(old, edits)
}

// checkName refuses a new name that is none, or is taken. Some servers would write anything.
func (q query) checkName(ctx context.Context, old string, definition spot) error {
	bare := strings.TrimLeft(strings.TrimPrefix(q.NewName, "r#"), "#'") // A raw name, a private one or a lifetime.
	if !q.custom() && (bare == "" || unicode.IsDigit(rune(bare[0])) || strings.TrimFunc(bare, inName) != "") {
		return fmt.Errorf("nothing was renamed, since %q is not a valid name", q.NewName)
	}
	declared, all, err := q.declaration(ctx, definition)
	if err != nil || declared.local || lastName(declared.name) != old {
		return err
	}
	taken := join(ownerOf(declared.name), q.NewName)
	clashes := func(each symbol) bool { // In Rust, a method may have the name of a field.
		return each.name == taken && (each.kind == "field") == (declared.kind == "field")
	}
	if i := slices.IndexFunc(all, clashes); i >= 0 {
		return fmt.Errorf("nothing was renamed, since %s:%d already declares %s. Choose another name", q.ws.Show(all[i].path), all[i].Line+1, taken)
	}
	return nil
}

func (q query) openToChange(path string) (*document, error) {
	abs, err := q.ws.Resolve(path, workspace.Write)
	if err == nil && abs != path {
		err = fmt.Errorf("%s leads through a link", q.ws.Show(path))
	}
	if err == nil {
		err = files.CheckNotGits(q.ws, path)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was renamed, since that would change a file that this session may not: %w", err)
	}
	return q.open(path)
}

func (q query) renameEdits(ctx context.Context, at spot) (map[string][]textEdit, error) {
	var answer struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			Kind         string
			TextDocument struct{ URI string }
			Edits        []textEdit
		}
	}
	params := at.params()
	params["newName"] = q.NewName
	if err := q.ask(ctx, "textDocument/rename", params, &answer); err != nil {
		return nil, err
	}
	edits := map[string][]textEdit{}
	for _, c := range answer.DocumentChanges {
		if c.Kind != "" {
			return nil, fmt.Errorf("nothing was renamed, since %s would also have to %.20s a file. Do that with bash and edit", q.name, c.Kind)
		}
		path := pathOf(c.TextDocument.URI)
		edits[path] = append(edits[path], c.Edits...)
	}
	if len(edits) == 0 {
		for uri, each := range answer.Changes {
			edits[pathOf(uri)] = each
		}
	}
	if len(edits) > maxRenamed {
		return nil, fmt.Errorf("nothing was renamed, since that would change %d files, and the limit is %d", len(edits), maxRenamed)
	}
	return edits, nil
}

func (q query) plan(old string, edits map[string][]textEdit) (result tool.Result, err error) {
	var lines []string
	places := 0
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		d := q.documents[path]
		after, n, err := d.apply(edits[path], old)
		if err != nil {
			return tool.Result{}, fmt.Errorf("nothing was renamed, since the edits that %s gave do not fit %s: %w. Use edit", q.name, q.ws.Show(path), err)
		}
		if after != d.body {
			result.Changes = append(result.Changes, tool.Change{Path: path, Before: []byte(d.bom + d.body), After: []byte(d.bom + after)})
			lines, places = append(lines, fmt.Sprintf("%s (%d)", q.ws.Show(path), n)), places+n
		}
	}
	if len(lines) == 0 {
		return result, fmt.Errorf("%s found nothing to rename", q.name)
	}
	result.Text = fmt.Sprintf("Renamed %s to %s (places: %d, files: %d):\n%s", old, q.NewName, places, len(lines), bounded(lines, maxLines))
	result.Text = tool.Lines(result.Text, q.caveat())
	return result, nil
}

// apply returns the body with some edits made, and their number. Each must be to the old name, or only insert.
func (t *text) apply(edits []textEdit, old string) (string, int, error) {
	slices.SortStableFunc(edits, func(a, b textEdit) int { return cmp.Compare(t.offset(a.Range.Start), t.offset(b.Range.Start)) })
	edits = slices.Compact(edits)
	var after strings.Builder
	done := 0
	for _, e := range edits {
		start, end := t.offset(e.Range.Start), t.offset(e.Range.End)
		if start < done || end < start {
			return "", 0, fmt.Errorf("they overlap on line %d", e.Range.Start.Line+1)
		}
		if replaced := t.body[start:end]; !strings.Contains(replaced, old) && !strings.Contains(old, replaced) || start == end && e.Range.Start != e.Range.End {
			return "", 0, fmt.Errorf("one would replace %.80q on line %d", replaced, e.Range.Start.Line+1)
		}
		after.WriteString(t.body[done:start] + e.NewText)
		done = end
	}
	return after.String() + t.body[done:], len(edits), nil
}
