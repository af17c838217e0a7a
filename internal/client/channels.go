package client

import (
	"context"
	"net/url"

	"keel/internal/channel"
	"keel/internal/channel/login"
	"keel/internal/store"
)

func channelPath(name string) string { return "/api/channels/" + url.PathEscape(name) }

// Platforms lists the chat platforms.
func (c *Client) Platforms(ctx context.Context, cursor string, limit int) (store.Page[channel.Guide], error) {
	return list[channel.Guide](ctx, c, "/api/platforms", page(cursor, limit))
}

// Channels lists the accounts.
func (c *Client) Channels(ctx context.Context, cursor string, limit int) (store.Page[channel.Account], error) {
	return list[channel.Account](ctx, c, "/api/channels", page(cursor, limit))
}

// Channel returns an account.
func (c *Client) Channel(ctx context.Context, name string) (channel.Account, error) {
	return call[channel.Account](ctx, c, get(channelPath(name)))
}

// BeginLogin begins an account's login by QR code.
func (c *Client) BeginLogin(ctx context.Context, name string) (login.ChannelLogin, error) {
	return call[login.ChannelLogin](ctx, c, post(channelPath(name)+"/login", nil))
}

// Login returns how far that has come.
func (c *Client) Login(ctx context.Context, name string) (login.ChannelLogin, error) {
	return call[login.ChannelLogin](ctx, c, get(channelPath(name)+"/login"))
}

// GiveDigits gives it those that the phone shows.
func (c *Client) GiveDigits(ctx context.Context, name, digits string) error {
	return c.act(ctx, post(channelPath(name)+"/login/digits", login.PhoneDigits{Digits: digits}).onlyOnce())
}

// CancelLogin ends it.
func (c *Client) CancelLogin(ctx context.Context, name string) error {
	return c.act(ctx, remove(channelPath(name)+"/login"))
}

// Pairings lists those who ask to be let in.
func (c *Client) Pairings(ctx context.Context, cursor string, limit int) (store.Page[channel.Pairing], error) {
	return list[channel.Pairing](ctx, c, "/api/pairings", page(cursor, limit))
}

// Pair lets in whoever has a code, and returns as what.
func (c *Client) Pair(ctx context.Context, code string, admission channel.Admission) (channel.Admission, error) {
	return call[channel.Admission](ctx, c, post("/api/pairings/"+url.PathEscape(code), admission).onlyOnce())
}

// Deliveries lists the messages that have not surely arrived.
func (c *Client) Deliveries(ctx context.Context, cursor string, limit int) (store.Page[channel.Delivery], error) {
	return list[channel.Delivery](ctx, c, "/api/deliveries", page(cursor, limit))
}

// RetryDelivery has one of those tried again.
func (c *Client) RetryDelivery(ctx context.Context, id string) error {
	return c.act(ctx, post("/api/deliveries/"+url.PathEscape(id)+"/retry", nil).onlyOnce())
}
