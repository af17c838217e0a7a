package provider

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"

	"keel/internal/model"
	"keel/internal/model/wire"
)

const (
	// maxReply bounds the text, reasoning and arguments of one reply, and any
	// one event of its stream.
	maxReply = 8 << 20
	// drainTimeout is how long a finished stream gets to close, so that its
	// connection can be used again.
	drainTimeout = 250 * time.Millisecond
)

var errNotAStream = errors.New("not a stream")

// Stream implements [model.Model]. emit may be nil.
func (c *Client) Stream(ctx context.Context, session string, body []byte, emit func(model.Delta)) (model.Reply, error) {
	key, _ := c.keys.choose()
	reply, err := c.stream(ctx, key, session, body, emit)
	return reply, c.keys.judge(key, err)
}

func (c *Client) stream(ctx context.Context, key int, session string, body []byte, emit func(model.Delta)) (model.Reply, error) {
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(c.idleTimeout, cancel)
	defer watchdog.Stop()

	builder := wire.NewBuilder(emit)
	response, err := c.send(attempt, key, http.MethodPost, c.endpoint(c.api.path, c.api.query), session, body)
	if err == nil {
		defer response.Body.Close()
		err = c.read(response, builder, watchdog)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return model.Reply{}, ctx.Err()
	case err != nil && attempt.Err() != nil:
		return model.Reply{}, c.stalled()
	case err != nil:
		return model.Reply{}, err
	case c.contextWindow > 0 && builder.Usage.Input >= c.contextWindow:
		// GLM and Ollama drop what does not fit, and answer as if they had not.
		return model.Reply{}, c.overflowed()
	}
	watchdog.Reset(drainTimeout)
	_, _ = io.Copy(io.Discard, response.Body) // The reply is whole already.
	reply, err := builder.Reply(&c.Target)
	if err != nil {
		return model.Reply{}, c.cutOff()
	}
	return reply, nil
}

// read decodes a response until its reply is whole, and holds off the watchdog
// whenever that reply grows.
func (c *Client) read(response *http.Response, builder *wire.Builder, watchdog *time.Timer) error {
	decode := c.api.protocol.Decoder(&c.Target, builder)
	var failure error
	for data, err := range events(response) {
		size := builder.Size()
		if err == nil {
			err = decode(data)
		}
		if failure = err; failure != nil || builder.Size() > maxReply {
			break
		}
		if builder.Size() > size {
			watchdog.Reset(c.idleTimeout)
		}
	}
	switch fault, isFault := errors.AsType[wire.Fault](failure); {
	case isFault:
		return c.refused(parseRefusal(response.StatusCode, response.Header, []byte(fault)))
	case builder.Size() > maxReply || errors.Is(failure, bufio.ErrTooLong):
		return c.tooLong()
	case builder.Ended(): // At worst the usage is lost.
		return nil
	case errors.Is(failure, errNotAStream):
		return c.notAnAPI()
	default:
		return c.cutOff()
	}
}

// events yields the data of a response's events. A body that is plain JSON, as
// an error inside a 200 may be, counts as one event for each value.
func events(response *http.Response) iter.Seq2[[]byte, error] {
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return serverEvents(response.Body)
	}
	body := bufio.NewReader(response.Body)
	for {
		switch first, err := body.Peek(1); {
		case err == nil && wire.Blank(string(first)):
			_, _ = body.Discard(1) // It has been read.
		case err == nil && bytes.ContainsAny(first, "{[<"):
			return jsonValues(body)
		default:
			return serverEvents(body)
		}
	}
}

func serverEvents(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		// Some servers leave out the blank line after their last event.
		terminated := io.MultiReader(body, strings.NewReader("\n\n"))
		for event, err := range sse.Read(terminated, &sse.ReadConfig{MaxEventSize: maxReply}) {
			data := strings.TrimSpace(event.Data)
			if event.Type == "error" {
				err = wire.Fault(data)
			}
			// Data that is not JSON is some gateway's keep-alive.
			isJSON := strings.HasPrefix(data, "{") || strings.HasPrefix(data, "[")
			if (isJSON || err != nil) && !yield([]byte(data), err) {
				return
			}
		}
	}
}

func jsonValues(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoder := json.NewDecoder(io.LimitReader(body, maxReply))
		for {
			var value json.RawMessage
			err := decoder.Decode(&value)
			if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || errors.Is(err, io.EOF) {
				err = errNotAStream
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}
