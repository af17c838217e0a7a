package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"
	"time"

	"github.com/coder/websocket"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

// A position is the cursor.
type position struct {
	Session string `json:"session_id,omitempty"`
	URL     string `json:"resume_gateway_url,omitempty"`
	Seq     int64  `json:"seq,omitempty"`
	// Chats are those in which the bot was last spoken to, the latest first.
	Chats []bookmark `json:"chats,omitempty"`
}

// A connection is one call of Receive.
type connection struct {
	*adapter
	take channel.Take
	at   position
}

func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) error {
	c := &connection{adapter: a, take: take}
	_ = json.Unmarshal([]byte(cursor), &c.at) // With none, a session begins.
	socket, err := c.dial(ctx)
	if err != nil {
		return err
	}
	gateway := link.Gateway{
		Socket: socket, Token: c.token, Session: c.at.Session, Seq: c.at.Seq,
		Identity: object{"intents": c.me.Load().intents, "properties": object{"os": runtime.GOOS, "browser": "keel", "device": "keel"}},
		Dispatch: c.dispatch, Alive: func() error { return take(nil, "") }, Forget: c.forget,
	}
	return c.closed(gateway.Run(ctx))
}

// dial tries the session's own address first.
func (c *connection) dial(ctx context.Context) (*link.Socket, error) {
	const options = "/?v=10&encoding=json"
	if c.at.Session != "" {
		if socket, _, err := link.Dial(ctx, c.at.URL+options, c.silence); err == nil {
			return socket, nil
		}
	}
	var gateway struct {
		URL    string
		Starts struct {
			Remaining  int
			ResetAfter time.Duration `json:"reset_after"`
		} `json:"session_start_limit"`
	}
	asking, cancel := context.WithTimeout(ctx, c.silence)
	defer cancel()
	if err := c.call(asking, "GET /gateway/bot", nil, &gateway); err != nil {
		return nil, err
	}
	if gateway.Starts.Remaining == 0 { // One more, and Discord would reset the token.
		return nil, &channel.Error{
			Cause: channel.Passing, After: gateway.Starts.ResetAfter * time.Millisecond,
			Err: lang.Errorf("The bot has connected as often as Discord allows in a day; Keel will wait."),
		}
	}
	socket, _, err := link.Dial(ctx, gateway.URL+options, c.silence)
	return socket, err
}

func (c *connection) closed(err error) error {
	switch code := websocket.CloseStatus(err); {
	case code == 4004:
		return badToken()
	case code == 4007, code == 4009: // The session is beyond resuming.
		return cmp.Or(c.forget(), err)
	case code >= 4010 && code <= 4014:
		return channel.Expired.Mark(lang.Errorf("Discord refuses the bot's settings; check them in the Developer Portal, and connect again: %w", err))
	}
	return err
}

func (c *connection) store(messages ...channel.Message) error {
	cursor, _ := json.Marshal(c.at) // It holds plain values.
	return c.take(messages, string(cursor))
}

func (c *connection) forget() error {
	c.at = position{Chats: c.at.Chats}
	return c.store()
}

func (c *connection) dispatch(ctx context.Context, f link.Event) (err error) {
	c.at.Seq = f.Seq
	switch f.Type {
	case "READY":
		if err = json.Unmarshal(f.Data, &c.at); err == nil {
			err = c.catchUp(ctx)
		}
	case "RESUMED":
		err = c.store()
	case "MESSAGE_CREATE":
		var m message
		_ = json.Unmarshal(f.Data, &m) // A field of a new shape must not block all that follows.
		err = c.store(c.read(m, m.Guild != "")...)
	case "INTERACTION_CREATE":
		err = c.press(ctx, f.Data)
	}
	return err
}
