package workspace

import (
	"path/filepath"
	"slices"
)

// A Policy is a workspace as lists, for a kernel to enforce on commands. No
// path in it leads through a link.
type Policy struct {
	// Read and Write are the trees and files that may be used.
	Read, Write []string
	// Hidden lie inside those and may not be used at all. Frozen lie inside
	// Write and may only be read.
	Hidden, Frozen []string
	// Guarded lie inside Write too, and exist.
	Guarded []string
}

// Policy returns what commands may use as things stand. It reads the disk.
func (w Workspace) Policy() Policy {
	hidden, frozen := slices.Concat(keys(), w.closed(Read)), w.closed(Write)
	var p Policy
	read := append(w.system(), w.Files, w.skills(), w.AgentSkills)
	for _, tree := range w.opened(Read) {
		read = append(read, Without(tree, slices.Concat(kernelTrees, []string{w.Data}))...)
	}
	if w.Check() == nil {
		read = append(read, w.Dir)
	}
	for _, tree := range w.writable() {
		if Unlinked(tree) && !InAny(hidden, tree) && !InAny(frozen, tree) {
			p.Write = append(p.Write, tree)
		}
	}
	for _, tree := range read {
		if Unlinked(tree) && !InAny(hidden, tree) && !InAny(p.Write, tree) {
			p.Read = append(p.Read, Without(tree, hidden)...)
		}
	}
	p.Hidden = slices.DeleteFunc(hidden, func(path string) bool { return !InAny(p.Write, path) })
	p.Frozen = slices.DeleteFunc(frozen, func(path string) bool { return !InAny(p.Write, path) })
	p.Guarded = slices.DeleteFunc(slices.Clone(w.Guarded), func(path string) bool { return !InAny(p.Write, path) || InAny(p.Hidden, path) || !Unlinked(path) })
	return p
}

// writable lists the trees that the session may write in, but for what is closed.
func (w Workspace) writable() []string {
	trees := append(w.opened(Write), w.Scratch)
	if !w.ReadOnly && w.Check() == nil {
		trees = append(trees, w.Dir)
	}
	return trees
}

// Unlinked reports whether a path exists, and is still what it was resolved to.
func Unlinked(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && target == path
}
