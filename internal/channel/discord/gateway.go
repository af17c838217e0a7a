package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

type frame struct {
	Op   int
	Seq  int64           `json:"s"`
	Type string          `json:"t"`
	Data json.RawMessage `json:"d"`
}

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
	socket *link.Socket
	take   channel.Take
	at     position
	// handled is the sequence number for heartbeats.
	handled atomic.Int64
}

func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) (err error) {
	c := &connection{adapter: a, take: take}
	_ = json.Unmarshal([]byte(cursor), &c.at) // With none, a session begins.
	c.handled.Store(c.at.Seq)
	if c.socket, err = c.dial(ctx); err != nil {
		return err
	}
	var beating sync.WaitGroup
	defer beating.Wait()
	defer c.socket.CloseNow() //nolint:errcheck // A polite close would end the session.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for err == nil {
		var f frame
		if f, err = c.next(ctx); err != nil {
			return c.closed(err)
		}
		switch f.Op {
		case opHello:
			beating.Go(func() { c.keepAlive(ctx, f.Data) })
			err = c.greet(ctx)
		case opHeartbeat:
			err = c.beat(ctx)
		case opHeartbeatAck:
			err = take(nil, "")
		case opDispatch:
			err = c.dispatch(ctx, f)
		case opReconnect:
			return nil
		case opInvalidSession:
			if string(f.Data) != "true" {
				return c.forget()
			}
			return nil
		}
	}
	return err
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

func (c *connection) next(ctx context.Context) (f frame, err error) {
	data, err := c.socket.Next(ctx)
	if err == nil {
		err = json.Unmarshal(data, &f)
	}
	return f, err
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

func (c *connection) greet(ctx context.Context) error {
	if c.at.Session != "" {
		return c.socket.WriteJSON(ctx, object{"op": opResume, "d": object{"token": c.token, "session_id": c.at.Session, "seq": c.at.Seq}})
	}
	return c.socket.WriteJSON(ctx, object{"op": opIdentify, "d": object{
		"token": c.token, "intents": c.me.Load().intents,
		"properties": object{"os": runtime.GOOS, "browser": "keel", "device": "keel"},
	}})
}

// keepAlive leaves it to the socket to notice that nothing answers.
func (c *connection) keepAlive(ctx context.Context, hello json.RawMessage) {
	var asked struct {
		Interval time.Duration `json:"heartbeat_interval"`
	}
	_ = json.Unmarshal(hello, &asked) // The interval has a floor.
	for ticks := time.Tick(min(max(asked.Interval*time.Millisecond, time.Second), c.silence/2)); ; {
		select {
		case <-ticks:
			_ = c.beat(ctx) // The reader finds out.
		case <-ctx.Done():
			return
		}
	}
}

func (c *connection) beat(ctx context.Context) error {
	beat := object{"op": opHeartbeat, "d": nil}
	if seq := c.handled.Load(); seq > 0 {
		beat["d"] = seq
	}
	return c.socket.WriteJSON(ctx, beat)
}

func (c *connection) store(messages ...channel.Message) error {
	cursor, _ := json.Marshal(c.at) // It holds plain values.
	return c.take(messages, string(cursor))
}

func (c *connection) forget() error {
	c.at = position{Chats: c.at.Chats}
	return c.store()
}

func (c *connection) dispatch(ctx context.Context, f frame) (err error) {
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
	if err == nil {
		c.handled.Store(f.Seq)
	}
	return err
}
