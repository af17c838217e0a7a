package fakediscord

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A session outlives its connections, and keeps its events for a resume.
type session struct {
	id      string
	intents int
	events  []object
	line    *line
}

type line struct {
	*websocket.Conn
	hung, greeted bool
}

type command struct {
	Op int
	D  any
}

func (l *line) send(frame object) {
	if l != nil && !l.hung {
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		_ = wsjson.Write(ctx, l.Conn, frame) // The reader finds out.
	}
}

func (s *Server) gatewayURL() string { return "ws" + s.web.URL[len("http"):] + "/gateway" }

func (s *Server) dispatch(name string, data object) {
	event := object{"op": 0, "t": name, "d": data}
	intent := 1 << 12
	if data["guild_id"] != nil {
		intent = 1 << 9
	}
	switch {
	case s.session == nil && s.early != nil:
		s.early = append(s.early, event)
	case s.session != nil && (name != "MESSAGE_CREATE" || s.session.intents&intent != 0):
		event["s"] = len(s.session.events) + 1
		s.session.events = append(s.session.events, event)
		s.session.line.send(event)
	}
}

func (s *Server) connect(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // The bot may be gone.
	l := &line{Conn: conn}
	l.send(object{"op": 10, "d": object{"heartbeat_interval": 1000}})
	for code := websocket.StatusCode(0); ; {
		var c command
		err := wsjson.Read(context.Background(), conn, &c)
		s.Lock()
		switch status := websocket.CloseStatus(err); {
		case status == websocket.StatusNormalClosure, status == websocket.StatusGoingAway:
			s.endSession()
		case r.FormValue("v") != "10":
			code = s.breach(4012, "the version is not 10")
		case err == nil && !l.hung:
			code = s.obey(l, c)
		}
		if s.Unlock(); err != nil {
			return
		}
		if code != 0 {
			_ = conn.Close(code, "") // The bot may be gone.
			return
		}
	}
}

func (s *Server) breach(code websocket.StatusCode, what string) websocket.StatusCode {
	s.Breach("%s", what)
	return code
}

// obey returns the code with which the connection is to close, if it is.
func (s *Server) obey(l *line, c command) websocket.StatusCode {
	data, _ := c.D.(object)
	intents, _ := data["intents"].(float64)
	seq, _ := data["seq"].(float64)
	switch {
	case c.Op == 1:
		l.send(object{"op": 11})
	case c.Op != 2 && c.Op != 6:
		return s.breach(4001, "an opcode is unknown")
	case l.greeted:
		return s.breach(4005, "a connection was identified twice")
	case data["token"] != s.token():
		return 4004
	case c.Op == 2 && (data["properties"] == nil || int(intents)&(1<<1|1<<8|1<<15) != 0):
		return s.breach(4014, "an identify has no properties, or an intent that was not granted")
	case c.Op == 2:
		s.endSession()
		s.session, l.greeted = &session{id: s.snowflake(), intents: int(intents), line: l}, true
		s.dispatch("READY", object{"v": 10, "user": s.me(), "session_id": s.session.id, "resume_gateway_url": s.gatewayURL()})
		for _, event := range s.early {
			s.dispatch(event["t"].(string), event["d"].(object))
		}
		s.early = nil
	case s.session == nil || data["session_id"] != s.session.id:
		l.send(object{"op": 9, "d": false})
	case seq < 1 || int(seq) > len(s.session.events):
		return s.breach(4007, "a resume has a sequence number that was never sent")
	default:
		s.session.line, l.greeted = l, true
		for _, event := range s.session.events[int(seq):] {
			l.send(event)
		}
		s.dispatch("RESUMED", object{})
	}
	return 0
}

func (s *Server) endSession() {
	if s.session != nil {
		_ = s.session.line.CloseNow() // It may be closed already.
		s.session = nil
	}
}

// ExpireSession does what a long absence does: there is nothing to resume, and nothing is kept for the next.
func (s *Server) ExpireSession() {
	s.Lock()
	defer s.Unlock()
	s.endSession()
}

// Hang implements [channeltest.Fake].
func (s *Server) Hang() {
	s.Lock()
	defer s.Unlock()
	if s.session != nil {
		s.session.line.hung = true
	}
}
