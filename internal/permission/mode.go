// Package permission decides whether a call may run, must ask first, or is
// refused. It judges the targets that the call declares, by the session's mode
// and the user's rules. A deny rule outranks everything else.
package permission

import (
	"slices"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A Mode says how much a session may do unasked.
type Mode string

// The modes.
const (
	// ReadOnly changes nothing: its commands can write only temporary files.
	ReadOnly Mode = "read-only"
	// Ask asks before every change and every command.
	Ask Mode = "ask"
	// Auto asks only to leave the sandbox. It is the default.
	Auto Mode = "auto"
	// Full never asks, and runs commands outside the sandbox.
	Full Mode = "full"
)

// modes go from the one that allows least to the one that allows most.
var modes = []Mode{ReadOnly, Ask, Auto, Full}

// AtMost returns whichever of two modes allows less.
func (m Mode) AtMost(limit Mode) Mode {
	if slices.Index(modes, limit) < slices.Index(modes, m) {
		return limit
	}
	return m
}

// Check reports why a word is not a mode.
func (m Mode) Check() error {
	if !slices.Contains(modes, m) {
		return fault.Invalid.Mark(lang.Errorf("the modes are read-only, ask, auto and full, and not %.40q", m))
	}
	return nil
}
