package permission

import (
	"errors"
	"slices"
)

// OnDesktop reports whether a target is about the user's windows.
func (t Target) OnDesktop() bool { return slices.Contains([]Kind{View, Operate, Input}, t.Kind()) }

// window judges what is done on the desktop. Only an earlier approval that still holds spares the question, and for real input nothing does.
func (j *judgement) window(t Target) error {
	changes := t.Kind() != View
	if changes && j.Mode == ReadOnly {
		return errors.New("this session is read-only, so it may look at windows but do nothing in them")
	}
	if !slices.Contains(j.Held, t) || t.Kind() == Input || changes && j.Mode == Ask {
		j.need(t)
	}
	return nil
}
