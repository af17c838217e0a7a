package config

import (
	"reflect"

	"keel/internal/fault"
	"keel/internal/lang"
)

// SplitKey returns the parts of a key that is spelt as in TOML.
func SplitKey(spelt string) ([]string, error) {
	const value = " = 0"
	entries := parse(spelt + value).entries
	if len(entries) != 1 || entries[0].header || entries[0].end != len(spelt+value) {
		return nil, fault.Invalid.Mark(lang.Errorf("A key is names with dots between them, such as budget.steps."))
	}
	return entries[0].key, nil
}

// TakesText reports whether a key's value is a string.
func TakesText(path []string) bool {
	t := reflect.TypeFor[Config]()
	for _, name := range path {
		if t.Kind() == reflect.Map {
			t = t.Elem()
		} else if t = fieldsOf(t)[name]; t == nil {
			return false
		}
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
	}
	return t.Kind() == reflect.String
}

// Spell returns a table that was decoded from JSON as TOML.
func Spell(table map[string]any) string { return edit("", nil, wholeNumbers(table).(tree)) }
