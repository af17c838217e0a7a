package qq

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

const (
	// intents ask for direct and group messages, and for presses.
	intents = 1<<25 | 1<<26
	// noSession is a cursor, since an empty one would leave the old in place.
	noSession = "none"

	usualSilence = 90 * time.Second
	pressTimeout = 5 * time.Second
)

// A connection is one socket to the gateway. Its cursor is its session and seq.
type connection struct {
	*adapter
	take    channel.Take
	session string
}

func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) (err error) {
	silence := a.settings.Silence(usualSilence)
	limited, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	var address struct{ URL string }
	if err := a.call(limited, http.MethodGet, "/gateway", nil, &address); err != nil {
		return err
	}
	c := &connection{adapter: a, take: take}
	gateway := link.Gateway{
		Identity: object{"intents": intents, "shard": []int{0, 1}},
		Dispatch: c.dispatch, Alive: func() error { return take(nil, "") }, Forget: func() error { return take(nil, noSession) },
	}
	if _, err := fmt.Sscan(cursor, &c.session, &gateway.Seq); err == nil {
		gateway.Session = c.session
	}
	if gateway.Token, err = a.authorization(limited); err != nil {
		return err
	}
	if gateway.Socket, _, err = link.Dial(ctx, address.URL, silence); err != nil {
		return err
	}
	return c.explain(gateway.Run(ctx))
}

func (c *connection) dispatch(ctx context.Context, f link.Event) error {
	var e event
	_ = json.Unmarshal(f.Data, &e) // What fits is kept, and RESUMED has only an empty string.
	if f.Type == "READY" {
		c.session = e.Session
	}
	if err := c.take(e.messages(f), fmt.Sprint(c.session, " ", f.Seq)); err != nil {
		return err
	}
	if f.Type == pressEvent {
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
