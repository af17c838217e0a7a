package fakemodel

import (
	"slices"
	"time"
)

// A Script decides the reply to a request. Requests may reach it concurrently.
type Script func(*Request) Reply

// A Reply is what the model says and how it arrives. The zero value is an empty
// reply that ends normally.
//
// A stream carries a delta for each word and a few for each call. CutAfter and
// HoldAfter count those, so that they mean the same in every protocol, and stop
// at the last one.
type Reply struct {
	Reasoning string
	// Redacted adds reasoning that is signed but unreadable, on Anthropic and
	// Responses.
	Redacted bool
	Text     string
	Calls    []ToolCall
	Finish   Finish

	// Fail answers with a failure in the service's own words.
	Fail Failure
	// InBand puts the failure inside a 200, after the reply's content.
	InBand bool
	// RetryAfter is the wait that the failure asks for.
	RetryAfter time.Duration

	// CutAfter closes the stream cleanly after that many deltas. A reply that
	// is not streamed loses its second half.
	CutAfter int
	// Pace is the pause before each delta.
	Pace time.Duration
	// Hold stalls the reply until it can be received from, or the client goes
	// away: before the headers, or else after HoldAfter deltas.
	Hold      <-chan struct{}
	HoldAfter int
}

// A Finish is a reason to end early.
type Finish string

// The reasons to end early.
const (
	Length   Finish = "length"
	Filtered Finish = "filtered"
	// LengthInCall reaches the limit halfway through the last call's arguments.
	LengthInCall Finish = "length_in_call"
)

// Say returns a reply of text.
func Say(text string) Reply { return Reply{Text: text} }

// Call returns a reply of one call. A string is sent as the arguments as it
// stands, valid or not, nil is no arguments, and the rest is encoded as JSON.
func Call(name string, args any) Reply { return Reply{}.Call(name, args) }

// Call returns the reply with one more call, made as [Call] makes it.
func (r Reply) Call(name string, args any) Reply {
	call := ToolCall{Name: name}
	switch args := args.(type) {
	case nil:
	case string:
		call.Args = args
	default:
		call.Args = string(encode(args))
	}
	r.Calls = append(slices.Clip(r.Calls), call)
	return r
}

// Steps answers each user message with the replies in order, and then repeats
// the last. It takes its place from [Request.Step], so a request that is sent
// again gets the same reply.
func Steps(replies ...Reply) Script {
	return func(r *Request) Reply { return replies[min(r.Step(), len(replies)-1)] }
}

// Echo says what the user said.
func Echo(r *Request) Reply { return Say(r.LastUser()) }
