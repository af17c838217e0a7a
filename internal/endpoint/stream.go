package endpoint

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// keepAlive is how long a stream may be silent. Proxies drop quieter ones.
const keepAlive = 15 * time.Second

// A Stream writes server-sent events. It reports no errors: a client that has
// gone ends the request's context.
type Stream struct {
	mu    sync.Mutex
	w     http.ResponseWriter
	timer *time.Timer
}

// NewStream starts a response of events, whose headers leave with the first
// [Stream.Flush]. It must be closed.
func NewStream(w http.ResponseWriter) *Stream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	s := &Stream{w: w}
	s.mu.Lock()
	s.timer = time.AfterFunc(keepAlive, func() {
		s.write(": keep-alive\n\n")
		s.Flush()
	})
	s.mu.Unlock()
	return s
}

// Send writes an event of JSON. An id of 0 is none.
func (s *Stream) Send(id int64, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a type that JSON cannot hold gets here.
	}
	if id == 0 {
		s.SendText(string(data))
	} else {
		s.write("id: %d\ndata: %s\n\n", id, data)
	}
}

// SendText writes an event of one line.
func (s *Stream) SendText(line string) { s.write("data: %s\n\n", line) }

func (s *Stream) write(format string, args ...any) {
	s.use(func() { fmt.Fprintf(s.w, format, args...) })
}

// Flush sends what has been written.
func (s *Stream) Flush() {
	s.use(func() {
		_ = http.NewResponseController(s.w).Flush()
		s.timer.Reset(keepAlive)
	})
}

// Close ends the stream.
func (s *Stream) Close() {
	s.use(func() {
		s.timer.Stop()
		s.w = nil
	})
}

func (s *Stream) use(open func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w != nil {
		open()
	}
}
