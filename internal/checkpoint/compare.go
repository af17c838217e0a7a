package checkpoint

import (
	"path/filepath"
	"time"

	"keel/internal/journal"
	"keel/internal/stamp"
)

// A delta is how one path differs between two checkpoints.
type delta struct {
	// path is relative, with forward slashes. That of a directory ends in one.
	path          string
	before, after entry
	// newDirs counts the directories that were made for it.
	newDirs int
	doubt   journal.Doubt
}

func (d delta) isDir() bool { return (d.before.Mode | d.after.Mode).IsDir() }

type comparison struct {
	deltas []delta
	// lost says that something of which there is no copy has gone.
	lost bool
}

// compare returns the differences between two checkpoints of a directory, the first of which was taken at a time.
func compare(dir string, before, after *node, since time.Time) []delta {
	var c comparison
	c.dir("", before, after, 0)
	c.suspectMoves(dir, before, since)
	return c.deltas
}

func (c *comparison) dir(path string, before, after *node, newDirs int) {
	if before == after {
		return
	}
	for _, e := range after.list() {
		c.entry(path+string(e.Name), before.find(e.Name), e, newDirs)
	}
	for _, e := range before.list() {
		if !after.find(e.Name).exists() {
			c.entry(path+string(e.Name), e, entry{}, newDirs)
		}
	}
}

func (c *comparison) entry(path string, before, after entry, newDirs int) {
	unseen := func(e entry) bool { return e.Omitted == ignored || e.Omitted == closed }
	c.lost = c.lost || before.Omitted != 0 && !after.exists()
	switch {
	case unseen(before) || unseen(after):
	case before.entered() && after.entered():
		c.dir(path+"/", before.node, after.node, 0)
	case before.same(after):
	case before.Omitted != 0 || after.Omitted != 0 || !before.entered() && !after.entered():
		c.deltas = append(c.deltas, delta{path: path, before: before, after: after, newDirs: newDirs})
	case before.entered():
		// Putting a file back makes its directories, so only one that is empty or private is a change of its own.
		if len(before.node.list()) == 0 || before.Mode&0o055 != 0o055 {
			c.deltas = append(c.deltas, delta{path: path + "/", before: before})
		}
		c.dir(path+"/", before.node, nil, 0)
		c.entry(path, entry{}, after, newDirs)
	default:
		c.entry(path, before, entry{}, newDirs)
		if len(after.node.list()) == 0 {
			c.deltas = append(c.deltas, delta{path: path + "/", after: after, newDirs: newDirs})
		}
		c.dir(path+"/", nil, after.node, newDirs+1)
	}
}

// suspectMoves casts doubt on files that are older than the call, yet are neither a known file nor a copy of one.
// One may have come from an ignored directory or from outside, and then undo would delete its only copy.
func (c *comparison) suspectMoves(dir string, before *node, since time.Time) {
	var hashes map[string]bool
	var inodes map[uint64]bool
	var learn func(*node)
	learn = func(n *node) {
		for _, e := range n.list() {
			if learn(e.node); e.Hash != "" {
				hashes[e.Hash], inodes[e.Stamp.Inode] = true, true
			}
		}
	}
	for i, d := range c.deltas {
		// An archive's files have old times of writing too, so those count only if something is missing.
		writtenEarlier := c.lost && d.after.Stamp.Modified < since.UnixNano()
		inPlace := d.after.Stamp.Inode == d.before.Stamp.Inode
		if d.after.Hash == "" || !writtenEarlier && (inPlace || !stamp.BornBefore(filepath.Join(dir, d.path), since)) {
			continue
		}
		if hashes == nil { // Few commands get this far, and the others are spared a walk of the tree.
			hashes, inodes = map[string]bool{}, map[uint64]bool{}
			learn(before)
		}
		if !hashes[d.after.Hash] && (writtenEarlier || !inodes[d.after.Stamp.Inode]) {
			c.deltas[i].doubt = journal.Moved
		}
	}
}
