package runner

import (
	"encoding/json"

	"keel/internal/journal"
)

// A request begins a turn. The first has the setup, and each other one starts or settles something for a call.
type request struct {
	Setup    *Setup      `json:",omitempty"`
	Call     int         `json:",omitempty"`
	ReadOnly bool        `json:",omitempty"`
	Start    *start      `json:",omitempty"`
	Settle   *settlement `json:",omitempty"`
}

// A received is a request as the child reads it, which hands its parts to JavaScript as they are.
type received struct {
	request
	Start, Settle json.RawMessage
}

type start struct {
	ID        int    `json:"id"`
	Handler   string `json:"handler"`
	Arguments []any  `json:"args,omitempty"`
	Chinese   bool   `json:"chinese,omitempty"`
}

// A settlement answers an [Ask].
type settlement struct {
	ID    int    `json:"id"`
	Value any    `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

// A progress ends a turn.
type progress struct {
	News
	Card  *journal.AppCard `json:"card,omitempty"`
	Asks  []Ask            `json:"asks,omitempty"`
	Ended []ending         `json:"ended,omitempty"`
	// Failure is why the process is of no more use.
	Failure string `json:"failure,omitempty"`
}

type ending struct {
	ID     int             `json:"id"`
	Value  json.RawMessage `json:"value,omitempty"`
	Thrown *Thrown         `json:"thrown,omitempty"`
	// Exhausted says that it threw for want of memory.
	Exhausted bool `json:"exhausted,omitempty"`
}
