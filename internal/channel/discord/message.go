package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"keel/internal/channel"
)

type user struct {
	ID, Username string
	GlobalName   string `json:"global_name"`
	Bot          bool
}

func (u user) name() string { return cmp.Or(u.GlobalName, u.Username) }

type message struct {
	ID, Content string
	Type, Flags int
	// Channel is a thread's own id, so each thread is a chat.
	Channel     string `json:"channel_id"`
	Guild       string `json:"guild_id"`
	Webhook     string `json:"webhook_id"`
	Author      user
	Mentions    []user
	Attachments []struct{ URL, Filename string }
	ReplyTo     *message                    `json:"referenced_message"`
	Forwarded   []struct{ Message message } `json:"message_snapshots"`
	Stickers    []struct{}                  `json:"sticker_items"`
	Poll        *struct{}
}

const (
	// Other types of message are notices, such as of a pin.
	typeDefault, typeReply = 0, 19
	flagVoice              = 1 << 13

	interactionComponent = 3
	callbackUpdateLater  = 6
)

func (m message) media() (media []channel.Media) {
	for _, a := range m.Attachments {
		media = append(media, channel.Media{Ref: a.URL, Name: a.Filename, Voice: m.Flags&flagVoice != 0})
	}
	return media
}

// words gives the names of those who are mentioned, and drops the bot's.
func (m message) words(me string) string {
	names := []string{"<@" + me + ">", "", "<@!" + me + ">", ""}
	for _, u := range m.Mentions {
		names = append(names, "<@"+u.ID+">", "@"+u.name(), "<@!"+u.ID+">", "@"+u.name())
	}
	return strings.TrimSpace(strings.NewReplacer(names...).Replace(m.Content))
}

// read returns a person's message, or nothing, and moves its chat's bookmark.
func (c *connection) read(m message, group bool) []channel.Message {
	if m.Author.Bot || m.Webhook != "" || m.Type != typeDefault && m.Type != typeReply {
		return nil
	}
	me := c.me.Load().ID
	read := channel.Message{
		ID: m.ID, Chat: channel.Chat{ID: m.Channel, Group: group}, Sender: m.Author.ID, SenderName: m.Author.name(),
		Text: m.words(me), Media: m.media(), Addressed: slices.ContainsFunc(m.Mentions, func(u user) bool { return u.ID == me }),
	}
	switch {
	case m.ReplyTo != nil:
		read.Addressed = read.Addressed || m.ReplyTo.Author.ID == me
		read.Quote = &channel.Quote{ID: m.ReplyTo.ID, Text: m.ReplyTo.words(me), Media: m.ReplyTo.media()}
	case len(m.Forwarded) > 0:
		read.Quote = &channel.Quote{Text: m.Forwarded[0].Message.words(me), Media: m.Forwarded[0].Message.media()}
	}
	switch {
	case m.Poll != nil:
		read.Unknown = "poll"
	case len(m.Stickers) > 0:
		read.Unknown = "sticker"
	case m.Content == "" && read.Media == nil && read.Quote == nil:
		read.Unknown = "message"
	}
	c.at.mark(read)
	return []channel.Message{read}
}

func (c *connection) press(ctx context.Context, data json.RawMessage) error {
	var event struct {
		ID, Token string
		Type      int
		Channel   string `json:"channel_id"`
		Guild     string `json:"guild_id"`
		User      user
		Member    struct{ User user }
		Message   struct{ ID string }
		Data      struct {
			Button string `json:"custom_id"`
		}
	}
	if _ = json.Unmarshal(data, &event); event.Type != interactionComponent {
		return nil
	}
	who := cmp.Or(event.Member.User, event.User)
	if err := c.store(channel.Message{
		ID: "press:" + event.ID, Chat: channel.Chat{ID: event.Channel, Group: event.Guild != ""}, Addressed: true,
		Sender: who.ID, SenderName: who.name(), Press: &channel.Press{Data: event.Data.Button, Message: event.Message.ID},
	}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = c.call(ctx, "POST /interactions/"+event.ID+"/"+event.Token+"/callback", object{"type": callbackUpdateLater}, nil) // A late one is refused, and still counts.
	return nil
}
