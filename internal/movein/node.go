package movein

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"keel/internal/lang"
)

// A node is a value of JSON, YAML or a database's row. What is missing or of another shape reads as
// empty, so that one odd setting costs only itself, and a program's versions need no type each.
type node struct{ value any }

type object = map[string]any

func parseJSON(text string) (n node, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber() // Ids of people are too long for a float.
	if err = decoder.Decode(&n.value); err == nil {
		return n, nil
	}
	offset := int64(len(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	return node{}, damaged(text, offset)
}

// damaged quotes nothing of the text, which may hold keys.
func damaged(text string, offset int64) error {
	return lang.Errorf("It is damaged at line %d.", 1+strings.Count(text[:min(offset, int64(len(text)))], "\n"))
}

func (n node) at(keys ...string) node {
	for _, key := range keys {
		fields, _ := n.value.(object)
		n.value = fields[key]
	}
	return n
}

func (n node) exists() bool { return n.value != nil }

func (n node) text(keys ...string) string {
	switch value := n.at(keys...).value; value.(type) {
	case nil, object, []any:
		return ""
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
}

func (n node) number(keys ...string) int64 {
	number, _ := strconv.ParseInt(n.text(keys...), 10, 64)
	return number
}

func (n node) on(keys ...string) bool { return n.text(keys...) == "true" }

func (n node) off(keys ...string) bool { return n.text(keys...) == "false" }

// embedded returns the JSON that a column holds.
func (n node) embedded(column string) node {
	inner, _ := parseJSON(n.text(column))
	return inner
}

// list returns the items of a list, of which a lone value is the only one.
func (n node) list(keys ...string) (items []node) {
	n = n.at(keys...)
	values, ok := n.value.([]any)
	if !ok && n.exists() {
		return []node{n}
	}
	for _, value := range values {
		items = append(items, node{value})
	}
	return items
}

func (n node) texts(keys ...string) (texts []string) {
	for _, item := range n.list(keys...) {
		texts = append(texts, item.text())
	}
	return texts
}

// fields yields an object's, by name.
func (n node) fields(keys ...string) iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		fields, _ := n.at(keys...).value.(object)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !yield(name, node{fields[name]}) {
				return
			}
		}
	}
}

// with returns a node with another laid over it, object by object.
func (n node) with(over node) node {
	below, isObject := n.value.(object)
	if _, alike := over.value.(object); over.exists() && (!isObject || !alike) {
		return over
	} else if !alike {
		return n
	}
	merged := maps.Clone(below)
	for name, field := range over.fields() {
		merged[name] = node{below[name]}.with(field).value
	}
	return node{merged}
}

func textsByName(n node) map[string]string {
	texts := map[string]string{}
	for name, value := range n.fields() {
		texts[name] = value.text()
	}
	return texts
}
