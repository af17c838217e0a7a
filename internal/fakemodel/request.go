package fakemodel

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// A Request is what a client sent, in one form for all protocols.
type Request struct {
	Header http.Header
	Body   []byte
	Stream bool

	Model  string
	System string
	// Tools holds the names of the tools on offer.
	Tools []string
	// NoCalls is set when the tool choice forbids calls.
	NoCalls bool
	// Thinking is "off", "on", a level in lower case or a budget in digits. It
	// is empty when the request leaves that to the service.
	Thinking string
	Messages []Message
	// Usage is the input as the server counted it.
	Usage Usage

	profile      *profile
	bindThinking bool
	definitions  []definition
	forcedCall   bool
	// breakpoints holds, for each cache marker, the index of the prefix that
	// it ends.
	breakpoints []int
	// What the client asked to have in the reply.
	wantsUsage, wantsCiphertext, wantsSplitReasoning bool
}

// A Message is one turn. In every protocol the results of a step make one user
// message without text, and what the user says after them makes the next.
type Message struct {
	Role      string
	Text      string
	Reasoning string
	Calls     []ToolCall
	Results   []Result
	Images    []Image
}

// The roles of messages. System is that of instructions that come after the
// conversation has begun.
const (
	User      = "user"
	Assistant = "assistant"
	System    = "system"
)

// A ToolCall is a call in a history or in a reply.
type ToolCall struct {
	// ID may be left empty in a reply, for one in the profile's style.
	ID   string
	Name string
	// Args is JSON text.
	Args string
}

// A Result is the outcome of a call.
type Result struct {
	ID string
	// Name is the tool's, taken from the call where the protocol omits it.
	Name string
	Text string
	// Failed is set only where the protocol can say so.
	Failed bool
}

// An Image is a picture that was sent inline.
type Image struct {
	MediaType string
	Data      []byte
}

// Usage counts input tokens. Input includes the other two.
type Usage struct{ Input, CacheRead, CacheWrite int }

// A definition is a tool as it was offered.
type definition struct {
	Name, Description string
	Schema            json.RawMessage
	// Strict is OpenAI's strict mode, and OpenAPI is Gemini's older dialect.
	Strict, OpenAPI bool
}

// LastUser returns the text that the user sent last.
func (r *Request) LastUser() string {
	if i := r.turnStart(); i >= 0 {
		return r.Messages[i].Text
	}
	return ""
}

// Results returns the results of the model's latest step, if it made calls.
func (r *Request) Results() []Result {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == Assistant || len(m.Results) > 0 {
			return m.Results
		}
	}
	return nil
}

// Step counts the assistant messages since the user last sent text.
func (r *Request) Step() int {
	n := 0
	for _, m := range r.Messages[r.turnStart()+1:] {
		if m.Role == Assistant {
			n++
		}
	}
	return n
}

// turnStart returns the index of the user's last text, or -1. Chat carries a
// tool's images in a user message after the results, whose caption is not the
// user speaking.
func (r *Request) turnStart() int {
	for i, m := range slices.Backward(r.Messages) {
		caption := len(m.Images) > 0 && i > 0 && len(r.Messages[i-1].Results) > 0
		if m.Role == User && m.Text != "" && !caption {
			return i
		}
	}
	return -1
}

// skim learns what a reply needs without parsing the body. Quotes inside JSON
// strings are escaped, so no message can pass for the stream flag.
func (r *Request) skim() {
	for rest, found := r.Body, true; found && !r.Stream; {
		// The search starts at a letter, as quotes are too common to skip on.
		_, rest, found = bytes.Cut(rest, []byte(`stream":`))
		r.Stream = bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("true"))
	}
	r.wantsUsage, r.wantsCiphertext = true, true
	r.Usage.Input = tokens(len(r.Body))
}

func (r *Request) offer(tool definition) {
	r.Tools = append(r.Tools, tool.Name)
	r.definitions = append(r.definitions, tool)
}

// begin starts a message. The pointer is good until the next one starts.
func (r *Request) begin(role string) *Message {
	r.Messages = append(r.Messages, Message{Role: role})
	return r.last()
}

func (r *Request) last() *Message {
	if len(r.Messages) == 0 {
		return &Message{}
	}
	return &r.Messages[len(r.Messages)-1]
}

// addResult joins a result to those directly before it, and returns their message.
func (r *Request) addResult(result Result) *Message {
	if len(r.last().Results) == 0 {
		r.begin(User)
	}
	m := r.last()
	if len(r.Messages) > 1 && result.Name == "" {
		calls := r.Messages[len(r.Messages)-2].Calls
		if i := slices.IndexFunc(calls, func(c ToolCall) bool { return c.ID == result.ID }); i >= 0 {
			result.Name = calls[i].Name
		}
	}
	m.Results = append(m.Results, result)
	return m
}

// instruct adds system text, which is a message of its own if it comes late.
func (r *Request) instruct(text string) {
	if len(r.Messages) == 0 {
		r.System = joinLines(r.System, text)
	} else {
		r.begin(System).Text = text
	}
}

func (m *Message) addText(text string) error {
	if strings.TrimSpace(text) == "" {
		return refuse(RuleEmpty, "text content blocks must contain non-whitespace text")
	}
	m.Text = joinLines(m.Text, text)
	return nil
}

func (m *Message) addImage(mediaType, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 || !strings.HasPrefix(mediaType, "image/") {
		return refuse(RuleImages, "Invalid image: expected an image type and base64 data.")
	}
	m.Images = append(m.Images, Image{mediaType, data})
	return nil
}

func (m *Message) addImageURL(url string) error {
	mediaType, encoded, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	return m.addImage(mediaType, encoded)
}

func joinLines(a, b string) string {
	if a == "" {
		return b
	}
	return a + "\n" + b
}
