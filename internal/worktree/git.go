package worktree

import (
	"bytes"
	"context"
	"fmt"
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
	// base is the commit that a worktree started from, or was last merged at.
	base string
	// data is Keel's own directory.
	data string
}

// steady outranks the settings under which git would overlook a change, refuse a file, or keep an index in two parts.
const steady = "GIT_CONFIG_PARAMETERS='core.ignoreStat=false' 'core.safecrlf=false' 'core.splitIndex=false'"

// run returns what a git command prints. It heeds no hook, and no program that the repository names.
func (c checkout) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd, err := git.Command(ctx, workspace.Workspace{Dir: c.origin, Data: c.data}, c.origin, args...)
	if err != nil {
		return nil, err
	}
	if cmd.Env = append(cmd.Env, steady, "GIT_AUTHOR_NAME=Keel", "GIT_AUTHOR_EMAIL=keel@localhost", "GIT_COMMITTER_NAME=Keel", "GIT_COMMITTER_EMAIL=keel@localhost"); c.dir != "" {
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

// listing is the reverse of [fields].
func listing(names []string) []byte { return []byte(strings.Join(append(names, ""), "\x00")) }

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
	submodule  = "160000"
)

// A delta is a path that differs between two trees.
type delta struct{ path, oldMode, newMode string }

// plain reports whether there is a regular file, or none, on each side.
func (d delta) plain() bool {
	modes := []string{absent, plainFile, executable}
	return slices.Contains(modes, d.oldMode) && slices.Contains(modes, d.newMode)
}

func (c checkout) deltas(ctx context.Context, from, to string) (all []delta, err error) {
	output, err := c.run(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", from, to)
	for entry := range slices.Chunk(fields(output), 2) {
		parts := strings.Fields(entry[0][1:])
		all = append(all, delta{entry[1], parts[0], parts[1]})
	}
	return all, err
}

// export writes some files of a tree into a new directory, as a checkout has them, with their line endings.
func (c checkout) export(ctx context.Context, tree string, names []string, dir string) error {
	c.index = dir + ".index"
	_, err := c.run(ctx, nil, "read-tree", tree)
	if err == nil {
		_, err = c.run(ctx, listing(names), "checkout-index", "--prefix="+filepath.ToSlash(dir)+"/", "-z", "--stdin")
	}
	return err
}
