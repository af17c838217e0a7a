// Package model describes a conversation with a language model in terms that
// belong to no provider. Any history made of these types can be sent to any
// provider: what one needs back intact travels with the part that it belongs
// to, and is dropped for the others.
//
// The journal stores these types as JSON, so their tags are a storage format.
package model

import (
	"encoding/json"
	"strings"
)

// A Role says who wrote a message.
type Role string

// The roles. An assistant message that holds calls is followed by exactly one
// [RoleTool] message, whose results are in the order of those calls.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// A Message is one entry of a history. It never changes once it is in one.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
	// Origin is the "provider/model" that wrote an assistant message.
	Origin string `json:"origin,omitempty"`
}

// A Kind says what a part holds.
type Kind string

// The kinds of part.
const (
	KindText      Kind = "text"
	KindReasoning Kind = "reasoning"
	KindImage     Kind = "image"
	KindCall      Kind = "call"
	KindResult    Kind = "result"
)

// A Part is one piece of a message.
type Part struct {
	Kind   Kind    `json:"kind"`
	Text   string  `json:"text,omitempty"`
	Image  *Image  `json:"image,omitempty"`
	Call   *Call   `json:"call,omitempty"`
	Result *Result `json:"result,omitempty"`
	// Opaque is what the message's origin must get back verbatim with this
	// part, such as a signature or encrypted reasoning.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	// Quotes follow its text or its result. No encoder sees one: each has become text by then.
	Quotes []Quote `json:"quotes,omitempty"`
}

// A Quote stands for a text that is kept elsewhere, such as a memory, and is looked up for each request.
type Quote struct {
	// Ref is a kind of source, a colon, and what that source needs to find it.
	Ref    string `json:"ref"`
	Tokens int    `json:"tokens"`
}

// An Image refers to a picture in the content-addressed store.
type Image struct {
	Hash      string `json:"hash"`
	MediaType string `json:"media_type"`
	Path      string `json:"path,omitempty" doc:"Where the session can read one that came with a message or a result."`
	Original  string `json:"original,omitempty" doc:"The hash of the picture as it came, if this is a smaller copy for models."`
}

// A Call is the model's request to run a tool.
type Call struct {
	// ID is the provider's own id. It is never empty, but it may recur.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the JSON as the model wrote it, which may be invalid.
	Arguments string `json:"arguments"`
}

// A Result is what the model is told about a call.
type Result struct {
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	Failed bool    `json:"failed,omitempty"`
}

// TextPart returns a part that holds text.
func TextPart(text string) Part { return Part{Kind: KindText, Text: text} }

// Text joins the message's parts of one kind, [KindText] or [KindReasoning].
func (m Message) Text(kind Kind) string {
	var text strings.Builder
	for _, part := range m.Parts {
		if part.Kind == kind {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// Calls returns the message's calls in order.
func (m Message) Calls() []Call {
	var calls []Call
	for _, part := range m.Parts {
		if part.Kind == KindCall {
			calls = append(calls, *part.Call)
		}
	}
	return calls
}
