package document

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
)

// deepest limits the nesting of elements, so that to walk them cannot exhaust the stack.
const deepest = 500

// A node is an XML element, known by its local name: the strict and the transitional formats then read alike.
// A nil node has no children, attributes or text.
type node struct {
	name, prefix string
	attrs        []xml.Attr
	kids         []*node
	text         string
	// The element is the bytes from start to end of its source, and its content those from open to shut.
	start, open, shut, end int
}

// A parser reads elements one at a time, so that a long part need not be in memory.
type parser struct{ *xml.Decoder }

func newParser(r io.Reader) parser { return parser{xml.NewDecoder(r)} }

// next returns the next element to begin, without its content, or nil once the present one has ended.
func (p parser) next(within *node) (*node, error) {
	var text []byte
	for {
		at := int(p.InputOffset())
		token, err := p.RawToken()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			return &node{name: t.Name.Local, prefix: t.Name.Space, attrs: t.Attr, start: at, open: int(p.InputOffset())}, nil
		case xml.CharData:
			text = append(text, t...)
		case xml.EndElement:
			if within == nil || t.Name.Local != within.name {
				return nil, Corrupt.errorf("its XML closes %.40q out of turn", t.Name.Local)
			}
			within.text, within.shut, within.end = string(text), at, int(p.InputOffset())
			return nil, nil
		}
	}
}

// fill reads the content of the element that has just begun.
func (p parser) fill(n *node, depth int) error {
	if depth > deepest {
		return Oversized.errorf("its XML is nested over %d deep", deepest)
	}
	for {
		kid, err := p.next(n)
		if kid == nil {
			return err
		}
		if err := p.fill(kid, depth+1); err != nil {
			return err
		}
		n.kids = append(n.kids, kid)
	}
}

// child returns the next whole element within one, or nil after the last.
func (p parser) child(within *node) (*node, error) {
	n, err := p.next(within)
	if n != nil {
		err = p.fill(n, 0)
	}
	return n, err
}

func parse(r io.Reader) (*node, error) { return newParser(r).child(nil) }

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

// at follows a path of names, by the first child that has each.
func (n *node) at(path ...string) *node {
	if len(path) == 0 {
		return n
	}
	for _, kid := range n.children() {
		if kid.name == path[0] {
			return kid.at(path[1:]...)
		}
	}
	return nil
}

// all yields the descendants with a name, but none that is inside another.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.search(name, yield) }
}

func (n *node) search(name string, yield func(*node) bool) bool {
	for _, kid := range n.children() {
		if kid.name == name && !yield(kid) || kid.name != name && !kid.search(name, yield) {
			return false
		}
	}
	return true
}

func (n *node) find(name string) *node {
	for found := range n.all(name) {
		return found
	}
	return nil
}

func (n *node) content() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) attr(name string) string { return n.attrWhere(name, false) }

// relation returns r:id, which some elements have beside an id of their own.
func (n *node) relation() string { return n.attrWhere("id", true) }

func (n *node) attrWhere(name string, prefixed bool) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name && (!prefixed || a.Name.Space != "") {
				return a.Value
			}
		}
	}
	return ""
}

// number returns an attribute, or 0 if it is no number.
func (n *node) number(name string) int {
	number, _ := strconv.Atoi(n.attr(name))
	return number
}

func (n *node) flag(name string) bool { return n.attr(name) == "1" || n.attr(name) == "true" }

// val returns the setting at a path, as Word writes them.
func (n *node) val(path ...string) string { return n.at(path...).attr("val") }

// on reports whether a switch of Word's is there and not turned off.
func (n *node) on(name string) bool {
	val := n.val(name)
	return n.at(name) != nil && val != "0" && val != "false" && val != "off"
}
