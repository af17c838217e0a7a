package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// edit makes a text that means before mean after, and leaves alone every byte
// that it can. The caller must read the result back before trusting it.
func edit(text string, before, after tree) string {
	d := parse(text)
	d.change(nil, before, after)
	return d.text
}

func (d *document) change(table key, before, after tree) {
	for name := range before {
		if after[name] == nil {
			d.remove(table.child(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if reflect.DeepEqual(before[name], after[name]) {
			continue
		}
		k := table.child(name)
		inner, isTable := after[name].(tree)
		if !isTable {
			d.set(k, after[name])
			continue
		}
		old, _ := before[name].(tree)
		d.change(k, old, inner)
		if d.find(k) == nil {
			d.set(k, inner) // It is empty, but it is there.
		}
	}
}

// find returns the first entry that is k or lies inside it.
func (d *document) find(k key) *entry {
	if i := slices.IndexFunc(d.entries, func(e *entry) bool { return e.key.within(k) }); i >= 0 {
		return d.entries[i]
	}
	return nil
}

// splice keeps to the file's own line ending. It parses again, so that no offset is ever stale.
func (d *document) splice(start, end int, with string) {
	if strings.Contains(d.text, "\r\n") {
		with = strings.ReplaceAll(with, "\n", "\r\n")
	}
	*d = *parse(d.text[:start] + with + d.text[end:])
}

func (d *document) set(k key, value any) {
	if e := d.find(k); e != nil && !e.header {
		d.splice(e.value, e.end, spell(value))
		return
	}
	d.remove(k) // A list may have been written as [[tables]].
	table, parent := d.nearestTable(k), k[:len(k)-1]
	pair := spellPair(k[len(table.key):], value)
	_, isTable := value.(tree)
	// A table that dotted keys began can have no header.
	dotted := slices.ContainsFunc(table.pairs, func(e *entry) bool { return e.key.within(parent) })
	switch {
	case table.inline && len(table.pairs) == 0:
		d.splice(table.value+1, table.value+1, pair)
	case table.inline:
		d.splice(table.last().end, table.last().end, ", "+pair)
	case isTable:
		d.addSection("[" + k.String() + "]")
	case len(table.key) < len(parent) && !dotted:
		d.addSection("["+parent.String()+"]", spellPair(k[len(parent):], value))
	case table.last() == d.root:
		d.addFirstPair(pair)
	default:
		indent := d.text[d.lineStart(table.last().start):table.last().start]
		d.addLines(d.lineEnd(table.last().end), indent+pair)
	}
}

// nearestTable returns the innermost header or inline table that k lies in.
func (d *document) nearestTable(k key) *entry {
	table := d.root
	for _, e := range d.entries {
		if (e.header || e.inline) && k.within(e.key) && len(e.key) > len(table.key) {
			table = e
		}
	}
	return table
}

// last returns a table's last pair, or the table if it has none.
func (e *entry) last() *entry {
	if len(e.pairs) == 0 {
		return e
	}
	return e.pairs[len(e.pairs)-1]
}

// addFirstPair starts the root table, above the first header and its comment.
func (d *document) addFirstPair(pair string) {
	if len(d.entries) == 0 {
		d.addLines(len(d.text), pair)
		return
	}
	at := d.entries[0].start
	for at > 0 && strings.HasPrefix(strings.TrimSpace(d.text[d.lineStart(at-1):at]), "#") {
		at = d.lineStart(at - 1)
	}
	d.addLines(at, pair, "")
}

func (d *document) addSection(lines ...string) {
	if end := len(d.text); end > 0 && strings.TrimSpace(d.text[d.lineStart(end-1):]) != "" {
		lines = append([]string{""}, lines...)
	}
	d.addLines(len(d.text), lines...)
}

func (d *document) addLines(at int, lines ...string) {
	if at != d.lineStart(at) { // The file ends in mid-line.
		lines = append([]string{""}, lines...)
	}
	d.splice(at, at, strings.Join(lines, "\n")+"\n")
}

// remove deletes k and all inside it, but no comment beside or between them.
// It goes from the end, so that no pair is ever left without its header.
func (d *document) remove(k key) {
	for i := len(d.entries) - 1; i >= 0; i = min(i, len(d.entries)) - 1 {
		if e := d.entries[i]; e.key.within(k) {
			start, end := d.extent(e)
			d.splice(start, end, "")
		}
	}
}

// extent returns an entry's bytes, with the comma or the line that goes with it.
func (d *document) extent(e *entry) (start, end int) {
	start, end = e.start, d.skip(e.end, " \t")
	if !e.header && e.table.inline {
		if strings.HasPrefix(d.text[end:], ",") {
			end = d.skip(end+1, " \t")
		} else if kept := strings.TrimRight(d.text[:start], " \t"); strings.HasSuffix(kept, ",") {
			return len(kept) - 1, e.end
		}
	}
	if first, last := d.lineStart(start), d.lineEnd(end); strings.TrimSpace(d.text[first:start]+d.text[end:last]) == "" {
		return first, last
	}
	return start, end
}
