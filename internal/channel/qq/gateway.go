package qq

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

const (
	opDispatch  = 0
	opHeartbeat = 1
	opIdentify  = 2
	opResume    = 6
	opReconnect = 7
	opInvalid   = 9
	opHello     = 10
	opAck       = 11

	// intents ask for direct and group messages, and for presses.
	intents = 1<<25 | 1<<26
	// noSession is a cursor, since an empty one would leave the old in place.
	noSession = "none"

	usualSilence = 30 * time.Second
	pressTimeout = 5 * time.Second
)

type frame struct {
	Op   int             `json:"op"`
	Data json.RawMessage `json:"d"`
	Seq  int64           `json:"s"`
	Type string          `json:"t"`
	ID   string          `json:"id"`
}

// A connection is one socket to the gateway. Its cursor is its session and seq.
type connection struct {
	*adapter
	socket  *link.Socket
	take    channel.Take
	session string
	// seq is that of the last event that has been stored.
	seq atomic.Int64
}

func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) (err error) {
	var gateway struct{ URL string }
	limited, cancel := context.WithTimeout(ctx, a.settings.Silence(usualSilence))
	defer cancel()
	if err := a.call(limited, http.MethodGet, "/gateway", nil, &gateway); err != nil {
		return err
	}
	c := &connection{adapter: a, take: take}
	var seq int64
	if _, err := fmt.Sscan(cursor, &c.session, &seq); err != nil {
		c.session = ""
	}
	c.seq.Store(seq)
	if c.socket, _, err = link.Dial(ctx, gateway.URL, a.settings.Silence(usualSilence)); err != nil {
		return err
	}
	defer c.socket.CloseNow() //nolint:errcheck // A proper close might end the session.
	return c.explain(c.run(ctx))
}

func (c *connection) run(ctx context.Context) error {
	var tasks sync.WaitGroup
	defer tasks.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		data, err := c.socket.Next(ctx)
		if err != nil {
			return err
		}
		var f frame
		if err := json.Unmarshal(data, &f); err != nil {
			return lang.Errorf("QQ's answer cannot be read: %w", err)
		}
		switch f.Op {
		case opHello:
			var interval time.Duration
			if interval, err = c.greet(ctx, f); err == nil {
				tasks.Go(func() { c.keepAlive(ctx, interval) })
			}
		case opDispatch:
			err = c.dispatch(ctx, f)
		case opHeartbeat:
			err = c.beat(ctx)
		case opAck:
			err = c.take(nil, "")
		case opReconnect:
			return nil
		case opInvalid:
			if err = lang.Errorf("QQ has ended the gateway's session."); string(f.Data) != "true" {
				err = cmp.Or(c.take(nil, noSession), err)
			}
		}
		if err != nil {
			return err
		}
	}
}

// greet answers the hello, and returns how often the gateway wants a heartbeat.
func (c *connection) greet(ctx context.Context, hello frame) (time.Duration, error) {
	var wants struct {
		Interval uint32 `json:"heartbeat_interval"`
	}
	_ = json.Unmarshal(hello.Data, &wants) // The usual one does in its place.
	interval := cmp.Or(time.Duration(wants.Interval)*time.Millisecond, usualSilence)
	c.socket.Silence = c.settings.Silence(interval + usualSilence)
	token, err := c.authorization(ctx)
	if err != nil {
		return 0, err
	}
	greeting := object{"op": opIdentify, "d": object{"token": token, "intents": intents, "shard": []int{0, 1}}}
	if c.session != "" {
		greeting = object{"op": opResume, "d": object{"token": token, "session_id": c.session, "seq": c.seq.Load()}}
	}
	return min(interval, c.socket.Silence/2), c.socket.WriteJSON(ctx, greeting)
}

func (c *connection) keepAlive(ctx context.Context, interval time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
			_ = c.beat(ctx) // The reader notices a broken socket.
		}
	}
}

func (c *connection) beat(ctx context.Context) error {
	var latest any
	if seq := c.seq.Load(); seq > 0 {
		latest = seq
	}
	return c.socket.WriteJSON(ctx, object{"op": opHeartbeat, "d": latest})
}

func (c *connection) dispatch(ctx context.Context, f frame) error {
	var e event
	_ = json.Unmarshal(f.Data, &e) // What fits is kept, and RESUMED has only an empty string.
	if f.Type == "READY" {
		c.session = e.Session
	}
	messages, seq := e.messages(f), cmp.Or(f.Seq, c.seq.Load())
	if err := c.take(messages, fmt.Sprint(c.session, " ", seq)); err != nil {
		return err
	}
	if c.seq.Store(seq); f.Type == pressEvent {
		limited, cancel := context.WithTimeout(ctx, pressTimeout)
		defer cancel()
		if err := c.call(limited, http.MethodPut, "/interactions/"+url.PathEscape(e.ID), object{"code": 0}, nil); err != nil {
			slog.Warn("a press could not be acknowledged", "error", err)
		}
	}
	return nil
}

// explain acts on the code with which the gateway closed.
func (c *connection) explain(err error) error {
	switch code := websocket.CloseStatus(err); {
	case code == 4004:
		c.forgetToken()
	case code == 4006, code == 4007, code >= 4900 && code <= 4913:
		return cmp.Or(c.take(nil, noSession), err)
	case code == 4008:
		return &channel.Error{Cause: channel.Passing, After: time.Minute, Err: err}
	case code == 4013, code == 4014:
		return channel.Expired.Mark(lang.Errorf("The bot may not receive messages and presses. Turn on its direct and group chats at q.qq.com."))
	case code == 4914, code == 4915:
		return channel.Expired.Mark(lang.Errorf("The bot is unpublished or banned. For one that is unpublished, set base_url to https://sandbox.api.sgroup.qq.com."))
	}
	return err
}
