package link

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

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
)

// An Event is a gateway's frame.
type Event struct {
	Op   int             `json:"op"`
	Seq  int64           `json:"s"`
	Type string          `json:"t"`
	ID   string          `json:"id"`
	Data json.RawMessage `json:"d"`
}

// A Gateway is one connection in the protocol that several platforms share:
// numbered events, heartbeats, and a session that a later connection can resume.
type Gateway struct {
	Socket *Socket
	Token  string
	// Session is the one to resume after Seq. With none, one is begun with the token and Identity.
	Session  string
	Seq      int64
	Identity map[string]any

	// Dispatch must store an event. Alive is told of each heartbeat's answer, and Forget that the session is over.
	Dispatch      func(context.Context, Event) error
	Alive, Forget func() error

	stored atomic.Int64
}

// Run follows the gateway, and closes the socket. It returns nil when it is asked to connect again.
func (g *Gateway) Run(ctx context.Context) (err error) {
	g.stored.Store(g.Seq)
	var beating sync.WaitGroup
	defer beating.Wait()
	defer g.Socket.CloseNow() //nolint:errcheck // A polite close would end the session.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for err == nil {
		var e Event
		if e, err = g.next(ctx); err != nil {
			return err
		}
		switch e.Op {
		case opHello:
			if err = g.greet(ctx); err == nil {
				beating.Go(func() { g.keepAlive(ctx, e.Data) })
			}
		case opHeartbeat:
			err = g.beat(ctx)
		case opAck:
			err = g.Alive()
		case opDispatch:
			if e.Seq == 0 {
				e.Seq = g.stored.Load()
			}
			if err = g.Dispatch(ctx, e); err == nil {
				g.stored.Store(e.Seq)
			}
		case opReconnect:
			return nil
		case opInvalid:
			if string(e.Data) == "true" { // It can still be resumed.
				return nil
			}
			return g.Forget()
		}
	}
	return err
}

func (g *Gateway) next(ctx context.Context) (e Event, err error) {
	data, err := g.Socket.Next(ctx)
	if err != nil {
		return e, err
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return e, lang.Errorf("The gateway sent something that cannot be read: %w", err)
	}
	return e, nil
}

func (g *Gateway) send(ctx context.Context, op int, data any) error {
	return g.Socket.WriteJSON(ctx, map[string]any{"op": op, "d": data})
}

func (g *Gateway) greet(ctx context.Context) error {
	if g.Session != "" {
		return g.send(ctx, opResume, map[string]any{"token": g.Token, "session_id": g.Session, "seq": g.Seq})
	}
	g.Identity["token"] = g.Token
	return g.send(ctx, opIdentify, g.Identity)
}

// keepAlive leaves it to the socket to notice that nothing answers.
func (g *Gateway) keepAlive(ctx context.Context, hello json.RawMessage) {
	var asked struct {
		Interval uint32 `json:"heartbeat_interval"`
	}
	_ = json.Unmarshal(hello, &asked) // The interval has a floor.
	for ticks := time.Tick(min(max(time.Duration(asked.Interval)*time.Millisecond, 100*time.Millisecond), g.Socket.Silence/2)); ; {
		select {
		case <-ticks:
			_ = g.beat(ctx) // The reader finds out.
		case <-ctx.Done():
			return
		}
	}
}

func (g *Gateway) beat(ctx context.Context) error {
	if seq := g.stored.Load(); seq > 0 {
		return g.send(ctx, opHeartbeat, seq)
	}
	return g.send(ctx, opHeartbeat, nil)
}
