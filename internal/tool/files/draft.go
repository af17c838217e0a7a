package files

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keel/internal/blob"
	"keel/internal/tool"
	"keel/internal/workspace"
)

var errStale = errors.New("it has changed since you last read or wrote it. Read it again, and then make your change")

// A draft is the changes that a call has planned so far, one for each file.
type draft struct {
	env     tool.Env
	changes []tool.Change
	said    []string
}

// change plans to replace a file's content, which is nil if there is no file, by
// what rewrite makes of it. The summary is a sentence that the path completes.
func (d *draft) change(path string, rewrite func(before []byte) (after []byte, summary string, err error)) error {
	c, err := d.open(path)
	if err != nil {
		return err
	}
	shown := d.env.Workspace.Show(c.Path)
	after, summary, err := rewrite(c.After)
	switch {
	case err == nil && c.After != nil && bytes.Equal(c.After, after): // As when a write is repeated after a crash.
		d.said = append(d.said, shown+" already has that content.")
		return nil
	case d.stale(shown, c.Before): // That is also the likeliest reason for a failure.
		err = errStale
	case len(after) > workspace.MaxChange: // Undo could not put it back.
		err = fmt.Errorf("that would take it over %d MB. Use bash", workspace.MaxChange>>20)
	}
	if err != nil {
		return fmt.Errorf("%s was not changed: %w", shown, err)
	}
	c.After, d.said = append([]byte{}, after...), append(d.said, summary+" "+shown)
	return nil
}

// open returns a file's change, which begins as none.
func (d *draft) open(path string) (*tool.Change, error) {
	ws := d.env.Workspace
	abs, err := ws.Resolve(path, workspace.Write)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(d.changes, func(c tool.Change) bool { return c.Path == abs }); i >= 0 {
		return &d.changes[i], nil
	}
	if err := CheckNotGits(ws, abs); err != nil {
		return nil, err
	}
	before, err := ws.Load(abs)
	if err != nil {
		return nil, err
	}
	d.changes = append(d.changes, tool.Change{Path: abs, Before: before, After: before, NewDirs: workspace.MissingDirs(abs)})
	return &d.changes[len(d.changes)-1], nil
}

// stale reports whether a file holds something else than the session believes. One that is gone has nothing to lose.
func (d *draft) stale(path string, content []byte) bool {
	if d.env.Seen == nil || content == nil {
		return false
	}
	seen := d.env.Seen(path)
	return seen != "" && seen != blob.Hash(content)
}

func (d *draft) result() tool.Result {
	result := tool.Result{Text: strings.Join(d.said, "\n")}
	for _, c := range d.changes {
		if c.Before == nil || !bytes.Equal(c.Before, c.After) {
			result.Changes = append(result.Changes, c)
		}
	}
	return result
}
