package checkpoint

import (
	"time"

	"keel/internal/journal"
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

// compare returns the differences between two checkpoints, the first of which was taken at a time.
func compare(before, after *node, since time.Time) []delta {
	var c comparison
	if c.dir("", before, after, 0); c.lost {
		c.suspectMoves(before, since)
	}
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

// suspectMoves casts doubt on files that are new here, yet were written earlier, and are no copy of any that is known.
// One may be what was lost, such as an ignored .env, and then undo would delete its only copy.
func (c *comparison) suspectMoves(before *node, since time.Time) {
	known := map[string]bool{}
	var learn func(*node)
	learn = func(n *node) {
		for _, e := range n.list() {
			known[e.Hash] = true
			learn(e.node)
		}
	}
	learn(before)
	for i, d := range c.deltas {
		if d.after.Hash != "" && !known[d.after.Hash] && d.after.Stamp.Modified < since.UnixNano() {
			c.deltas[i].doubt = journal.Moved
		}
	}
}
