package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"keel/internal/snip"
	"keel/internal/tool"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// The limits of one merge, all of whose files are in memory at once.
const (
	mostMerged = 2000
	mostBytes  = 256 << 20
)

// A merge is the plan for bringing a worktree's work into its origin.
type merge struct {
	checkout
	ws   workspace.Workspace
	name string
	// temp has the files in question as they were and as the worktree has them, and loaded counts the bytes read from there.
	temp   string
	loaded int64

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
	if err := m.addAll(ctx, w); err != nil {
		return tool.Result{}, err
	}
	if len(m.stuck) > 0 || len(m.marked) > 0 && !markers {
		return tool.Result{Text: m.refusal(g, r), Failed: true}, nil
	}
	return tool.Result{Text: m.summary(), Changes: slices.Concat(m.changes, m.marked), Applied: func() {
		m.setModes()
		m.dropEmptied()
		g.settle(context.WithoutCancel(ctx), r, w.tree)
	}}, nil
}

// addAll works out what becomes of each file.
func (m *merge) addAll(ctx context.Context, w work) (err error) {
	for _, name := range w.leftOut {
		m.stuck = append(m.stuck, fmt.Sprintf("%s is over %d MB, a repository of its own, or named as git does not allow", name, workspace.MaxChange>>20))
	}
	var before, after []string
	for _, d := range w.deltas {
		if d.plain() && d.oldMode != absent {
			before = append(before, d.path)
		}
		if d.plain() && d.newMode != absent {
			after = append(after, d.path)
		}
	}
	if m.temp, err = os.MkdirTemp("", "keel-merge"); err != nil {
		return err
	}
	defer os.RemoveAll(m.temp)
	if err := cmp.Or(m.export(ctx, m.base, before, filepath.Join(m.temp, "before")), m.export(ctx, w.tree, after, filepath.Join(m.temp, "after"))); err != nil {
		return err
	}
	for _, d := range w.deltas {
		if err := m.add(ctx, d); m.loaded > mostBytes {
			return fmt.Errorf("%q has changed over %d MB of files, which is more than one merge takes. If they are generated, have git ignore them there", m.name, mostBytes>>20)
		} else if err != nil {
			m.stuck = append(m.stuck, fmt.Sprintf("%s: %v", d.path, err))
		}
	}
	return nil
}

// load returns one side of a file that was exported. It is nil for no file.
func (m *merge) load(side, name, mode string) ([]byte, error) {
	if mode == absent {
		return nil, nil
	}
	path := filepath.Join(m.temp, side, name)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if info.Size() > workspace.MaxChange {
		return nil, fmt.Errorf("it is over %d MB", workspace.MaxChange>>20)
	}
	m.loaded += info.Size()
	return os.ReadFile(path)
}

// add works out what becomes of one file.
func (m *merge) add(ctx context.Context, d delta) error {
	abs := filepath.Join(m.ws.Dir, filepath.FromSlash(d.path))
	if info, err := os.Lstat(abs); d.plain() && (errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir()) {
		return errors.New("a file and a folder would have one name. Remove the one in your files, if it is to go, and merge again")
	} else if !d.plain() || m.ws.Follow(abs) != abs {
		return errors.New("it is a link or a submodule, or lies behind one")
	}
	base, err := m.load("before", d.path, d.oldMode)
	theirs, unread := m.load("after", d.path, d.newMode)
	ours, unloaded := m.ws.Load(abs)
	if err := cmp.Or(err, unread, unloaded, files.CheckNotGits(m.ws, abs)); err != nil {
		return err
	}
	binary := slices.ContainsFunc([][]byte{base, ours, theirs}, func(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 })
	if from, to := ending(base), ending(ours); !binary && from != to && from != "" && to != "" && ending(theirs) != to {
		base, theirs = withEnding(base, to), withEnding(theirs, to) // Git converts what it checks out, but your file may never have been.
	}
	change, conflict := tool.Change{Path: abs, Before: ours, After: theirs, NewDirs: workspace.MissingDirs(abs)}, false
	if theirs != nil && (d.oldMode == executable) != (d.newMode == executable) {
		m.executable[abs] = d.newMode == executable
	}
	switch _, modeChanges := m.executable[abs]; {
	case same(ours, theirs) && !modeChanges:
		return nil
	case same(ours, base) || same(ours, theirs):
	case binary:
		return errors.New("it is binary, and both sides changed it")
	default:
		if change.After, conflict, err = m.threeWay(ctx, base, ours, theirs); err != nil {
			return err
		}
	}
	if m.noteModes(&change); conflict {
		m.marked = append(m.marked, change)
	} else {
		m.changes = append(m.changes, change)
	}
	return nil
}

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// ending returns what all lines of a text end with, or nothing if they differ.
func ending(text []byte) string {
	switch lines, crlf := bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r\n")); {
	case lines > 0 && crlf == lines:
		return "\r\n"
	case lines > 0 && crlf == 0:
		return "\n"
	}
	return ""
}

func withEnding(text []byte, ending string) []byte {
	if len(text) == 0 { // No file is not an empty one.
		return text
	}
	return []byte(strings.NewReplacer("\r\n", ending, "\n", ending).Replace(string(text)))
}

// threeWay merges a file's lines. To remove a file that the other side changed conflicts too.
func (m *merge) threeWay(ctx context.Context, base, ours, theirs []byte) (merged []byte, conflict bool, err error) {
	args := []string{"merge-file", "--stdout", "--diff3", "-L", "yours", "-L", "before", "-L", m.name}
	for i, content := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(m.temp, fmt.Sprint(i)))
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
		text += "\nThese cannot be merged as they are. Have them taken out of that worktree, or leave them to the user:\n- " + strings.Join(m.stuck, "\n- ")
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
		return snip.Ends(strings.Join(paths, ", "), 4<<10, " … ")
	}
	text := fmt.Sprintf("Merged %q: %s", m.name, cmp.Or(list(slices.Concat(m.changes, m.marked)), "your files had all of it already."))
	if len(m.marked) > 0 {
		text += "\nThese now hold conflict markers, which you must edit out: " + list(m.marked)
	}
	return text
}

// noteModes records the permissions that a change takes from a file, so that undo can give them back.
func (m *merge) noteModes(c *tool.Change) {
	executable, changes := m.executable[c.Path]
	switch info, err := os.Lstat(c.Path); {
	case err != nil:
	case c.After == nil:
		c.Was = info.Mode().Perm()
	case changes:
		c.Was, c.Is = info.Mode().Perm(), permissions(info, executable)
	}
}

// permissions returns a file's, with leave to run it for all who can read it, or for nobody.
func permissions(info fs.FileInfo, executable bool) fs.FileMode {
	mode := info.Mode().Perm() &^ 0o111
	if executable {
		mode |= mode & 0o444 >> 2
	}
	return mode
}

func (m *merge) setModes() {
	for abs, executable := range m.executable {
		file, err := m.ws.Open(abs)
		if err != nil {
			continue // It has gone again.
		}
		if info, err := file.Stat(); err == nil {
			_ = file.Chmod(permissions(info, executable)) // Some file systems have no modes.
		}
		file.Close()
	}
}

// dropEmptied removes the folders that the merge has left empty, as git would.
func (m *merge) dropEmptied() {
	for _, c := range m.changes {
		dir := filepath.Dir(c.Path)
		for c.After == nil && dir != m.ws.Dir && m.ws.Unlink(dir) == nil {
			dir = filepath.Dir(dir)
		}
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
