package channel

import (
	"time"

	"keel/internal/model"
)

// A Chat is a place in which Keel has one conversation at a time.
type Chat struct {
	ID string `json:"id"`
	// Topic is the thread within it, where the platform keeps those apart.
	Topic string `json:"topic,omitempty"`
	Group bool   `json:"group,omitempty"`
}

// A Message is what a person sent. Those of bots are not handed over. Its JSON is a storage format.
type Message struct {
	// ID is the same when the platform delivers it again, and no other in its chat has it.
	ID   string `json:"id"`
	Chat Chat   `json:"chat"`
	// Sender is empty if the platform cannot vouch for who it was.
	Sender     string `json:"sender"`
	SenderName string `json:"sender_name,omitempty"`
	// Addressed says that in a group it mentions the bot, replies to it or is a command for it.
	Addressed bool `json:"addressed,omitempty"`
	// Text is the sender's words, without the bot's own mention. A command is plain "/name args".
	Text  string  `json:"text,omitempty"`
	Media []Media `json:"media,omitempty"`
	// Forwarded says that the text and the media are somebody else's, and so never an order.
	Forwarded bool `json:"forwarded,omitempty"`
	// Album is shared by messages that were sent as one.
	Album string `json:"album,omitempty"`
	Quote *Quote `json:"quote,omitempty"`
	// Unknown names, in a word, a type of content that the adapter cannot read.
	Unknown string `json:"unknown,omitempty"`
	Press   *Press `json:"press,omitempty"`
	// Token permits replies, on a platform with a [Limits.Allowance]. At is when that began, if not just now.
	Token string    `json:"token,omitempty"`
	At    time.Time `json:"at,omitzero"`
}

// redacted returns a copy that may be stored.
func (m Message) redacted(redact func(string) string) Message {
	if m.Text = redact(m.Text); m.Quote != nil {
		m.Quote = &Quote{m.Quote.ID, redact(m.Quote.Text), m.Quote.Media}
	}
	return m
}

// Media is a picture, a recording or a file that can be downloaded. What it is, is told from its bytes.
type Media struct {
	// Ref is all that the adapter needs to download it, after a restart too.
	Ref  string `json:"ref"`
	Name string `json:"name,omitempty"`
	// Voice marks speech, of which the platform may have made a Transcript.
	Voice      bool   `json:"voice,omitempty"`
	Transcript string `json:"transcript,omitempty"`
}

// A Quote is the message that another replies to. If it has only an ID, it is
// looked up among those that Keel has sent and received, and then by a [Quoter].
type Quote struct {
	ID    string  `json:"id,omitempty"`
	Text  string  `json:"text,omitempty"`
	Media []Media `json:"media,omitempty"`
}

// A Press is that of a button. The adapter acknowledges it as soon as it has been taken.
type Press struct {
	Data string `json:"data"`
	// Message is the id of the one that has the button, if that is known.
	Message string `json:"message,omitempty"`
}

// A Button has up to 64 bytes of ASCII as its data.
type Button struct {
	Label string `json:"label"`
	Data  string `json:"data"`
	// Beside puts it in the row of the one before, where each would have its own.
	Beside bool `json:"beside,omitempty"`
}

// An Outgoing is one message: a text within its chat's limits, or else a file.
type Outgoing struct {
	Chat Chat
	// Text is Markdown, unless it is Plain. Either way it must mention nobody.
	Text    string
	Plain   bool
	Buttons []Button
	File    *File
	// Draft says that it will be edited many times, as an answer arrives.
	Draft bool
	// ReplyTo is the id of the message that it answers, which may be gone.
	ReplyTo string

	// Key, 1 to 25 ASCII characters, and Serial, from 1 to 65,535, are the same for
	// each attempt. No other message has that key, and no recent one in the chat that serial.
	Key    string
	Serial int
	// Token is that of the chat's latest message, while it permits a reply.
	Token string
}

// A File is one that the agent has presented.
type File struct {
	Name string
	// Type is the media type that its bytes show.
	Type string
	Data []byte
}

// Sound returns its media type if it is a recording, and otherwise "".
func (f *File) Sound() string { return model.SoundOf(f.Data).MediaType }
