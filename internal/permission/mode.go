// Package permission decides whether a call may run, must ask first, or is
// refused. It judges the targets that the call declares, by the session's mode
// and the user's rules. A deny rule outranks everything else.
package permission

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

// Modes lists the modes, from the strictest.
var Modes = []Mode{ReadOnly, Ask, Auto, Full}
