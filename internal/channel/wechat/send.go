package wechat

import (
	"context"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/channel/markup"
)

// ticketLife is the shortest for which another client keeps one.
const ticketLife = 10 * time.Minute

// Send leaves Markdown as it is, since WeChat shows it. It has no mentions.
func (a *adapter) Send(ctx context.Context, out channel.Outgoing) (_ string, err error) {
	if out.Plain {
		out.Text = markup.Escape(out.Text)
	}
	sent := object{"type": textItem, "text_item": object{"text": markup.Unembed(out.Text)}}
	if out.File != nil {
		if sent, err = a.upload(ctx, out.Chat.ID, out.File); err != nil {
			return "", link.Unsent(err)
		}
	}
	var result struct {
		ID id `json:"message_id"`
	}
	err = a.call(ctx, "sendmessage", object{"msg": object{
		"from_user_id": "", "to_user_id": out.Chat.ID, "client_id": "keel-" + out.Key, "context_token": out.Token,
		"message_type": fromBot, "message_state": stateFinished, "item_list": []object{sent},
	}}, &result)
	return string(result.ID), err
}

type ticket struct {
	Value string `json:"typing_ticket"`
	until time.Time
}

// Typing needs a ticket, which is kept until it is old or has failed.
func (a *adapter) Typing(ctx context.Context, to channel.Outgoing, on bool) error {
	kept, _ := a.tickets.LoadAndDelete(to.Chat.ID)
	t, _ := kept.(ticket)
	if time.Now().After(t.until) {
		t = ticket{until: time.Now().Add(ticketLife)}
		if err := a.call(ctx, "getconfig", object{"ilink_user_id": to.Chat.ID, "context_token": to.Token}, &t); err != nil {
			return err
		}
	}
	status := 2
	if on {
		status = 1
	}
	err := a.call(ctx, "sendtyping", object{"ilink_user_id": to.Chat.ID, "typing_ticket": t.Value, "status": status}, nil)
	if err == nil {
		a.tickets.Store(to.Chat.ID, t)
	}
	return err
}
