package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/tmaxmax/go-sse"

	"keel/internal/transcript"
)

const (
	// maxUpdate is far above the largest reply or answer, escaped.
	maxUpdate = 256 << 20
	// reconnectPause keeps a stream that ends at once from spinning.
	reconnectPause = 50 * time.Millisecond
)

// Follow yields a session's updates after an event, with no gap and no repeat,
// until ctx ends or it yields an error.
func (c *Client) Follow(ctx context.Context, session string, after int64) iter.Seq2[transcript.Update, error] {
	return func(yield func(transcript.Update, error) bool) {
		for ctx.Err() == nil {
			response, err := c.do(ctx, get(sessionPath(session)+"/events?after="+strconv.FormatInt(after, 10))) //nolint:bodyclose // updates closes it.
			if err != nil {
				if ctx.Err() == nil {
					yield(transcript.Update{}, err)
				}
				return
			}
			for update := range updates(response.Body) {
				if update.Type == transcript.Broken {
					yield(transcript.Update{}, errors.New(update.Error))
					return
				}
				if after = max(after, update.ID); !yield(update, nil) {
					return
				}
			}
			select {
			case <-time.After(reconnectPause):
			case <-ctx.Done():
			}
		}
	}
}

// updates yields what a stream holds up to wherever it breaks off, and closes it.
func updates(stream io.ReadCloser) iter.Seq[transcript.Update] {
	return func(yield func(transcript.Update) bool) {
		defer stream.Close()
		for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: maxUpdate}) {
			var update transcript.Update
			if err != nil || json.Unmarshal([]byte(event.Data), &update) != nil || !yield(update) {
				return
			}
		}
	}
}
