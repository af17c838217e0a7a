// Package fault marks an error with whose problem it is, so that every way in
// can choose its status or exit code without knowing who failed.
package fault

import "errors"

// A Kind is a sort of failure. The zero value is Keel's own.
type Kind int

// The kinds.
const (
	Internal Kind = iota
	// Invalid means that the request is wrong as it stands.
	Invalid
	// TooLarge means that the request is past a stated limit.
	TooLarge
	// NotFound means that a thing was looked for and is not there. A failure
	// to look is never NotFound.
	NotFound
	// Forbidden means that the thing may not be touched.
	Forbidden
	// Conflict means that the request does not fit the present state.
	Conflict
	// Unavailable means that the same request may work later.
	Unavailable
	// Full means that there is no room on the disk.
	Full
	// Gone is for something that did exist, and cannot be had again.
	Gone
)

type marked struct {
	error
	kind Kind
}

func (m marked) Unwrap() error { return m.error }

// Mark returns err as a failure of this kind, or nil if err is nil.
func (k Kind) Mark(err error) error {
	if err == nil {
		return nil
	}
	return marked{err, k}
}

// Passing reports whether err is Keel's own trouble, after which the same request is worth making again.
func Passing(err error) bool {
	kind := KindOf(err)
	return err != nil && (kind == Internal || kind == Unavailable || kind == Full)
}

// KindOf returns the kind with which err was last marked.
func KindOf(err error) Kind {
	m, _ := errors.AsType[marked](err)
	return m.kind
}
