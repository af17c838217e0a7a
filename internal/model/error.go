package model

import "time"

// A Class says what can be done about a failed request.
type Class string

// The classes of failure.
const (
	// ClassOverflow means that the history does not fit the model's window.
	ClassOverflow Class = "overflow"
	// ClassRateLimit means that the provider wants the request later.
	ClassRateLimit Class = "rate_limit"
	// ClassQuota means that the account's credit or allowance is spent.
	ClassQuota Class = "quota"
	// ClassAuth means that the key is missing or was refused.
	ClassAuth Class = "auth"
	// ClassTransient means that the same request may well succeed next time.
	ClassTransient Class = "transient"
	// ClassUnreachable means that no connection could be made.
	ClassUnreachable Class = "unreachable"
	// ClassReasoning means that the provider refused earlier reasoning.
	ClassReasoning Class = "reasoning"
	// ClassImages means that the provider refused an image.
	ClassImages Class = "images"
	// ClassRejected means that the provider will never accept what this request holds.
	ClassRejected Class = "rejected"
	// ClassInvalid means that the settings cannot work, as when the provider
	// does not know the model.
	ClassInvalid Class = "invalid"
)

// An Error is a failed request.
type Error struct {
	Class Class `json:"class"`
	// Message is one plain sentence with the cause and the remedy.
	Message string `json:"message"`
	// Cause, if it is set, is the message for somebody who is at the place that the remedy names.
	Cause string `json:"-"`
	// Again says that the next attempt will differ, as by its key, and is worth making at once.
	Again bool `json:"again,omitempty"`
	// RetryAfter is the wait that the provider asked for.
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

func (e *Error) Error() string { return e.Message }
