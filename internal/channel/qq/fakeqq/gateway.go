package fakeqq

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const heartbeat = 300 * time.Millisecond

// A session numbers the events from its first, which follows READY.
type session struct {
	id    string
	first int
}

type frame struct {
	Op int `json:"op"`
	D  any `json:"d"`
}

// A peer is one connection.
type peer struct {
	era     int
	session *session
	// next is the first event that it has not been sent.
	next int
	out  []object
}

// Kick closes the connection with a code, or with 7 asks the bot to reconnect.
func (s *Server) Kick(code int) {
	s.Lock()
	defer s.Unlock()
	s.kick = code
	s.Wake()
}

// ForgetSession leaves nothing to resume.
func (s *Server) ForgetSession() {
	s.Lock()
	defer s.Unlock()
	s.session = nil
}

// Sessions counts how often the bot has identified itself.
func (s *Server) Sessions() int {
	s.Lock()
	defer s.Unlock()
	return s.sessions
}

// Hang implements [channeltest.Fake].
func (s *Server) Hang() {
	s.Lock()
	defer s.Unlock()
	s.era++
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // It may be closed.
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	s.Lock()
	p := &peer{era: s.era, out: []object{{"op": 10, "d": object{"heartbeat_interval": heartbeat.Milliseconds()}}}}
	s.present, s.kick = p, 0
	s.Unlock()
	go func() {
		defer cancel()
		for s.listen(ctx, conn, p) {
		}
	}()
	for ctx.Err() == nil {
		frames, code, changed := s.due(p)
		for _, f := range frames {
			_ = wsjson.Write(ctx, conn, f)
		}
		if code != 0 {
			_ = conn.Close(websocket.StatusCode(code), "")
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// listen takes one frame. A bot that sends no heartbeats is cut off.
func (s *Server) listen(ctx context.Context, conn *websocket.Conn, p *peer) bool {
	ctx, cancel := context.WithTimeout(ctx, 20*heartbeat)
	defer cancel()
	var f frame
	if wsjson.Read(ctx, conn, &f) != nil {
		return false
	}
	s.Lock()
	defer s.Unlock()
	if p.era == s.era {
		s.hear(p, f)
		s.Wake()
	}
	return true
}

// due returns what a connection is to be sent, and the code with which it is then closed.
func (s *Server) due(p *peer) (frames []object, code int, changed <-chan struct{}) {
	s.Lock()
	defer s.Unlock()
	if p.era != s.era {
		return nil, 0, s.Changed()
	}
	s.catchUp(p)
	if frames, p.out = p.out, nil; p == s.present {
		code, s.kick = s.kick, 0
	}
	if code == 7 {
		frames, code = append(frames, object{"op": 7}), 0
	}
	return frames, code, s.Changed()
}

func (s *Server) catchUp(p *peer) {
	for ; s.kick == 0 && p.session != nil && p.session == s.session && p.next < len(s.events); p.next++ {
		event := maps.Clone(s.events[p.next])
		event["s"] = p.next - p.session.first + 2
		p.out = append(p.out, event)
	}
}

func (s *Server) hear(p *peer, f frame) {
	d, _ := f.D.(object)
	switch {
	case f.Op == 1:
		if seq, ok := f.D.(float64); ok && p.session != nil && p.session == s.session {
			s.confirm(p, seq)
		}
		p.out = append(p.out, object{"op": 11})
	case f.Op != 2 && f.Op != 6 || p.session != nil:
		s.Breach("the opcode %d", f.Op)
		s.kick = 4001
	case d["token"] != "QQBot "+s.accessToken():
		s.kick = 4004
	case f.Op == 2 && d["intents"] != float64(1<<25|1<<26):
		s.Breach("the intents %v", d["intents"])
		s.kick = 4014
	case f.Op == 2:
		s.sessions++
		s.session = &session{fmt.Sprint("session-", s.sessions), s.confirmed}
		p.session, p.next = s.session, s.confirmed
		p.out = append(p.out, object{"op": 0, "s": 1, "t": "READY", "d": object{"session_id": s.session.id, "user": object{"id": "BOT"}}})
	case s.session == nil || d["session_id"] != s.session.id:
		p.out = append(p.out, object{"op": 9, "d": false})
	default:
		seq, _ := d["seq"].(float64)
		p.session = s.session
		p.next = s.confirm(p, seq)
		s.catchUp(p)
		p.out = append(p.out, object{"op": 0, "t": "RESUMED", "d": ""})
	}
}

// confirm returns the event that follows a seq.
func (s *Server) confirm(p *peer, seq float64) int {
	next := p.session.first + int(seq) - 1
	if seq < 1 || next > len(s.events) {
		s.Breach("the seq %v was never sent", seq)
		s.kick = 4007
		return 0
	}
	s.confirmed = max(s.confirmed, next)
	return next
}
