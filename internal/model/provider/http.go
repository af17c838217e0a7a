package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	connectTimeout = 15 * time.Second
	// maxErrorBody is as much of a refusal as is read.
	maxErrorBody = 64 << 10
	// maxWholeBody limits a reply that is not streamed.
	maxWholeBody = 16 << 20
)

// httpClient is shared, so that all sessions reuse one pool of connections. It
// has no overall timeout: a reply may take as long as it keeps arriving.
var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			// Without pings, every retry would go down the same dead connection.
			HTTP2:               &http.HTTP2Config{SendPingTimeout: time.Minute},
			MaxIdleConnsPerHost: 128,
			IdleConnTimeout:     90 * time.Second,
			// Most requests then leave in one write.
			WriteBufferSize: 32 << 10,
			// A compressing gateway holds events back.
			DisableCompression: true,
		},
		// A redirect would carry the key's header to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

// endpoint returns the URL of a path under the base, whose own query is kept.
func (c *Client) endpoint(path, query string) *url.URL {
	address := c.base.JoinPath(path)
	address.RawQuery = strings.Trim(address.RawQuery+"&"+query, "&")
	return address
}

// send makes a request with one of the keys. It returns a successful response, or else a [*model.Error].
func (c *Client) send(ctx context.Context, key int, method string, address *url.URL, session string, body []byte) (*http.Response, error) {
	return c.sendAs(ctx, key, method, address, session, payload{data: body})
}

// A payload is a request's body, which is JSON unless it has a type.
type payload struct {
	data        []byte
	contentType string
}

func (c *Client) sendAs(ctx context.Context, key int, method string, address *url.URL, session string, body payload) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body.data))
	if err != nil {
		return nil, c.notAnAPI()
	}
	request.Header = c.keys.headers[key]
	if name := c.Target.Rules.SessionHeader; name != "" {
		request.Header = request.Header.Clone()
		request.Header.Set(name, url.QueryEscape(session))
	}
	if body.contentType != "" {
		request.Header = request.Header.Clone()
		request.Header.Set("Content-Type", body.contentType)
	}
	response, err := c.http.Do(request)
	switch {
	case err != nil && connected.Load():
		return nil, c.cutOff()
	case err != nil:
		return nil, c.unreachable(request, err)
	case response.StatusCode >= http.StatusMultipleChoices:
		defer response.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The status says enough without it.
		return nil, c.refused(parseRefusal(response.StatusCode, response.Header, text))
	}
	return response, nil
}

// sendWithAnyKey makes a request with the first key that works.
func (c *Client) sendWithAnyKey(ctx context.Context, method, path, query string, body payload) (*http.Response, error) {
	for {
		key, _ := c.keys.choose()
		response, err := c.sendAs(ctx, key, method, c.endpoint(path, query), path, body)
		if !hasNextKey(c.keys.judge(key, err)) {
			return response, err
		}
	}
}

// exchange makes a request, and decodes its JSON reply.
func (c *Client) exchange(ctx context.Context, method, path, query string, body []byte, reply any) error {
	response, err := c.sendWithAnyKey(ctx, method, path, query, payload{data: body})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if json.NewDecoder(io.LimitReader(response.Body, maxWholeBody)).Decode(reply) != nil {
		return c.notAnAPI()
	}
	return nil
}
