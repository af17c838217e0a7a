// Package client is how commands talk to the owner of the data directory. It
// outlasts that owner: a request that is safe to repeat is repeated, and a
// stream is resumed, on whichever process the dialler reaches next.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
)

const (
	// attempts is how many owners in a row may vanish under one request.
	attempts = 10
	// overdue is how long the first request may take before that is remarked on.
	overdue = 2 * time.Second
)

// A Client calls the API. Its errors are sentences, marked with a [fault.Kind].
type Client struct {
	// Source says where its messages and answers come from.
	Source string

	owner     Owner
	transport *http.Transport
	begun     atomic.Bool
}

// An Owner is the way to whichever process owns the data directory.
type Owner interface {
	// Dial connects to it. If there is none, this process becomes it.
	Dial(context.Context) (net.Conn, error)
	// Visit connects to it, and fails if there is none.
	Visit() (net.Conn, error)
	// Overdue is told that the first request is still unanswered, as it stays
	// for as long as the owner is suspended.
	Overdue()
}

// A dialError is a failure to find an owner, which trying again would not mend.
type dialError struct{ error }

// visiting marks the context of a request that is not worth becoming the owner
// for. With no owner, it fails with errNoOwner.
type visiting struct{}

var errNoOwner = errors.New("no process owns the data directory")

// New returns a client of an owner.
func New(owner Owner) *Client {
	return &Client{Source: "terminal", owner: owner, transport: &http.Transport{DisableCompression: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := dial(ctx, owner)
		if err != nil {
			return nil, dialError{err}
		}
		return conn, nil
	}}}
}

func dial(ctx context.Context, owner Owner) (net.Conn, error) {
	if ctx.Value(visiting{}) == nil {
		return owner.Dial(ctx)
	}
	conn, err := owner.Visit()
	if err != nil {
		return nil, errNoOwner
	}
	return conn, nil
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// do returns a response that is a success.
func (c *Client) do(ctx context.Context, r request) (*http.Response, error) {
	if !c.begun.Swap(true) {
		defer time.AfterFunc(overdue, c.owner.Overdue).Stop()
	}
	var earlier error
	for attempt := 1; ; attempt++ {
		response, err := c.send(ctx, r)
		if failed, ok := errors.AsType[dialError](err); ok {
			return nil, failed.error
		}
		again := !r.once // Even a 503 may come after the work, as from an app that crashes halfway.
		if err == nil {
			if response.StatusCode < http.StatusMultipleChoices {
				return response, nil
			}
			again, err = again && response.StatusCode == http.StatusServiceUnavailable, problem(response)
		} else {
			err = lang.Errorf("The connection to Keel was lost: %w", err)
		}
		if earlier != nil && r.method == http.MethodDelete && fault.KindOf(err) == fault.NotFound {
			return nil, earlier // That attempt deleted it, and its failure says what is left undone.
		} else if !again || attempt == attempts {
			return nil, err
		}
		earlier = err
		if !lanes.Sleep(ctx, time.Duration(attempt)*10*time.Millisecond) {
			return nil, context.Cause(ctx)
		}
	}
}

func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	var content io.Reader
	switch body := r.body.(type) {
	case nil:
	case []byte:
		content = bytes.NewReader(body)
	case *io.SectionReader: // Each attempt reads it from its start.
		content = io.NewSectionReader(body.Outer())
	default:
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	req, err := http.NewRequestWithContext(ctx, r.method, "http://keel"+r.path, content)
	if err != nil {
		return nil, err
	}
	return c.transport.RoundTrip(req)
}

func problem(response *http.Response) error {
	defer response.Body.Close()
	if response.StatusCode == http.StatusTemporaryRedirect { // The router has cleaned such a part out of the path.
		return fault.Invalid.Mark(lang.Errorf("An id or a name cannot be empty, or only dots."))
	}
	p := huma.ErrorModel{Detail: response.Status}
	_ = json.NewDecoder(response.Body).Decode(&p) // The status is better than nothing.
	return endpoint.KindOf(response.StatusCode).Mark(errors.New(p.Detail))
}
