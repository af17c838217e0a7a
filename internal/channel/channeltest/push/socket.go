package push

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const deadline = 3 * time.Second

// A Wire is a platform's format on the socket. Its functions are called under the lock.
type Wire struct {
	Type websocket.MessageType
	// Admit checks the request for a socket, and answers it if it is refused.
	Admit    func(http.ResponseWriter, *http.Request) bool
	Greeting []byte
	// Wrap returns the frames that offer an event, which the bot acknowledges by the number.
	Wrap func(number int, payload []byte) [][]byte
	// Read returns the number that a frame acknowledges, if any, and any frame that answers it.
	Read func(frame []byte) (number int, answer []byte)
}

type event struct {
	id      string
	payload []byte
	done    bool
}

// A line is one connection of the bot's.
type line struct {
	Wire
	conn *websocket.Conn
	hung atomic.Bool
	// open holds the events that await their acknowledgement.
	open map[int]*event
}

// Listen accepts sockets at a path. Events go to the latest.
func (p *Platform) Listen(path string, wire Wire) {
	p.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		l := p.accept(w, r, wire)
		if l == nil {
			return
		}
		for {
			kind, frame, err := l.conn.Read(context.Background())
			if !p.read(l, kind, frame, err) {
				return
			}
		}
	})
}

func (p *Platform) accept(w http.ResponseWriter, r *http.Request, wire Wire) *line {
	p.Lock()
	defer p.Unlock()
	if !wire.Admit(w, r) {
		return nil
	}
	l := &line{Wire: wire, open: map[int]*event{}}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		OriginPatterns: []string{"*"}, // The ticket admits a bot, and some SDKs name an origin.
		OnPingReceived: func(context.Context, []byte) bool { return !l.hung.Load() },
	})
	if err != nil {
		return nil
	}
	conn.SetReadLimit(-1)
	l.conn, p.line = conn, l
	l.write(wire.Greeting)
	for _, e := range p.events {
		if !e.done {
			p.offer(e)
		}
	}
	return l
}

func (p *Platform) read(l *line, kind websocket.MessageType, frame []byte, err error) (more bool) {
	p.Lock()
	defer p.Unlock()
	switch {
	case err != nil:
		_ = l.conn.CloseNow()
		if p.line == l {
			p.line = nil
		}
	case l.hung.Load():
	case kind != l.Type:
		p.Refuse("a frame is a %s", kind)
	default:
		number, answer := l.Read(frame)
		l.write(answer)
		if e := l.open[number]; e != nil {
			e.done = true
			delete(l.open, number)
		} else if number != 0 {
			p.Refuse("%d was acknowledged, but is not open", number)
		}
	}
	return err == nil
}

func (l *line) write(frame []byte) {
	if frame != nil {
		ctx, cancel := context.WithTimeout(context.Background(), deadline)
		defer cancel()
		_ = l.conn.Write(ctx, l.Type, frame) // The reader finds out.
	}
}

// Push offers an event now, or when the bot next connects.
func (p *Platform) Push(id string, payload []byte) {
	e := &event{id: id, payload: payload}
	p.events = append(p.events, e)
	p.offer(e)
}

func (p *Platform) offer(e *event) {
	l := p.line
	if e.done = false; l == nil || l.hung.Load() {
		return
	}
	p.offers++
	number := p.offers
	l.open[number] = e
	for _, frame := range l.Wrap(number, e.payload) {
		l.write(frame)
	}
	time.AfterFunc(deadline, func() {
		p.Lock()
		defer p.Unlock()
		if p.line == l && !l.hung.Load() && l.open[number] != nil {
			p.Refuse("%s was not acknowledged within %s", e.id, deadline)
			p.offer(e)
		}
	})
}

// Unacknowledged counts the events that would be offered to a new connection.
func (p *Platform) Unacknowledged() (n int) {
	p.Lock()
	defer p.Unlock()
	for _, e := range p.events {
		if !e.done {
			n++
		}
	}
	return n
}

// Redeliver implements [channeltest.Fake].
func (p *Platform) Redeliver(id string) {
	p.Lock()
	defer p.Unlock()
	for _, e := range p.events {
		if e.id == id {
			p.offer(e)
		}
	}
}

// Hang implements [channeltest.Fake].
func (p *Platform) Hang() {
	p.Lock()
	defer p.Unlock()
	if p.line != nil {
		p.line.hung.Store(true)
	}
}

func (p *Platform) cut() {
	if p.line != nil {
		_ = p.line.conn.CloseNow()
		p.line = nil
	}
}
