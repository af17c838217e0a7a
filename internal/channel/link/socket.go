package link

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"keel/internal/lang"
)

// A Socket is a WebSocket on which silence is a failure.
type Socket struct {
	*websocket.Conn
	// Silence is how long Next waits.
	Silence time.Duration
}

// Dial opens a socket. A refusal comes with its headers.
func Dial(ctx context.Context, address string, silence time.Duration) (*Socket, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, min(silence, 2*connectTimeout))
	defer cancel()
	conn, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: Client()}) //nolint:bodyclose // The library closes it.
	var header http.Header
	if response != nil {
		header = response.Header
	}
	if err != nil {
		return nil, header, lang.Errorf("The connection could not be opened: %w", withoutAddress(err))
	}
	conn.SetReadLimit(maxReply)
	return &Socket{conn, silence}, header, nil
}

// Next returns the next frame. [websocket.CloseStatus] gives the code of a close.
func (s *Socket) Next(ctx context.Context) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, s.Silence)
	defer cancel()
	_, data, err := s.Read(limited)
	if err != nil && ctx.Err() == nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = lang.Errorf("The connection has been silent for %s.", s.Silence)
	}
	return data, err
}

// WriteJSON sends a frame of text.
func (s *Socket) WriteJSON(ctx context.Context, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Write(ctx, websocket.MessageText, data)
}
