package slack

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lanes"
	"keel/internal/lang"
)

type envelope struct {
	ID           string `json:"envelope_id"`
	Type, Reason string
	Payload      json.RawMessage
}

// Receive has no use for a cursor: what has not been acknowledged comes again.
func (a *adapter) Receive(ctx context.Context, _ string, take channel.Take) error {
	silence := a.account.Silence(time.Minute)
	asking, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	var opened struct{ URL string }
	if err := a.call(asking, "apps.connections.open", url.Values{}, &opened); err != nil {
		return err
	}
	socket, _, err := link.Dial(ctx, opened.URL, silence)
	if err != nil {
		return err
	}
	defer socket.CloseNow() //nolint:errcheck // It is over either way.

	var taking sync.Mutex
	takeInTurn := func(messages []channel.Message) error {
		taking.Lock()
		defer taking.Unlock()
		return take(messages, "")
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return watch(ctx, socket, takeInTurn) })
	group.Go(func() error {
		defer end()
		return a.listen(ctx, socket, takeInTurn)
	})
	return group.Wait()
}

// listen returns nil when Slack asks for a new connection, as it does every few hours.
func (a *adapter) listen(ctx context.Context, socket *link.Socket, take func([]channel.Message) error) error {
	for {
		var e envelope
		_, data, err := socket.Read(ctx)
		switch {
		case err != nil:
			return err
		case json.Unmarshal(data, &e) != nil:
			continue
		case e.Reason == "link_disabled":
			return lang.Errorf("Socket Mode has been turned off for the Slack app. Turn it on again.")
		case e.Type == "disconnect":
			return nil
		}
		if err = take(a.messagesIn(ctx, e)); err == nil && e.ID != "" {
			err = socket.WriteJSON(ctx, map[string]string{"envelope_id": e.ID})
		}
		if err != nil {
			return err
		}
	}
}

// watch pings, since a healthy connection can go for hours without a frame of data.
func watch(ctx context.Context, socket *link.Socket, take func([]channel.Message) error) error {
	for lanes.Sleep(ctx, socket.Silence/3) {
		limited, cancel := context.WithTimeout(ctx, socket.Silence*2/3)
		err := socket.Ping(limited)
		silent := limited.Err() != nil && ctx.Err() == nil
		cancel()
		if silent {
			return lang.Errorf("The connection has been silent for %s.", socket.Silence)
		}
		if err != nil {
			return nil //nolint:nilerr // The listener says why it broke.
		}
		if err := take(nil); err != nil {
			return err
		}
	}
	return nil
}
