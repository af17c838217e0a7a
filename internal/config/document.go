package config

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A document is valid TOML, with the place of each header and pair in it.
type document struct {
	text string
	// root is the table before the first header.
	root    *entry
	entries []*entry
}

// An entry is a [header] or a key = value pair.
type entry struct {
	key key
	// The offsets of its first byte, of a pair's value, and past its last byte.
	start, value, end int
	header, inline    bool
	// table holds a pair, and pairs are those that a table holds directly.
	table *entry
	pairs []*entry
}

func parse(text string) *document {
	d := &document{text: text, root: &entry{header: true}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := d.root; parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.addPair(table, node)
			continue
		}
		k, end := keyOf(nil, node)
		table = &entry{key: k, header: true, start: d.lineStart(end), end: d.skip(d.skip(end, " \t"), "]")}
		d.entries = append(d.entries, table)
	}
	return d
}

func (d *document) addPair(table *entry, node *unstable.Node) {
	k, end := keyOf(table.key, node)
	pair := &entry{
		key: k, table: table, inline: node.Value().Kind == unstable.InlineTable,
		start: int(node.Raw.Offset), value: d.skip(end, " \t="), end: int(node.Raw.Offset + node.Raw.Length),
	}
	d.entries, table.pairs = append(d.entries, pair), append(table.pairs, pair)
	for members := node.Value().Children(); pair.inline && members.Next(); {
		d.addPair(pair, members.Node())
	}
}

// keyOf returns a node's whole key, and the offset at which its own part ends.
func keyOf(table key, node *unstable.Node) (k key, end int) {
	k = table
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		k, end = k.child(string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return k, end
}

// skip returns the first offset from at that holds none of chars.
func (d *document) skip(at int, chars string) int {
	return len(d.text) - len(strings.TrimLeft(d.text[at:], chars))
}

func (d *document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the offset past the line break that follows at.
func (d *document) lineEnd(at int) int {
	if n := strings.IndexByte(d.text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(d.text)
}
