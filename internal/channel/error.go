package channel

import (
	"errors"
	"net"
	"time"
)

// A Cause says what a failure means for the message, or the account.
type Cause int

// The causes.
const (
	// Unknown failures may have come after the platform took the message.
	Unknown Cause = iota
	// Passing failures took nothing, and may be gone later.
	Passing
	// Refused messages will never be taken.
	Refused
	// Held messages cannot be sent until somebody writes in their chat.
	Held
	// Expired credentials need the owner.
	Expired
)

// An Error is a failure whose cause an adapter knows.
type Error struct {
	Cause Cause
	// After is how long the platform asks to be left alone.
	After time.Duration
	// MovedTo is the id that a chat now has, with the cause Passing.
	MovedTo string
	Err     error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Mark gives an error a cause. It leaves nil as it is.
func (c Cause) Mark(err error) error {
	if err == nil {
		return nil
	}
	return &Error{Cause: c, Err: err}
}

// explain returns all that is known of a failure.
func explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &Error{Cause: Passing, Err: err}
	}
	return &Error{Err: err}
}

// CauseOf returns the cause of a failure.
func CauseOf(err error) Cause { return explain(err).Cause }
