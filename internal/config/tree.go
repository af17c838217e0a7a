package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A tree is a TOML table with no Go type.
type tree = map[string]any

// treeOf returns the keys that a struct or map would save. It does not go
// through the library's encoder, which alters text that is not UTF-8.
func treeOf(value any) tree { return untyped(reflect.ValueOf(value)).(tree) }

func untyped(v reflect.Value) any {
	t := tree{}
	switch v.Kind() {
	case reflect.Struct:
		for field, member := range v.Fields() {
			// An empty list or table is as absent as a zero, unless it has a meaning of its own.
			meant := member.Kind() == reflect.Pointer || field.Tag.Get("empty") == "kept"
			if value := untyped(member); !member.IsZero() && (meant || !isEmpty(value)) {
				t[KeyOf(field)] = value
			}
		}
		return t
	case reflect.Map:
		for name, member := range v.Seq2() {
			t[name.String()] = untyped(member)
		}
		return t
	case reflect.Slice:
		items := []any{}
		for _, item := range v.Seq2() {
			items = append(items, untyped(item))
		}
		return items
	case reflect.Pointer:
		return untyped(v.Elem())
	case reflect.String:
		return v.String()
	case reflect.Int:
		return v.Int() // As the library decodes it.
	case reflect.Invalid:
		return nil
	default:
		return v.Interface()
	}
}

func isEmpty(value any) bool {
	return reflect.DeepEqual(value, tree{}) || reflect.DeepEqual(value, []any{})
}

// KeyOf returns the key that a field has in the file.
func KeyOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return name
}

// A key is the path to a value.
type key []string

func (k key) child(name string) key { return append(slices.Clip(k), name) }

// within reports whether k is table or lies inside it.
func (k key) within(table key) bool {
	return len(k) >= len(table) && slices.Equal(k[:len(table)], table)
}

// String returns the key as TOML spells it.
func (k key) String() string {
	parts := slices.Clone(k)
	for i, part := range parts {
		if part == "" || strings.ContainsFunc(part, needsQuotes) {
			parts[i] = spell(part)
		}
	}
	return strings.Join(parts, ".")
}

func needsQuotes(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", r)
}

// spell returns a value of a tree as TOML, with a line for each table in a list.
// The library would put strings in single quotes, which is not how people write these files.
func spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // A string always encodes, with escapes that TOML shares.
		return strings.ReplaceAll(strings.TrimSpace(quoted.String()), "\x7f", `\u007f`)
	case []any:
		for _, item := range value {
			parts = append(parts, spell(item))
		}
		if len(parts) > 0 && parts[0][0] == '{' {
			return "[\n  " + strings.Join(parts, ",\n  ") + ",\n]"
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case tree:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, spellPair(key{name}, value[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

func spellPair(k key, value any) string { return k.String() + " = " + spell(value) }
