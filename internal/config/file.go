package config

import (
	"reflect"
	"sync"
	"sync/atomic"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/stamp"
)

// contents are what a file holds.
type contents interface{ validate() error }

// A file is one TOML file and the value that it holds.
type file[T contents] struct {
	path string
	// private keeps the file from other users, and its text out of errors.
	private bool
	current atomic.Pointer[T]
	// last is how the file was when it was last read or saved.
	last   atomic.Pointer[reading]
	saving sync.Mutex
	// leaving and arrived, if set, are called before and after current is replaced.
	leaving, arrived func()
	// guard, if set, is called around each save.
	guard func(path string) (done func())
}

// A reading is a file's stamp, and why the file could not be used, if it could not.
type reading struct {
	stamp.Stamp
	problem error
}

func (f *file[T]) set(value *T) {
	if f.leaving != nil {
		f.leaving()
	}
	if f.current.Store(value); f.arrived != nil {
		f.arrived()
	}
}

// load keeps the value that it had, if the file is bad or means the same.
func (f *file[T]) load(seen stamp.Stamp) error {
	_, value, err := f.read()
	if err == nil && !reflect.DeepEqual(f.current.Load(), &value) {
		f.set(&value)
	}
	f.last.Store(&reading{seen, err})
	return err
}

// reload loads the file if it may have changed, and returns a problem that is new.
func (f *file[T]) reload() error {
	if !f.last.Load().Stale() {
		return nil
	}
	f.saving.Lock()
	defer f.saving.Unlock()
	last := f.last.Load()
	if !last.Stale() { // Another caller has read it meanwhile.
		return nil
	}
	if err := f.load(last.Settled()); err != nil && (last.problem == nil || last.problem.Error() != err.Error()) {
		return err
	}
	return nil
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
	line := LineOf(err, text.body)
	if f.private {
		err = lang.Errorf("each line must be name = \"value\", with a name of its own")
	}
	return text, value, &Error{f.path, line, err}
}

func (f *file[T]) reread() {
	f.saving.Lock()
	defer f.saving.Unlock()
	_ = f.load(stamp.Of(f.path)) // It is kept as the file's problem.
}

func (f *file[T]) update(change func(*T) error) error {
	if f.guard != nil {
		defer f.guard(f.path)()
	}
	f.saving.Lock()
	defer f.saving.Unlock()
	f.last.Load().Settled() // Half of an editor's save must not be taken for the file.
	text, value, err := f.read()
	if err != nil {
		return err
	}
	before := treeOf(value)
	if err := change(&value); err != nil {
		return err
	}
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
	f.last.Store(&reading{Stamp: stamp.Of(f.path)})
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
