package feishu

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

type user struct {
	OpenID string `json:"open_id"`
}

type event struct {
	Header struct {
		ID   string `json:"event_id"`
		Type string `json:"event_type"`
	}
	Event struct {
		Sender struct {
			ID   user   `json:"sender_id"`
			Type string `json:"sender_type"`
		}
		Message  received
		Operator user
		Action   struct{ Value buttonValue }
		Context  struct {
			Message string `json:"open_message_id"`
			Chat    string `json:"open_chat_id"`
		}
	}
}

type received struct {
	ID       string `json:"message_id"`
	Chat     string `json:"chat_id"`
	ChatType string `json:"chat_type"`
	Type     string `json:"message_type"`
	Parent   string `json:"parent_id"`
	Root     string `json:"root_id"`
	Thread   string `json:"thread_id"`
	Content  string
	Mentions []struct {
		Key, Name string
		ID        user
	}
}

// A fetched message is shaped unlike one that is received.
type fetched struct {
	Type     string `json:"msg_type"`
	Sender   struct{ ID string }
	Body     struct{ Content string }
	Mentions []struct{ Key, Name, ID string }
}

// messagesIn returns the message of an event, if it has one.
func (a *adapter) messagesIn(ctx context.Context, payload []byte) []channel.Message {
	var e event
	if err := json.Unmarshal(payload, &e); err != nil {
		slog.Warn("an event could not be read", "platform", a.title, "type", e.Header.Type, "error", err)
		return nil
	}
	switch body := e.Event; {
	case e.Header.Type == "card.action.trigger":
		value := body.Action.Value
		return []channel.Message{{
			ID: e.Header.ID, Chat: channel.Chat{ID: body.Context.Chat, Topic: value.Topic, Group: value.Group},
			Sender: body.Operator.OpenID, Addressed: true, Press: &channel.Press{Data: value.Data, Message: body.Context.Message},
		}}
	case e.Header.Type == "im.message.receive_v1" && body.Sender.Type == "user":
		return []channel.Message{a.message(ctx, body.Sender.ID.OpenID, body.Message)}
	}
	return nil
}

func (a *adapter) message(ctx context.Context, sender string, in received) channel.Message {
	m := channel.Message{ID: in.ID, Sender: sender, Chat: channel.Chat{ID: in.Chat, Group: in.ChatType != "p2p"}}
	r := reader{message: in.ID, names: map[string]string{}}
	for _, mention := range in.Mentions {
		name := "@" + mention.Name
		if a.isSelf(mention.ID.OpenID) {
			name, m.Addressed = "", true
		}
		r.names[mention.Key], r.names[mention.ID.OpenID] = name, name
	}
	m.Text, m.Media, m.Unknown = r.read(in.Type, in.Content)
	if in.Thread != "" {
		// Only a reply gets into a thread, so its first message serves as its name.
		m.Chat.Topic = cmp.Or(in.Root, in.ID)
	} else if in.Parent != "" {
		m.Quote = &channel.Quote{ID: in.Parent}
	}
	if m.Chat.Group && !m.Addressed && in.Parent != "" {
		// The event does not say whose message it answers, and must be acknowledged in 3 seconds.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		parent, err := a.fetch(ctx, in.Parent)
		m.Addressed = err == nil && parent.Sender.ID == a.account.AppID
	}
	return m
}

func (a *adapter) fetch(ctx context.Context, id string) (fetched, error) {
	got, err := a.call(ctx, http.MethodGet, messagePath(id), nil)
	if err != nil || len(got.Data.Items) == 0 {
		return fetched{}, cmp.Or(err, lang.Errorf("The quoted message is gone."))
	}
	return got.Data.Items[0], nil
}

func (a *adapter) Quoted(ctx context.Context, _ channel.Chat, id string) (channel.Quote, error) {
	quoted, err := a.fetch(ctx, id)
	if err != nil {
		return channel.Quote{}, err
	}
	r := reader{message: id, names: map[string]string{}}
	for _, mention := range quoted.Mentions {
		r.names[mention.Key], r.names[mention.ID] = "@"+mention.Name, "@"+mention.Name
	}
	text, media, _ := r.read(quoted.Type, quoted.Body.Content)
	return channel.Quote{ID: id, Text: text, Media: media}, nil
}

func (a *adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	header, err := a.authorize(ctx, false)
	if err != nil {
		return nil, err
	}
	return link.Request{Method: http.MethodGet, URL: a.host + "/open-apis" + media.Ref, Header: header}.Download(ctx)
}

func messagePath(id string) string { return "/im/v1/messages/" + url.PathEscape(id) }
