package tool

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/snip"
	"keel/internal/workspace"
)

// Conclude returns the receipt of a call whose children have all ended. Each has
// its part of the text, however long the others are, and their changes are the call's own.
// The cause of a failure may tell of the owner's settings, so a guest's model is given none.
func (c Call) Conclude(ws workspace.Workspace, guest bool) journal.Receipt {
	receipt := journal.Receipt{Call: c.Index, Took: c.Took(), Changes: c.changes()}
	var parts, notices []string
	for i, child := range c.Children {
		if guest && child.Error != "" {
			child.Error = "Your owner can see why."
		}
		parts, notices = append(parts, account(c.Delegated.Tasks[i].Name, child)), append(notices, child.Notices...)
		receipt.Failed = receipt.Failed || child.Status != journal.Completed
	}
	if worktrees := c.worktrees(); len(worktrees) > 0 {
		receipt.Loaded = WorktreeGroup
		parts = append(parts, fmt.Sprintf("Their changes are not in your files yet. Call merge_worktree for each of %q that you want.", worktrees))
	}
	receipt.Notice = strings.Join(notices, " ")
	if receipt.Text = strings.Join(parts, "\n\n"); len(receipt.Text) <= MaxResult {
		return receipt
	}
	var where string
	where, receipt.Saved = spill(ws, receipt.Text)
	for i, part := range parts {
		parts[i] = snip.Ends(part, (MaxResult-len(where))/len(parts)-16, "\n[Cut.]\n")
	}
	receipt.Text = strings.Join(append(parts, "["+where+"]"), "\n\n")
	return receipt
}

// Took returns the time of the children that have ended: that of all steps of a chain, or else of the slowest.
func (c Call) Took() (took time.Duration) {
	for _, child := range c.Children {
		if c.Delegated.Chain {
			child.Took += took
		}
		took = max(took, child.Took)
	}
	return took
}

// WorktreeGroup holds the tools for the work that children leave in worktrees.
const WorktreeGroup = "worktrees"

func (c Call) worktrees() (names []string) {
	for _, task := range c.Delegated.Tasks {
		if name := task.Worktree.Name; name != "" {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// changes returns those of all children in the parent's own files.
func (c Call) changes() []journal.Change {
	var lists [][]journal.Change
	for i, child := range c.Children {
		if c.Delegated.Tasks[i].Worktree.Dir == "" {
			lists = append(lists, child.Changes)
		}
	}
	if c.Delegated.Chain {
		return slices.Concat(lists...)
	}
	return interleave(lists)
}

// interleave joins the changes of some that worked side by side. Where several
// wrote one file, they are put in the order in which they were made, since undo follows it.
func interleave(lists [][]journal.Change) (all []journal.Change) {
	comesNext := func(own []journal.Change) bool {
		leadsToIt := func(other journal.Change) bool { return other.Path == own[0].Path && other.After == own[0].Before }
		return !slices.ContainsFunc(lists, func(list []journal.Change) bool {
			return &list[0] != &own[0] && slices.ContainsFunc(list, leadsToIt)
		})
	}
	for {
		if lists = slices.DeleteFunc(lists, func(list []journal.Change) bool { return len(list) == 0 }); len(lists) == 0 {
			return all
		}
		next := max(0, slices.IndexFunc(lists, comesNext))
		all, lists[next] = append(all, lists[next][0]), lists[next][1:]
	}
}

// account tells a parent's model what came of a child.
func account(name string, h journal.Heard) string {
	if h.Run.Number == 0 && h.Error == "" {
		return fmt.Sprintf("## %s: not started", name)
	}
	lines := []string{fmt.Sprintf("## %s: %s", name, h.Status), h.Error, h.Answer}
	if len(h.Trail) > 0 {
		lines = append(lines, "Its last steps:\n- "+strings.Join(h.Trail, "\n- "))
	}
	if changed, more := journal.Paths(h.Changes); len(changed) > 0 {
		lines = append(lines, "It changed: "+journal.Name(changed, more))
	}
	if h.Unknown {
		lines = append(lines, "One of its calls was interrupted, and may have had its effect.")
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
