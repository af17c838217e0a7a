package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/tool"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// mostMerged limits the files of one merge, all of which are in memory at once.
const mostMerged = 2000

// A merge is the plan for bringing a worktree's work into its origin.
type merge struct {
	checkout
	ws   workspace.Workspace
	name string

	changes []tool.Change
	// executable says for each file whose mode is to change what it becomes.
	executable map[string]bool
	// marked are the files that both sides changed in one place, with git's markers around each such place.
	marked []tool.Change
	// stuck says why each of the rest cannot be merged at all.
	stuck []string
}

// plan returns a merge as a tool's result, for the gate to make. It changes all files or none.
func (g *Grove) plan(ctx context.Context, ws workspace.Workspace, r record, markers bool) (tool.Result, error) {
	if busy, err := g.busy(ctx, r); busy || err != nil {
		return tool.Result{}, cmp.Or(err, fmt.Errorf("work is still going on in %q, so nothing was merged. Wait for its report, or stop it", r.Name))
	}
	w, err := g.work(ctx, r)
	switch {
	case err != nil:
		return tool.Result{}, err
	case !w.any():
		return tool.Result{Text: fmt.Sprintf("%q holds nothing to merge.", r.Name)}, nil
	case len(w.deltas) > mostMerged:
		return tool.Result{}, fmt.Errorf("%q has changed %d files, and one merge takes %d. If they are generated, have git ignore them there", r.Name, len(w.deltas), mostMerged)
	}
	m := merge{checkout: g.checkout(r), ws: ws, name: r.Name, executable: map[string]bool{}}
	for _, name := range w.leftOut {
		m.stuck = append(m.stuck, fmt.Sprintf("%s is over %d MB, or a repository of its own", name, workspace.MaxChange>>20))
	}
	for _, d := range w.deltas {
		if err := m.add(ctx, d); err != nil {
			m.stuck = append(m.stuck, fmt.Sprintf("%s: %v", d.path, err))
		}
	}
	if len(m.stuck) > 0 || len(m.marked) > 0 && !markers {
		return tool.Result{Text: m.refusal(g, r), Failed: true}, nil
	}
	return tool.Result{Text: m.summary(), Changes: slices.Concat(m.changes, m.marked), Applied: func() {
		m.setModes()
		g.settle(context.WithoutCancel(ctx), r, w.tree)
	}}, nil
}

// add works out what becomes of one file.
func (m *merge) add(ctx context.Context, d delta) error {
	abs := filepath.Join(m.ws.Dir, filepath.FromSlash(d.path))
	regular := []string{absent, plainFile, executable}
	if !slices.Contains(regular, d.oldMode) || !slices.Contains(regular, d.newMode) || m.ws.Follow(abs) != abs {
		return errors.New("it is a link or a submodule, or lies behind one")
	}
	base, err := m.content(ctx, d.path, d.oldMode, d.oldBlob)
	theirs, unread := m.content(ctx, d.path, d.newMode, d.newBlob)
	ours, unloaded := m.ws.Load(abs)
	if err := cmp.Or(err, unread, unloaded, files.CheckNotGits(m.ws, abs)); err != nil {
		return err
	}
	change, conflict := tool.Change{Path: abs, Before: ours, After: theirs, NewDirs: workspace.MissingDirs(abs)}, false
	if theirs != nil && (d.oldMode == executable) != (d.newMode == executable) {
		m.executable[abs] = d.newMode == executable
	}
	switch _, modeChanges := m.executable[abs]; {
	case same(ours, theirs) && !modeChanges:
		return nil
	case same(ours, base) || same(ours, theirs):
	case slices.ContainsFunc([][]byte{base, ours, theirs}, func(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }):
		return errors.New("it is binary, and both sides changed it")
	default:
		if change.After, conflict, err = m.threeWay(ctx, base, ours, theirs); err != nil {
			return err
		}
	}
	if conflict {
		m.marked = append(m.marked, change)
	} else {
		m.changes = append(m.changes, change)
	}
	return nil
}

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// threeWay merges a file's lines. To remove a file that the other side changed conflicts too.
func (m *merge) threeWay(ctx context.Context, base, ours, theirs []byte) (merged []byte, conflict bool, err error) {
	temp, err := os.MkdirTemp("", "keel-merge")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(temp)
	args := []string{"merge-file", "--stdout", "--diff3", "-L", "yours", "-L", "before", "-L", m.name}
	for i, content := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(temp, fmt.Sprint(i)))
		err = errors.Join(err, os.WriteFile(args[len(args)-1], content, 0o600))
	}
	if err == nil {
		merged, err = m.run(ctx, nil, args...)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 { // It counts the conflicts.
		conflict, err = true, nil
	}
	return append([]byte{}, merged...), conflict, err
}

// refusal shows each conflict as a diff of the file as it is, and as it would be with markers.
func (m *merge) refusal(g *Grove, r record) string {
	text := fmt.Sprintf("Nothing was merged, and %q keeps all of its work, in %s.", r.Name, r.Dir)
	if len(m.stuck) > 0 {
		text += "\nThese cannot be merged. Have them taken out of that worktree, or leave them to the user:\n- " + strings.Join(m.stuck, "\n- ")
	}
	if len(m.marked) == 0 {
		return text
	}
	shown := slices.Clone(m.marked)
	for i := range shown {
		shown[i].Path = m.ws.Show(shown[i].Path)
	}
	return text + "\nIt conflicts with your files as shown below. To resolve that, merge with markers true, and then edit them out.\n" + tool.Diff(g.Engine.Vault, shown...)
}

func (m *merge) summary() string {
	list := func(changes []tool.Change) string {
		paths := make([]string, len(changes))
		for i, c := range changes {
			paths[i] = m.ws.Show(c.Path)
		}
		return tool.Shorten(strings.Join(paths, ", "), 4<<10, " … ")
	}
	text := fmt.Sprintf("Merged %q: %s", m.name, cmp.Or(list(slices.Concat(m.changes, m.marked)), "your files had all of it already."))
	if len(m.marked) > 0 {
		text += "\nThese now hold conflict markers, which you must edit out: " + list(m.marked)
	}
	return text
}

func (m *merge) setModes() {
	for abs, executable := range m.executable {
		file, err := m.ws.Open(abs)
		if err != nil {
			continue // It has gone again.
		}
		if info, err := file.Stat(); err == nil {
			mode := info.Mode().Perm() &^ 0o111
			if executable {
				mode |= mode & 0o444 >> 2
			}
			_ = file.Chmod(mode) // Some file systems have no modes.
		}
		file.Close()
	}
}

// settle records that a tree has been merged. If that is lost, the worktree only seems to hold its work still.
func (g *Grove) settle(ctx context.Context, r record, tree string) {
	g.tending.Lock()
	defer g.tending.Unlock()
	defer g.Changed()
	commit, err := g.checkout(r).commit(ctx, tree, r.base)
	if err == nil {
		err = g.rebase(ctx, r, commit, false)
	}
	if err != nil {
		slog.Error("cannot record that a worktree was merged", "worktree", r.id, "error", err)
	}
}
