// Package channeltest says what each platform's strict fake offers to the
// contract suite. A fake speaks the wire protocol and shares no code with its adapter.
package channeltest

import "time"

// A Fake is a platform with one bot on it. All its methods are safe for concurrent use.
type Fake interface {
	// Settings returns the keys of an account's table, with the present credentials,
	// and without its owner. Its timeout is short, and the fake's heartbeats are shorter.
	Settings() map[string]any
	Traits() Traits
	// Person returns the id, as Keel sees it, of the nth person. Where the platform's
	// ids are not numbers, it holds some of @ : + % ~ /.
	Person(n int) string

	// Say has somebody send a message, which reaches the bot now or when it next connects, and returns its id.
	Say(Said) string
	// Redeliver offers a message to the bot again, as the platform does by mishap.
	Redeliver(id string)
	// Press has a person press a button of a message.
	Press(person string, on Seen, label string)
	// Seen returns the bot's messages in a person's own chat, or with "" in the group, as they now stand.
	Seen(person string) []Seen
	// Typed counts the signals of typing.
	Typed() int

	// Fail makes the bot's next n sends or edits go wrong.
	Fail(n int, how Failure)
	// Hang makes the present poll or connection go silent for good. What is said from then on reaches the next.
	Hang()
	// Rotate ends the credentials and their connections. The new ones are the same bot's, or
	// another's, for which ids and cursors start again.
	Rotate(sameBot bool)

	// Refusals lists each breach of the protocol, such as a press that was not acknowledged
	// in time. Ended credentials and the failures that a test asked for are none.
	Refusals() []string
	Close()
}

// Traits say what a platform can do.
type Traits struct {
	Groups, Buttons, Edits, Typing bool
	// Dedup says that it promises to drop a send that is repeated.
	Dedup bool
	// Allowance is how many sends each incoming message permits, if that is limited.
	Allowance int
}

// Said is a message to the bot.
type Said struct {
	From string
	// InGroup puts it in the one group, where Mention addresses it to the bot.
	InGroup, Mention bool
	Text             string
	// Files go in the platform's own way for several: one message, or an album.
	Files []File
	// Quote is the id of an earlier message, the bot's or a person's.
	Quote string
	// Forwarded passes it on from somebody else. Only Telegram marks that apart from a quote.
	Forwarded bool
	// Odd makes it of a type that Keel cannot read, whose payload holds the words "raw payload".
	Odd bool
}

// A File is a picture, speech or any other file.
type File struct {
	Name         string
	Data         []byte
	Image, Voice bool
	// Broken makes its download fail.
	Broken bool
}

// Seen is a message of the bot's, as a person sees it.
type Seen struct {
	ID string
	// Text is what can be read, with no markup. Bold and Code are the parts that are shown so.
	Text       string
	Bold, Code []string
	Buttons    []string
	File       *File
	Edits      int
	At         time.Time
}

// A Failure is a way in which a send goes wrong.
type Failure int

// The failures.
const (
	// Limited asks for a second's wait. A send before that is a breach.
	Limited Failure = iota
	// Lost delivers the message, and cuts the connection before the response.
	Lost
	// Blocked refuses it for good. A platform that cannot say so answers as it would.
	Blocked
)
