package model

import (
	"bytes"
	"context"
	"encoding/json"
)

// An Encoder writes requests as one provider's model takes them.
type Encoder interface {
	// Name returns "provider/model".
	Name() string
	// Recipe returns all that decides how it writes, from which the same encoder
	// can be made again whatever has become of the settings. It holds no secret.
	Recipe() []byte
	// Encode returns the body of a request. Equal requests give equal bytes,
	// with or without a memo.
	Encode(Request, *Memo) ([]byte, error)
}

// A Model is one provider's model, ready to be called.
type Model interface {
	Encoder
	Traits() Traits
	// Stream sends an encoded body once, on behalf of a session, and reports
	// the reply's deltas, unless emit is nil. Its error is an [*Error] unless the
	// context ended.
	Stream(ctx context.Context, session string, body []byte, emit func(Delta)) (Reply, error)
}

// A Memo keeps the encoded messages of one growing history, so that a request
// costs no more than its new messages. Its zero value is ready to use, by one
// goroutine at a time.
type Memo struct {
	// State belongs to the [Model] that last encoded with this memo.
	State any
}

// A Request is everything that a model is sent.
type Request struct {
	// Session keys the provider's prompt cache.
	Session  string
	System   string
	Tools    []ToolSpec
	Messages []*Message
	Thinking Thinking
	// NoTools forbids calls in this one reply.
	NoTools bool
	// NoReasoning leaves out earlier reasoning, which the provider refused.
	NoReasoning bool
}

// A ToolSpec tells the model about a tool.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// Equal reports whether two definitions are the same.
func (t ToolSpec) Equal(other ToolSpec) bool {
	return t.Name == other.Name && t.Description == other.Description && bytes.Equal(t.Schema, other.Schema)
}

// Thinking is how hard a model should reason. The empty level leaves that to
// the provider.
type Thinking string

// The thinking levels.
const (
	ThinkingOff    Thinking = "off"
	ThinkingLow    Thinking = "low"
	ThinkingMedium Thinking = "medium"
	ThinkingHigh   Thinking = "high"
)

// ThinkingLevels lists the levels from least to most.
var ThinkingLevels = []Thinking{ThinkingOff, ThinkingLow, ThinkingMedium, ThinkingHigh}

// A Delta is a piece of a reply that is still arriving: some [KindText] or
// [KindReasoning], or the start of a [KindCall], whose Text is the tool's name.
type Delta struct {
	Kind Kind
	Text string
}

// A Reply is a model's whole response to one request.
type Reply struct {
	Message Message `json:"message"`
	Stop    Stop    `json:"stop,omitempty"`
	Usage   Usage   `json:"usage,omitzero"`
}

// A Stop says why a reply ended early. It is empty when the model finished.
type Stop string

// The reasons for ending early.
const (
	// StopLength means that the text reached the output limit.
	StopLength Stop = "length"
	// StopCutCall means that a call reached the output limit. That call is
	// not in the message.
	StopCutCall Stop = "cut_call"
	// StopRefused means that the provider's content filter ended the reply.
	StopRefused Stop = "refused"
)

// Usage counts tokens in the same way for every provider.
type Usage struct {
	Input      int `json:"input,omitempty" doc:"All input tokens, cached ones included."`
	CacheRead  int `json:"cache_read,omitempty" doc:"The part of the input that was read from the cache."`
	CacheWrite int `json:"cache_write,omitempty" doc:"The part of the input that was written to the cache."`
	Output     int `json:"output,omitempty" doc:"All output tokens, reasoning included."`
	Reasoning  int `json:"reasoning,omitempty" doc:"The part of the output that was reasoning."`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:      u.Input + v.Input,
		CacheRead:  u.CacheRead + v.CacheRead,
		CacheWrite: u.CacheWrite + v.CacheWrite,
		Output:     u.Output + v.Output,
		Reasoning:  u.Reasoning + v.Reasoning,
	}
}
