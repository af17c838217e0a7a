// Package wire holds what the wire protocols share. Going out, it repairs any
// history into turns that every provider accepts, so that a protocol only has
// to spell them. Coming in, it assembles a stream's pieces into a reply that
// never holds a cut-off call.
package wire

import (
	"cmp"
	"encoding/json"

	"keel/internal/model"
)

// A Protocol spells requests and reads streams in one provider's JSON.
type Protocol interface {
	// Envelope returns everything in a request but its turns.
	Envelope(*Target, Options, []model.ToolSpec) Envelope
	// Turn returns the elements that a turn adds to the request's list.
	Turn(*Target, Turn) []any
	// Decoder returns a decoder for one stream.
	Decoder(*Target, *Builder) Decoder
}

// A Decoder applies the data of one event to its [Builder]. It returns
// [io.EOF] for a stream's last event, and a [Fault] for a provider's error.
type Decoder func(data []byte) error

// A Fault is an error that a provider reported inside a stream, as JSON or as
// plain words.
type Fault string

func (f Fault) Error() string { return string(f) }

// A Target is the model that a request is meant for.
type Target struct {
	// Origin is the "provider/model" that marks this model's own messages.
	Origin string
	// API names the protocol.
	API   string
	Model string
	// MaxOutput is the most tokens in a reply. Zero leaves it to the provider.
	MaxOutput int
	Vision    bool
	Rules     Rules
}

// Effort returns a thinking level as this model can take it: one that cannot
// stop thinking is asked for the least that it will do.
func (t *Target) Effort(level model.Thinking) model.Thinking {
	switch t.Rules.Thinking {
	case ThinkingNone:
		return ""
	case ThinkingAlwaysOff:
		level = model.ThinkingOff
	}
	least := model.Thinking(t.Rules.LeastEffort)
	if level == model.ThinkingOff || level == model.ThinkingLow && least == model.ThinkingMedium {
		level = cmp.Or(least, level)
	}
	if level == model.ThinkingMedium {
		return cmp.Or(model.Thinking(t.Rules.MediumEffort), level)
	}
	return level
}

// Budget returns the tokens that a level may spend on thinking, for protocols
// that take a number.
func Budget(level model.Thinking) int {
	switch level {
	case model.ThinkingOff:
		return 0
	case model.ThinkingHigh:
		return 16384
	case model.ThinkingMedium:
		return 8192
	default:
		return 2048
	}
}

// Options are the parts of a request that are neither tools nor turns.
type Options struct {
	// CacheKey is empty unless the target takes one.
	CacheKey string
	// System is empty rather than blank.
	System string
	// Effort is empty when nothing is to be said about thinking.
	Effort  model.Thinking
	NoTools bool
	// Unreasoned means that the history ends inside a tool loop whose first
	// step has no reasoning to send back.
	Unreasoned bool
}

// An Envelope is a request without its turns.
type Envelope struct {
	// Fields holds at least one top-level field.
	Fields Object
	// List names the top-level field that holds the turns.
	List string
	// Lead holds the elements that come before the first turn.
	Lead []any
}

// An Object is a JSON object. Its keys are sorted, so its bytes are stable.
type Object map[string]any

// With adds a field unless its value is the empty string.
func (o Object) With(key, value string) Object {
	if value != "" {
		o[key] = value
	}
	return o
}

// Present reports whether a field was there and held something but null.
func Present(field json.RawMessage) bool {
	return len(field) > 0 && string(field) != "null"
}

// Mark puts a cache marker on the last of some blocks, and returns them.
func Mark(blocks []Object) []Object {
	blocks[len(blocks)-1]["cache_control"] = Object{"type": "ephemeral"}
	return blocks
}
