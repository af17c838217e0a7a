package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"keel/internal/snip"
)

// These bound one reading of a tree.
const (
	maxElements = 1000
	maxChildren = 100
	maxDepth    = 64
	// inFlight is how many elements are asked about at once.
	inFlight = 16
)

// A node is an element with as many of its children as were read.
type node struct {
	Element
	// children has a nil for each that is hidden. The first is at position from.
	children []*node
	from     int
}

// read returns the tree below an element, starting at one of its children. It goes
// level by level, so that what a huge tree loses is its depths and not its last buttons.
func read(ctx context.Context, screen Screen, root Element, from int) (*node, error) {
	tree := &node{Element: root, from: min(from, root.Children)}
	left := maxElements
	for level, depth := []*node{tree}, 0; len(level) > 0 && depth < maxDepth; depth++ {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(inFlight)
		for _, parent := range level {
			parent.children = make([]*node, max(0, min(parent.Children-parent.from, maxChildren, left)))
			left -= len(parent.children)
			for i := range parent.children {
				group.Go(func() error { return parent.readChild(ctx, screen, i) })
			}
		}
		if err := group.Wait(); err != nil {
			return tree, err
		}
		var next []*node
		for _, parent := range level {
			next = append(next, parent.visible()...)
		}
		level = next
	}
	return tree, nil
}

func (n *node) readChild(ctx context.Context, screen Screen, i int) error {
	child, err := screen.Child(ctx, n.Element, n.from+i)
	if err == nil {
		n.children[i] = &node{Element: child}
	} else if !errors.Is(err, ErrGone) {
		return err
	}
	return nil
}

func (n *node) visible() []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child == nil })
}

func (n *node) has(nature Nature) bool {
	return n.Nature == nature || slices.ContainsFunc(n.visible(), func(child *node) bool { return child.has(nature) })
}

// lines returns the tree for the model. An element that only arranges others has no line.
func (n *node) lines(indent string, number func(Element) int) (lines []string) {
	next := n.from + len(n.children)
	if n.Name != "" || n.Text != "" || len(n.Actions) > 0 || next < n.Children {
		lines = append(lines, fmt.Sprintf("%s[%d] %s", indent, number(n.Element), n.describe()))
		indent += " "
	}
	for _, child := range inReadingOrder(n.visible()) {
		lines = append(lines, child.lines(indent, number)...)
	}
	if next < n.Children {
		lines = append(lines, fmt.Sprintf("%s… %d more: look with element=%d from=%d", indent, n.Children-next, number(n.Element), next))
	}
	return lines
}

// inReadingOrder sorts elements by their places, if all have one. Often only that ties a field to its label.
func inReadingOrder(nodes []*node) []*node {
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.Bounds.Empty() }) {
		slices.SortStableFunc(nodes, func(a, b *node) int {
			if a.Bounds.Max.Y <= b.Bounds.Min.Y || b.Bounds.Max.Y <= a.Bounds.Min.Y {
				return a.Bounds.Min.Y - b.Bounds.Min.Y
			}
			return a.Bounds.Min.X - b.Bounds.Min.X
		})
	}
	return nodes
}

// label says which element it is.
func (e Element) label() string {
	if e.Name == "" {
		return snip.OneLine(e.Role)
	}
	return fmt.Sprintf("%s %.300q", snip.OneLine(e.Role), e.Name)
}

func (e Element) describe() string {
	words := []string{e.label()}
	if e.Text != "" && e.Text != e.Name {
		words = append(words, fmt.Sprintf("= %q", e.Text))
	}
	if utf8.RuneCountInString(e.Text) >= MaxText {
		words = append(words, "cut")
	}
	if words = append(words, e.States...); e.Disabled {
		words = append(words, "disabled")
	} else if len(e.Actions) > 0 {
		words = append(words, "{"+snip.OneLine(strings.Join(e.Actions, ", "))+"}")
	}
	return strings.Join(words, " ")
}
