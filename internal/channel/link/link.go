// Package link is how adapters reach their platforms. Its errors never hold an
// address, which may hold a token, and say whether a request can have arrived.
package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/channel"
	"keel/internal/lang"
)

const (
	connectTimeout = 15 * time.Second
	maxReply       = 16 << 20
)

// Client has no timeout of its own: every call's context has one.
var Client = sync.OnceValue(func() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		IdleConnTimeout:     50 * time.Second,
	}}
})

// A Request is one call of a platform.
type Request struct {
	Method, URL string
	Header      http.Header
	// Body is sent as it is if it is bytes, as multipart if it is a [Form], and else as JSON.
	Body any
}

// A Form is fields, and one file under the name Field.
type Form struct {
	Fields map[string]string
	Field  string
	File   *channel.File
}

// A Reply is a whole response, of any status.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Wait returns how long a header of seconds, such as Retry-After, asks for, or else 0.
func (r Reply) Wait(header string) time.Duration {
	wait, _ := time.ParseDuration(r.Header.Get(header) + "s")
	return wait
}

// Do makes a request.
func (r Request) Do(ctx context.Context) (Reply, error) {
	response, err := r.open(ctx)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	return Reply{response.StatusCode, response.Header, body}, err
}

// Download returns the body of a success.
func (r Request) Download(ctx context.Context) (io.ReadCloser, error) {
	response, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(lang.Errorf("The download was refused with HTTP %d.", response.StatusCode), response.Body.Close())
	}
	return response.Body, nil
}

func (r Request) open(ctx context.Context) (*http.Response, error) {
	body, mediaType := encode(r.Body)
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(body))
	if err != nil {
		return nil, channel.Refused.Mark(lang.Errorf("The address is not valid: %w", withoutAddress(err)))
	}
	if mediaType != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	maps.Copy(request.Header, r.Header)
	response, err := Client().Do(request)
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, lang.Errorf("%s did not answer: %w", request.URL.Host, withoutAddress(err))
	}
	return nil, channel.Passing.Mark(lang.Errorf("%s cannot be reached: %w", request.URL.Host, withoutAddress(err)))
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// encode cannot fail, since it writes plain values to memory.
func encode(body any) (data []byte, mediaType string) {
	switch body := body.(type) {
	case nil:
		return nil, ""
	case []byte:
		return body, "application/octet-stream"
	case Form:
		var buffer bytes.Buffer
		form := multipart.NewWriter(&buffer)
		for name, value := range body.Fields {
			_ = form.WriteField(name, value)
		}
		file, _ := form.CreateFormFile(body.Field, body.File.Name)
		_, _ = file.Write(body.File.Data)
		_ = form.Close()
		return buffer.Bytes(), form.FormDataContentType()
	}
	data, _ = json.Marshal(body)
	return data, "application/json"
}
