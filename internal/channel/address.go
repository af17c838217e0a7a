package channel

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Destination is a chat in which Keel may speak unasked.
type Destination struct {
	Address string `json:"address" doc:"The account alone for its owner's own chat. Otherwise ACCOUNT:ID, and then #TOPIC if it is one."`
	Account string `json:"account"`
	Type    string `json:"type" doc:"The platform."`
	Kind    string `json:"kind" enum:"owner,person,group"`
	ID      string `json:"id" doc:"The person's or the group's, on the platform."`

	chat chat
	// bot is empty if the account is not connected.
	bot string
}

// Private reports whether only the owner reads it.
func (d Destination) Private() bool { return d.Kind == "owner" }

// destinationOf reports false for a chat that nobody has let in.
func destinationOf(account string, settings config.Channel, c chat) (d Destination, admitted bool) {
	d = Destination{Account: account, Type: cmp.Or(settings.Type, account), ID: cmp.Or(c.peer, c.ID), chat: c}
	switch {
	case c.Group: // It has a session only if somebody who is known has spoken in it.
		d.Kind, admitted = "group", c.session != "" || slices.Contains(settings.Groups, c.ID)
	case c.peer == settings.Owner:
		d.Kind, admitted = "owner", true
	default:
		d.Kind, admitted = "person", slices.Contains(settings.Allow, c.peer)
	}
	if d.Address = account + ":" + d.ID; c.Topic != "" {
		d.Address += "#" + c.Topic
	} else if d.Private() {
		d.Address = account
	}
	return d, admitted
}

// Find returns the chat at an address. On a [Platform.Direct] it may be one that has had no message.
func (h *Hub) Find(ctx context.Context, address string) (Destination, error) {
	name, id, _ := strings.Cut(address, ":")
	settings, exists := h.Config.Config().Channels[name]
	if id = cmp.Or(id, settings.Owner); !exists {
		return Destination{}, fault.Invalid.Mark(lang.Errorf("There is no account %.40q. Write the destination as \"web\", or as in \"telegram:7000000001\".", name))
	} else if id == "" {
		return Destination{}, fault.Invalid.Mark(lang.Errorf("The account %s has no owner yet; write to its bot, and pair it.", name))
	}
	l, err := h.standing(ctx, name)
	if err != nil {
		return Destination{}, err
	}
	c, met, err := store.One(ctx, h.DB, scanChat, selectChats+`WHERE account = $1 AND $2 IN ('', bot)
		AND (topic = '' AND $3 IN (id, peer) OR $3 IN (id || '#' || topic, peer || '#' || topic)) ORDER BY sent_at DESC LIMIT 1`, name, l.Bot, id)
	if err != nil {
		return Destination{}, err
	}
	if platform, _, _ := h.connection(name); !met && platform.Direct {
		c, met = chat{Chat: Chat{ID: id, Group: slices.Contains(settings.Groups, id)}}, true
		if !c.Group {
			c.peer = id
		}
	}
	d, admitted := destinationOf(name, settings, c)
	if d.bot = l.Bot; !met || !admitted {
		return d, fault.Invalid.Mark(lang.Errorf("The account %s knows no chat %.100q. Somebody who is paired must write to the bot there first.", name, id))
	}
	return d, nil
}

// AddressOf returns that of the chat in which a session is being talked to, or "".
func (h *Hub) AddressOf(ctx context.Context, session string) (string, error) {
	c, found, err := store.One(ctx, h.DB, scanChat, selectChats+`WHERE session_id = $1 OR key IN (SELECT chat FROM routes WHERE session_id = $1) LIMIT 1`, session)
	if d, admitted := destinationOf(c.account, h.Config.Config().Channels[c.account], c); found && admitted {
		return d.Address, nil
	}
	return "", err
}

// destinations lists each owner's chat on the first page, and then the others that have had a session.
func (h *Hub) destinations(ctx context.Context, in *endpoint.Paging) (store.Page[Destination], error) {
	chats, err := store.All(ctx, h.DB, scanChat, selectChats+`WHERE session_id <> '' AND key > $1 ORDER BY key LIMIT $2`, in.Cursor, in.Limit+1)
	met := store.Paged(chats, in.Limit, func(c chat) string { return c.key })
	page := store.Page[Destination]{Items: []Destination{}, Next: met.Next}
	for _, name := range h.names() {
		if d, unusable := h.Find(ctx, name); unusable == nil && in.Cursor == "" {
			page.Items = append(page.Items, d)
		}
	}
	for _, c := range met.Items {
		settings, exists := h.Config.Config().Channels[c.account]
		if d, admitted := destinationOf(c.account, settings, c); exists && admitted && d.Address != c.account {
			page.Items = append(page.Items, d)
		}
	}
	return page, err
}
