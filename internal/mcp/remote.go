package mcp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/lang"
	"keel/internal/mcp/oauth"
)

// errForgotten is a server's refusal of a connection that it no longer knows,
// as after a restart. It has not acted on the request.
var errForgotten = errors.New("it no longer knows this connection")

func (s *server) remote() sdk.Transport {
	client := &http.Client{Transport: courier{s}}
	if s.settings.SSE {
		return &sdk.SSEClientTransport{Endpoint: s.settings.URL, HTTPClient: client}
	}
	return &sdk.StreamableClientTransport{Endpoint: s.settings.URL, HTTPClient: client}
}

// A courier takes requests to a server with its headers and its token, and to nowhere else.
type courier struct{ *server }

func (c courier) RoundTrip(r *http.Request) (*http.Response, error) {
	if own, _ := url.Parse(c.settings.URL); r.URL.Scheme != own.Scheme || r.URL.Host != own.Host { // It has been checked.
		return nil, lang.Errorf("it redirects to %s://%s; if you trust that, make it the url", r.URL.Scheme, r.URL.Host)
	}
	r = r.Clone(r.Context())
	for name, value := range c.settings.Headers {
		r.Header.Set(name, value)
	}
	send, fixedKey := c.account.Send, r.Header.Get("Authorization") != ""
	if fixedKey {
		send = http.DefaultTransport.RoundTrip
	}
	response, err := send(r)
	if err == nil {
		response.Body = newExactBody(response)
	}
	if err != nil || r.Method != http.MethodPost && !c.settings.SSE { // A server may refuse its optional stream.
		return response, err
	}
	switch challenge := oauth.ChallengeIn(response); {
	case challenge != nil && fixedKey:
		err = lang.Errorf("it refused its Authorization header (%s); check the token", response.Status)
	case challenge != nil:
		c.amend(func(m *memo) { m.Challenge = challenge })
		err = challenge
	case r.Header.Get("Mcp-Session-Id") != "" && forgets(response):
		err = errForgotten
	default:
		return response, nil
	}
	response.Body.Close()
	return nil, err
}

// forgets reports whether a response disowns the connection. The protocol asks
// for 404, and many servers answer 400.
func forgets(response *http.Response) bool {
	if response.StatusCode != http.StatusBadRequest {
		return response.StatusCode == http.StatusNotFound
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // What arrived is all there is to judge.
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(bytes.ToLower(body), []byte("session"))
}
