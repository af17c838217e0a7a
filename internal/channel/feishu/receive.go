package feishu

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lanes"
)

// Receive has no use for a cursor: what has not been acknowledged comes again.
func (a *adapter) Receive(ctx context.Context, _ string, take channel.Take) error {
	silence := a.account.Silence(90 * time.Second)
	asking, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	endpoint, err := a.signIn(asking, "/callback/ws/endpoint", "AppID", "AppSecret")
	if err != nil {
		return err
	}
	address, err := url.Parse(endpoint.Data.URL)
	if err != nil {
		address = &url.URL{} // Dial refuses this without repeating the address, which holds a ticket.
	}
	socket, header, err := link.Dial(ctx, address.String(), silence)
	if err != nil {
		if reason := header.Get("Handshake-Msg"); reason != "" {
			return fmt.Errorf("%w (%s)", err, reason)
		}
		return err
	}
	defer socket.CloseNow() //nolint:errcheck // It is over either way.

	service, _ := strconv.ParseUint(address.Query().Get("service_id"), 10, 32)
	every := socket.Silence / 3
	if asked := endpoint.Data.Config.PingInterval; asked > 0 {
		every = min(every, time.Duration(asked)*time.Second)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.listen(ctx, socket, take) })
	group.Go(func() error {
		for {
			if err := socket.Write(ctx, websocket.MessageBinary, pingFrame(service)); err != nil {
				return err
			}
			if !lanes.Sleep(ctx, every) {
				return nil
			}
		}
	})
	return group.Wait()
}

func (a *adapter) listen(ctx context.Context, socket *link.Socket, take channel.Take) error {
	err, unfinished := take(nil, ""), parts{}
	for err == nil {
		var data []byte
		if data, err = socket.Next(ctx); err == nil {
			err = a.handle(ctx, socket, data, unfinished, take)
		}
	}
	return err
}

func (a *adapter) handle(ctx context.Context, socket *link.Socket, data []byte, unfinished parts, take channel.Take) error {
	began := time.Now()
	f, err := parseFrame(data)
	if err != nil {
		return err
	}
	if kind := f.headers["type"]; kind != "event" && kind != "card" {
		return take(nil, "")
	}
	payload, whole := unfinished.join(f)
	if !whole {
		return nil
	}
	if err := take(a.messagesIn(ctx, payload), ""); err != nil {
		return err
	}
	return socket.Write(ctx, websocket.MessageBinary, f.acknowledgement(strconv.FormatInt(time.Since(began).Milliseconds(), 10)))
}

// parts holds the pieces of large events, which come in any order, by event and place.
type parts map[string]map[int][]byte

func (p parts) join(f frame) (payload []byte, whole bool) {
	id := f.headers["message_id"]
	sum, _ := strconv.Atoi(f.headers["sum"])
	place, _ := strconv.Atoi(f.headers["seq"])
	if p[id] == nil {
		p[id] = map[int][]byte{}
	}
	if p[id][place] = f.payload; len(p[id]) < sum {
		return nil, false
	}
	var joined bytes.Buffer
	for _, place := range slices.Sorted(maps.Keys(p[id])) {
		joined.Write(p[id][place])
	}
	delete(p, id)
	return joined.Bytes(), true
}
