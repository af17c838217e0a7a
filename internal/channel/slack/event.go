package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"keel/internal/channel"
	"keel/internal/lang"
)

type message struct {
	Type, Subtype, Channel, User, Text, TS string
	Thread                                 string `json:"thread_ts"`
	ThreadUser                             string `json:"parent_user_id"`
	Bot                                    string `json:"bot_id"`
	Files                                  []file
	Attachments                            []attachment
}

// An attachment with an author is a message that has been shared or linked to.
type attachment struct {
	Text, TS string
	Author   string `json:"author_id"`
	Files    []file
}

type file struct {
	Name, Subtype string
	Address       string `json:"url_private_download"`
	Transcription struct {
		Preview struct {
			Content string
			Cut     bool `json:"has_more"`
		}
	}
}

type press struct {
	User, Channel struct{ ID string }
	Message       message
	Actions       []struct {
		Value string
		TS    string `json:"action_ts"`
	}
}

type command struct {
	Text    string
	User    string `json:"user_id"`
	Channel string `json:"channel_id"`
	Trigger string `json:"trigger_id"`
}

// chatOf tells a direct message by its id, which is all that a press or a command has.
func chatOf(id, thread string) channel.Chat {
	return channel.Chat{ID: id, Topic: thread, Group: !strings.HasPrefix(id, "D")}
}

// messagesIn returns the message of an envelope, if it has one.
func (a *adapter) messagesIn(ctx context.Context, e envelope) (found []channel.Message) {
	// What does not fit the types is left out, and the rest is kept.
	decode := func(into any) {
		if err := json.Unmarshal(e.Payload, into); err != nil {
			slog.Warn("part of an event could not be read", "platform", "Slack", "type", e.Type, "error", err)
		}
	}
	switch e.Type {
	case "events_api":
		var callback struct{ Event message }
		decode(&callback)
		// Other subtypes report edits, deletions and changes to the channel.
		in, spoken := callback.Event, []string{"", "file_share", "thread_broadcast", "me_message"}
		if in.Type == "message" && in.Bot == "" && in.User != "USLACKBOT" && slices.Contains(spoken, in.Subtype) {
			found = append(found, a.message(ctx, in))
		}
	case "interactive":
		var p press
		decode(&p)
		if p.Message.Thread == p.Message.TS { // It is not in the thread that hangs from it.
			p.Message.Thread = ""
		}
		for _, action := range p.Actions {
			found = append(found, channel.Message{
				ID: "press:" + action.TS, Chat: chatOf(p.Channel.ID, p.Message.Thread), Sender: p.User.ID,
				Addressed: true, Press: &channel.Press{Data: action.Value, Message: p.Message.TS},
			})
		}
	case "slash_commands":
		var c command
		decode(&c)
		text := "/" + cmp.Or(strings.TrimPrefix(a.words(c.Text), "/"), "help")
		found = append(found, channel.Message{ID: "command:" + c.Trigger, Chat: chatOf(c.Channel, ""), Sender: c.User, Addressed: true, Text: text})
	}
	return found
}

func (a *adapter) message(ctx context.Context, in message) channel.Message {
	self, _ := a.self.Load().(string)
	m := channel.Message{
		ID: in.TS, Chat: chatOf(in.Channel, in.Thread), Sender: in.User, Text: a.words(in.Text), Media: mediaOf(in.Files),
		Addressed: in.ThreadUser == self || strings.Contains(in.Text, "<@"+self+">"),
	}
	for _, shared := range in.Attachments {
		if shared.Author != "" {
			m.Quote = &channel.Quote{ID: shared.TS, Text: a.words(shared.Text), Media: mediaOf(shared.Files)}
			m.Addressed = m.Addressed || shared.Author == self
		}
	}
	if strings.TrimSpace(in.Text) == "" && m.Media == nil && m.Quote == nil {
		m.Unknown = "blocks"
	}
	if m.Chat.Group && !m.Addressed {
		return m
	}
	m.SenderName = a.name(ctx, in.User)
	// A thread is a session of its own, which would not otherwise know what it is about.
	if in.Thread != "" && m.Quote == nil {
		if known, _ := a.threads.ContainsOrAdd(m.Chat, true); !known {
			m.Quote = &channel.Quote{ID: in.Thread}
		}
	}
	return m
}

func mediaOf(files []file) (media []channel.Media) {
	for _, f := range files {
		m := channel.Media{Ref: f.Address, Name: f.Name, Voice: f.Subtype == "slack_audio"}
		if preview := f.Transcription.Preview; m.Voice && !preview.Cut {
			m.Transcript = preview.Content
		}
		media = append(media, m)
	}
	return media
}

// name gives up early, since the event must be acknowledged in 3 seconds.
func (a *adapter) name(ctx context.Context, user string) string {
	if name, known := a.names.Get(user); known {
		return name
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var info struct {
		User struct {
			Name string `json:"real_name"`
		}
	}
	if a.call(ctx, "users.info", url.Values{"user": {user}}, &info) == nil {
		a.names.Add(user, info.User.Name)
	}
	return info.User.Name
}

func (a *adapter) Quoted(ctx context.Context, chat channel.Chat, id string) (channel.Quote, error) {
	var thread struct{ Messages []message }
	err := a.call(ctx, "conversations.replies", url.Values{"channel": {chat.ID}, "ts": {id}, "limit": {"1"}}, &thread)
	if err != nil || len(thread.Messages) == 0 {
		return channel.Quote{}, cmp.Or(err, lang.Errorf("The quoted message is gone."))
	}
	return channel.Quote{ID: id, Text: a.words(thread.Messages[0].Text), Media: mediaOf(thread.Messages[0].Files)}, nil
}
