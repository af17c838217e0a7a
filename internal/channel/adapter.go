// Package channel lets people talk to Keel from chat platforms. A message is on
// disk before the platform is told so, and an answer is owed to its chat from the
// commit that records it until it has been delivered, or shown as undelivered.
//
// Pairing, commands, approvals, splitting, pacing and retries live here, once.
// Each package below holds an [Adapter]: only what is particular to one platform.
package channel

import (
	"context"
	"io"
	"time"

	"keel/internal/config"
)

// A Platform is a kind of account.
type Platform struct {
	// Type names it in config.toml, and Title to people.
	Type, Title string
	// Keys are the settings without which an account cannot connect, by their names in config.toml.
	Keys []string
	// Steps tell a newcomer how to get those, in Markdown and the owner's language.
	Steps func() []string
	// Direct says that a person's own chat has that person's id, so it is known before they write.
	Direct bool
	// Open does no work. The settings have their references resolved, and all of Keys.
	Open func(config.Channel) Adapter
	// Login is set if the keys come from scanning a code. It returns the settings
	// with them, and with the owner if it learns that.
	Login func(context.Context, config.Channel, Prompter) (config.Channel, error)
}

// A Prompter is the person who is logging in.
type Prompter interface {
	// Show offers a link to be scanned as a QR code, in place of any earlier one.
	Show(link string)
	// Scanned says that it has been, and the phone has yet to confirm.
	Scanned()
	// Digits asks for those that the phone shows. Again means that the last were wrong.
	Digits(ctx context.Context, again bool) (string, error)
}

// An Adapter speaks to one bot. It is used concurrently, and neither retries nor
// sleeps, but to renew an access token or to resend refused markup as plain text.
// Its errors are sentences for the owner, and [*Error]s where it knows the cause.
type Adapter interface {
	// Connect checks the credentials, and comes before all else.
	Connect(context.Context) (Bot, error)
	// Limits returns what can be sent to a chat.
	Limits(Chat) Limits
	// Receive hands over all that comes after a cursor, which at first is empty. It
	// returns when ctx ends or the connection does, and is then called again. It
	// must notice by itself a connection that has gone silent.
	Receive(ctx context.Context, cursor string, take Take) error
	// Download returns the bytes of something that a message brought.
	Download(context.Context, Media) (io.ReadCloser, error)
	// Send sends one message, and returns its id. With none, the platform has not confirmed it.
	Send(context.Context, Outgoing) (id string, err error)
}

// Take stores messages together with the cursor that follows them. Only once it
// has returned nil may the platform be told that they have arrived. An empty
// cursor leaves the stored one, so a call with nothing says just that the
// connection works: make one on connecting, and for each empty poll or heartbeat.
type Take func(messages []Message, cursor string) error

// An Editor is an adapter that can change what it has sent.
type Editor interface {
	// Edit replaces a message's text and buttons. No change is a success.
	Edit(ctx context.Context, id string, with Outgoing) error
}

// A Typist is an adapter that can show that an answer is on its way.
type Typist interface {
	// Typing turns the signal on, which is repeated each [Limits.Typing], or off.
	// Only the Chat, ReplyTo and Token are set. It spends no [Limits.Allowance].
	Typing(ctx context.Context, to Outgoing, on bool) error
}

// A Quoter is an adapter that can fetch a message that was quoted by its id alone.
type Quoter interface {
	Quoted(ctx context.Context, chat Chat, id string) (Quote, error)
}

// A Bot is who an account is on its platform.
type Bot struct {
	// ID stays the same when a token is renewed, and differs for another bot.
	ID   string
	Name string
}

// Limits say what a chat takes.
type Limits struct {
	// Text is the most that Measure may give for a message.
	Text int
	// Measure sizes Markdown as it would be sent. Nil counts UTF-16 units of the source.
	Measure func(markdown string) int
	// Buttons is the most that a message may have.
	Buttons int
	// File is the most bytes in one.
	File int
	// Pace is the least time between two sends or edits.
	Pace time.Duration
	// Edits is the most that one message may have; 0 is no limit.
	Edits int
	// Typing is how often that signal must be repeated; 0 is never.
	Typing time.Duration
	// Dedup is for how long a repeat of a send, with the same Key, Serial and Token,
	// delivers nothing new. Where there is an Allowance, that holds only with a Token.
	Dedup time.Duration
	// Allowance is how many sends one [Message.Token] permits, and Window for how
	// long. 0 means that sends need none.
	Allowance int
	Window    time.Duration
	// Unprompted says that beyond those a send with no token is worth one try.
	Unprompted bool
}
