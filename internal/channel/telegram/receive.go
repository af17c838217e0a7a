package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"time"

	"keel/internal/channel"
	"keel/internal/lang"
)

type update struct {
	ID      int64           `json:"update_id"`
	Message json.RawMessage `json:"message"`
	Press   *struct {
		ID, Data string
		From     user
		Message  *message
	} `json:"callback_query"`
}

func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) error {
	offset, _ := strconv.ParseInt(cursor, 10, 64) // With none, Telegram starts at the oldest that it has.
	// The first poll does not wait, so that the account is soon known to work.
	for wait := time.Duration(0); ; wait = max(a.silence/2, time.Second) {
		updates, err := a.poll(ctx, offset, wait)
		if err != nil {
			return err
		}
		// An offset is dropped once it has done its work: after a quiet week, ids start again anywhere.
		next := int64(0)
		var messages []channel.Message
		for _, u := range updates {
			if m, ok := a.read(u); ok {
				messages = append(messages, m)
			}
			next = u.ID + 1
		}
		if cursor = ""; next != offset {
			cursor, offset = decimal(next), next
		}
		if err := take(messages, cursor); err != nil {
			return err
		}
		a.acknowledge(ctx, updates)
	}
}

func (a *adapter) poll(ctx context.Context, offset int64, wait time.Duration) (updates []update, err error) {
	ctx, cancel := context.WithTimeout(ctx, max(a.silence, 2*time.Second))
	defer cancel()
	request := object{"offset": offset, "timeout": int(wait.Seconds()), "allowed_updates": []string{"message", "callback_query"}}
	switch err = a.call(ctx, "getUpdates", request, &updates); {
	case says(err, "webhook is active"): // Other software has left it, and what waits for it is kept.
		if err = a.call(ctx, "deleteWebhook", nil, nil); err == nil {
			err = a.call(ctx, "getUpdates", request, &updates)
		}
	case says(err, "terminated by other"):
		err = channel.Passing.Mark(lang.Errorf("Another program is using this bot's token and taking its messages; stop it, or give Keel a bot of its own."))
	}
	return updates, err
}

// acknowledge stops the spinner on each button that was pressed.
func (a *adapter) acknowledge(ctx context.Context, updates []update) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, u := range updates {
		if u.Press != nil {
			_ = a.call(ctx, "answerCallbackQuery", object{"callback_query_id": u.Press.ID}, nil) // A late one is refused, and still counts.
		}
	}
}

func (a *adapter) read(u update) (channel.Message, bool) {
	if p := u.Press; p != nil && p.Message != nil {
		return channel.Message{
			ID: "press:" + p.ID, Chat: p.Message.chat(), Sender: decimal(p.From.ID), SenderName: p.From.name(),
			Addressed: true, Press: &channel.Press{Data: p.Data, Message: decimal(p.Message.ID)},
		}, true
	}
	var m message
	if json.Unmarshal(u.Message, &m) != nil || m.From.IsBot && m.SenderChat == nil {
		return channel.Message{}, false
	}
	me := a.me.Load()
	read := channel.Message{ID: decimal(m.ID), Chat: m.chat(), Media: m.media(), Album: m.Album, Forwarded: m.Origin != nil || m.ViaBot != nil}
	if m.SenderChat == nil && m.From.ID != 0 { // Otherwise From is a placeholder.
		read.Sender, read.SenderName = decimal(m.From.ID), m.From.name()
	}
	var forAnother bool
	if read.Text, read.Addressed, forAnother = m.words(me); forAnother {
		return read, false
	}
	if to := m.ReplyTo; to != nil && to.TopicCreated == nil {
		read.Addressed = read.Addressed || to.From.ID == me.ID
		read.Quote = &channel.Quote{ID: decimal(to.ID), Text: cmp.Or(m.Quote.Text, to.Text, to.Caption), Media: to.media()}
	}
	if m.Text == "" && read.Text == "" && read.Media == nil {
		read.Unknown = kindOf(u.Message)
		return read, read.Unknown != ""
	}
	return read, true
}
