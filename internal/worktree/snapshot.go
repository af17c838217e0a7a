package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// A snapshot is all that a checkout holds, but for what is ignored.
type snapshot struct {
	tree string
	// leftOut lists what it could not take of a worktree: large files, other repositories, and names that git refuses.
	leftOut []string
}

// snap takes a snapshot with a copy of the index, so that the checkout's own stays as it is. It reads nothing in the closed trees.
func (c checkout) snap(ctx context.Context, closed []string) (s snapshot, err error) {
	temp, err := os.MkdirTemp("", "keel-index")
	if err != nil {
		return s, err
	}
	defer os.RemoveAll(temp)
	if c.index, err = c.copyIndex(ctx, filepath.Join(temp, "index")); err != nil {
		return s, fmt.Errorf("git's index cannot be read: %w", err)
	}
	names, err := c.unrecorded(ctx)
	if err != nil {
		return s, err
	}
	fit := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.fits(name, closed) })
	if _, err := c.run(ctx, listing(fit), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return s, err
	}
	if s.tree, err = c.line(ctx, "write-tree"); err != nil || c.base == "" {
		return s, err
	}
	if len(names) > 0 { // Git passes over some without failing, so it is asked what is left.
		if s.leftOut, err = c.unrecorded(ctx); err != nil {
			return s, err
		}
	}
	filled, err := c.filledSubmodules(ctx)
	s.leftOut = slices.Compact(slices.Sorted(slices.Values(append(s.leftOut, filled...))))
	return s, err
}

// copyIndex keeps its time, by which git tells which entries it can trust.
func (c checkout) copyIndex(ctx context.Context, to string) (string, error) {
	info, err := os.Stat(c.index)
	if errors.Is(err, fs.ErrNotExist) { // Nothing was ever added, or git has forgotten this worktree.
		if c.index, err = to, nil; c.base != "" {
			_, err = c.run(ctx, nil, "read-tree", c.base)
		}
		return to, err
	}
	data, unread := os.ReadFile(c.index)
	if err = errors.Join(err, unread); err != nil {
		return to, err
	}
	return to, errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// unrecorded lists what is not as the index has it. A name comes before those under it, since it may have been a file's.
func (c checkout) unrecorded(ctx context.Context) ([]string, error) {
	listed, err := c.run(ctx, nil, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(slices.Values(fields(listed)))), err
}

// fits reports whether git is to be given a name. One behind a link is not, since the link takes its place.
func (c checkout) fits(name string, closed []string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(c.dir, dir)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return false
		}
	}
	abs := filepath.Join(c.dir, name)
	info, err := os.Lstat(abs)
	tooMuch := err == nil && (info.Size() > workspace.MaxChange || info.IsDir() && workspace.Exists(filepath.Join(abs, ".git")))
	return !tooMuch && !workspace.InAny(closed, abs)
}

// filledSubmodules lists those that something was put into. They start empty, and git does not look there.
func (c checkout) filledSubmodules(ctx context.Context) (names []string, err error) {
	entries, err := c.run(ctx, nil, "ls-files", "-z", "--stage")
	for _, entry := range fields(entries) {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, submodule) {
			if inside, _ := os.ReadDir(filepath.Join(c.dir, name)); len(inside) > 0 { // If it has gone, git does notice.
				names = append(names, name)
			}
		}
	}
	return names, err
}
