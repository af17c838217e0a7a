package config

import (
	"reflect"
	"sync"
	"sync/atomic"

	"keel/internal/fault"
	"keel/internal/lang"
)

// contents are what a file holds.
type contents interface{ validate() error }

// A file is one TOML file and the value that it holds.
type file[T contents] struct {
	path string
	// private keeps the file from other users, and its text out of errors.
	private bool
	current atomic.Pointer[T]
	saving  sync.Mutex
	// leaving, if set, is called before current is replaced.
	leaving func()
}

func (f *file[T]) set(value *T) {
	if f.leaving != nil {
		f.leaving()
	}
	f.current.Store(value)
}

// load keeps the value that it had, if the file is bad or means the same.
func (f *file[T]) load() error {
	f.saving.Lock()
	defer f.saving.Unlock()
	_, value, err := f.read()
	if err == nil && !reflect.DeepEqual(f.current.Load(), &value) {
		f.set(&value)
	}
	return err
}

func (f *file[T]) read() (text plainText, value T, err error) {
	if f.private {
		Tighten(f.path)
	}
	if text, err = readText(f.path); err != nil {
		return text, value, &Error{Path: f.path, Err: err}
	}
	if value, err = decode[T](text.body); err == nil {
		return text, value, nil
	}
	line := lineOf(err, text.body)
	if f.private {
		err = lang.Errorf("each line must be name = \"value\", with a name of its own")
	}
	return text, value, &Error{f.path, line, err}
}

func (f *file[T]) update(change func(*T)) error {
	f.saving.Lock()
	defer f.saving.Unlock()
	text, value, err := f.read()
	if err != nil {
		return err
	}
	before := treeOf(value)
	change(&value)
	if err := value.validate(); err != nil {
		return fault.Invalid.Mark(err)
	}
	edited, saved, ok := rewrite(text.body, before, value)
	if !ok {
		return &Error{Path: f.path, Err: lang.Errorf("this change cannot be saved exactly; make it by hand")}
	}
	if edited != text.body {
		text.body = edited
		if err := text.write(f.path, f.private); err != nil {
			return lang.Errorf("cannot save %s: %w", f.path, err)
		}
	}
	f.set(&saved)
	return nil
}

// rewrite edits text to mean want. Reading the result back proves the edit, and
// yields a value that shares nothing with the caller's.
func rewrite[T contents](text string, before tree, want T) (edited string, saved T, ok bool) {
	after := treeOf(want)
	edited = edit(text, before, after)
	saved, err := decode[T](edited)
	return edited, saved, err == nil && reflect.DeepEqual(treeOf(saved), after)
}
