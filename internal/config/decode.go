package config

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"keel/internal/lang"
)

func decode[T contents](text string) (value T, err error) {
	if text == "" {
		return value, nil
	}
	if err := Decode(text, &value); err != nil {
		return value, err
	}
	return value, value.validate()
}

// Decode reads the text of a TOML file that people write. It checks the shape
// itself, because the library's errors speak of Go types and cannot suggest a key.
func Decode[T any](text string, value *T) error {
	var t tree
	if err := toml.Unmarshal([]byte(text), &t); err != nil {
		return misspelt(text, err)
	}
	listed := listLoneEngines(t)
	if err := checkShape(nil, t, reflect.TypeFor[T]()); err != nil {
		return err
	}
	if listed {
		text = edit("", nil, t)
	}
	return toml.Unmarshal([]byte(text), value)
}

// checkShape reports the first part of a value that does not fit its Go type.
// It never quotes a value, which may be a secret.
func checkShape(k key, value any, want reflect.Type) error {
	switch got := reflect.ValueOf(value).Kind(); want.Kind() {
	case reflect.Pointer:
		return checkShape(k, value, want.Elem())
	case reflect.Struct, reflect.Map:
		if t, ok := value.(tree); ok {
			return checkTable(k, t, want)
		}
		return k.blame(lang.Errorf("%s must be a table, which starts with [%[1]s]", k))
	case reflect.Slice:
		items, ok := value.([]any)
		if !ok && want.Elem().Kind() == reflect.Struct {
			return k.blame(lang.Errorf("%s must be a list of tables, each of which starts with [[%[1]s]]", k))
		} else if !ok {
			return k.blame(lang.Errorf("%s must be a list in square brackets", k))
		}
		for _, item := range items {
			if err := checkShape(k, item, want.Elem()); err != nil {
				return err
			}
		}
	case reflect.String:
		if got != reflect.String {
			return k.blame(lang.Errorf("%s takes text in quotes", k))
		}
	case reflect.Int:
		if got != reflect.Int64 {
			return k.blame(lang.Errorf("%s takes a whole number, without quotes", k))
		}
	case reflect.Float64:
		if got != reflect.Int64 && got != reflect.Float64 {
			return k.blame(lang.Errorf("%s takes a number, without quotes or a unit", k))
		}
	case reflect.Bool:
		if got != reflect.Bool {
			return k.blame(lang.Errorf("%s takes true or false, without quotes", k))
		}
	default:
	}
	return nil
}

func checkTable(k key, t tree, want reflect.Type) error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		member, known := fieldsOf(want)[name]
		if want.Kind() == reflect.Map {
			member = want.Elem()
		} else if !known {
			return k.child(name).blame(unknownKey(k, name, want))
		}
		if err := checkShape(k.child(name), t[name], member); err != nil {
			return err
		}
	}
	return nil
}

func unknownKey(table key, name string, in reflect.Type) error {
	// A line added at the end of the file falls into its last table.
	if _, top := fieldsOf(reflect.TypeFor[Config]())[name]; top {
		return lang.Errorf("%q does not belong in [%s]; move it above the first table", name, table)
	}
	names := slices.Sorted(maps.Keys(fieldsOf(in)))
	if meant, ok := likely(name, names); ok {
		return lang.Errorf("unknown key %q; did you mean %q?", name, meant)
	}
	return lang.Errorf("unknown key %q; the keys here are %s", name, strings.Join(names, ", "))
}

// fieldsOf returns the type of each key of a struct, and nil for any other type.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		fields[KeyOf(field)] = field.Type
	}
	return fields
}

// LineOf returns the line that an error of [Decode] is about, or 0.
func LineOf(err error, text string) int {
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return line
	}
	blamed, ok := errors.AsType[keyError](err)
	if !ok {
		return 0
	}
	var found *entry
	for _, e := range parse(text).entries {
		// When a table is blamed, the message may name a key inside it.
		if e.key.within(blamed.key) && (found == nil || len(e.key) > len(found.key) && strings.Contains(err.Error(), strings.Join(e.key, "."))) {
			found = e
		}
	}
	if found == nil {
		return 0
	}
	return 1 + strings.Count(text[:found.start], "\n")
}
