package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/tmaxmax/go-sse"

	"keel/internal/lanes"
	"keel/internal/transcript"
)

const (
	// maxUpdate is far above the largest reply or answer, escaped.
	maxUpdate = 256 << 20
	// reconnectPause is how often a follower with no stream tries for one.
	reconnectPause = 100 * time.Millisecond
)

// Follow yields a session's updates after an event, with no gap and no repeat,
// until ctx ends or it yields an error. It needs an owner only while a run is
// unfinished, as those given were at that event. Otherwise it waits for one, so
// that an idle follower never takes the place of a server that is restarting.
func (c *Client) Follow(ctx context.Context, session string, after int64, unfinished ...string) iter.Seq2[transcript.Update, error] {
	return func(yield func(transcript.Update, error) bool) {
		f := follower{Client: c, session: session, after: after, unfinished: slices.Clone(unfinished)}
		for more := true; more && ctx.Err() == nil; {
			var err error
			more, err = f.stream(ctx, func(u transcript.Update) bool { return yield(u, nil) })
			if errors.Is(err, errNoOwner) {
				more = true
			} else if err != nil && ctx.Err() == nil {
				yield(transcript.Update{}, err)
			}
			if more {
				lanes.Sleep(ctx, reconnectPause)
			}
		}
	}
}

type follower struct {
	*Client
	session    string
	after      int64
	unfinished []string
}

func (f *follower) within(ctx context.Context) context.Context {
	if len(f.unfinished) > 0 {
		return ctx
	}
	return context.WithValue(ctx, visiting{}, true)
}

// stream follows one connection, and reports whether to make another.
func (f *follower) stream(ctx context.Context, tell func(transcript.Update) bool) (more bool, err error) {
	response, err := f.do(f.within(ctx), get(sessionPath(f.session)+"/events?after="+strconv.FormatInt(f.after, 10)))
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	for update := range updates(response.Body) {
		if update.Type == transcript.Broken {
			_, gone := f.Session(f.within(ctx), f.session)
			return false, cmp.Or(gone, errors.New(update.Error))
		}
		if update.Status != "" {
			f.unfinished = slices.DeleteFunc(f.unfinished, func(run string) bool { return run == update.RunID })
		}
		if update.Status.Active() {
			f.unfinished = append(f.unfinished, update.RunID)
		}
		if f.after = max(f.after, update.ID); !tell(update) {
			return false, nil
		}
	}
	return true, nil
}

// updates yields what a stream holds up to wherever it breaks off.
func updates(stream io.Reader) iter.Seq[transcript.Update] {
	return func(yield func(transcript.Update) bool) {
		for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: maxUpdate}) {
			var update transcript.Update
			if err != nil || json.Unmarshal([]byte(event.Data), &update) != nil || !yield(update) {
				return
			}
		}
	}
}
