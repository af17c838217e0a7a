package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/sandbox/git"
	"keel/internal/workspace"
)

// A checkout is a directory that git is to look at through the user's repository. Git is told
// where each part is, so nothing that a session writes there, such as its .git, leads it elsewhere.
type checkout struct {
	// origin is the user's own checkout, gitDir its repository as seen from there, and dir the one in question.
	origin, gitDir, dir string
	index               string
	// data is Keel's own directory.
	data string
}

// run returns what a git command prints. It heeds no hook, and no program that the repository names.
func (c checkout) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd, err := git.Command(ctx, workspace.Workspace{Dir: c.origin, Data: c.data}, c.origin, args...)
	if err != nil {
		return nil, err
	}
	if cmd.Env = append(cmd.Env, "GIT_AUTHOR_NAME=Keel", "GIT_AUTHOR_EMAIL=keel@localhost", "GIT_COMMITTER_NAME=Keel", "GIT_COMMITTER_EMAIL=keel@localhost"); c.dir != "" {
		cmd.Dir, cmd.Env = c.dir, append(cmd.Env, "GIT_DIR="+c.gitDir, "GIT_WORK_TREE="+c.dir, "GIT_INDEX_FILE="+c.index)
	}
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaint
	output, err := cmd.Output()
	if err != nil {
		return output, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return output, nil
}

func (c checkout) line(ctx context.Context, args ...string) (string, error) {
	output, err := c.run(ctx, nil, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

func fields(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}

// A snapshot is all that a checkout holds, but for what is ignored.
type snapshot struct {
	tree string
	// leftOut lists what it could not take: large files, other repositories, and what was not to be read.
	leftOut []string
}

// snap takes a snapshot with a copy of the index, so that the checkout's own stays as it is.
func (c checkout) snap(ctx context.Context, mayRead func(abs string) bool) (s snapshot, err error) {
	temp, err := os.MkdirTemp("", "keel-index")
	if err != nil {
		return s, err
	}
	defer os.RemoveAll(temp)
	own := c.index
	if c.index = filepath.Join(temp, "index"); copyIndex(own, c.index) != nil {
		return s, fmt.Errorf("git's index %s cannot be read", own)
	}
	listed, err := c.run(ctx, nil, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return s, err
	}
	names := slices.DeleteFunc(slices.Compact(fields(listed)), func(name string) bool {
		abs := filepath.Join(c.dir, name)
		info, err := os.Lstat(abs)
		unfit := !mayRead(abs) || err == nil && (info.Size() > workspace.MaxChange || info.IsDir() && exists(filepath.Join(abs, ".git")))
		if unfit {
			s.leftOut = append(s.leftOut, name)
		}
		return unfit
	})
	if _, err := c.run(ctx, []byte(strings.Join(append(names, ""), "\x00")), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return s, err
	}
	s.tree, err = c.line(ctx, "write-tree")
	return s, err
}

func anything(string) bool { return true }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// copyIndex keeps its time, by which git tells which entries it can trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) { // Nothing was ever added.
		return nil
	}
	data, unread := os.ReadFile(from)
	if err = errors.Join(err, unread); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// commit returns a commit of a tree that follows another, or that one if it has this very tree. No branch moves.
func (c checkout) commit(ctx context.Context, tree, after string) (string, error) {
	args := []string{"commit-tree", "-m", "Work in progress", tree}
	if parent, err := c.line(ctx, "rev-parse", "--verify", "--quiet", after+"^{commit}"); err == nil { // A new repository has none.
		if its, err := c.line(ctx, "rev-parse", parent+"^{tree}"); its == tree || err != nil {
			return parent, err
		}
		args = append(args, "-p", parent)
	}
	return c.line(ctx, args...)
}

// The modes of git's trees.
const (
	absent     = "000000"
	plainFile  = "100644"
	executable = "100755"
)

// A delta is a path that differs between two trees.
type delta struct{ path, oldMode, newMode, oldBlob, newBlob string }

func (c checkout) deltas(ctx context.Context, from, to string) (all []delta, err error) {
	output, err := c.run(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", from, to)
	for entry := range slices.Chunk(fields(output), 2) {
		parts := strings.Fields(entry[0][1:])
		all = append(all, delta{entry[1], parts[0], parts[1], parts[2], parts[3]})
	}
	return all, err
}

// content returns a blob as a checkout has it, with its line endings. It is nil for no file.
func (c checkout) content(ctx context.Context, path, mode, blob string) ([]byte, error) {
	if mode == absent {
		return nil, nil
	}
	data, err := c.run(ctx, nil, "cat-file", "--filters", "--path="+path, blob)
	return append([]byte{}, data...), err
}
