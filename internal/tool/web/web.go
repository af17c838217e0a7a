// Package web has the tools that search the web and read its pages, and what they share with the
// browser. They reach only public addresses, unless the user has allowed another, and all that they bring is untrusted.
package web

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"keel/internal/document"
	"keel/internal/permission"
	"keel/internal/sandbox/proxy"
	"keel/internal/tool"
	"keel/internal/websearch"
)

// Group returns the tools that search and fetch.
func Group(searcher websearch.Searcher, trail Trail, documents document.Reader) tool.Group {
	return tool.Fixed("web", "search it, read a page", searchTool(searcher), fetchTool(trail, documents))
}

// An Address is the arguments that name a page.
type Address struct {
	URL     string `json:"url" minLength:"1" maxLength:"8000"`
	Private bool   `json:"private,omitempty" doc:"Ask the user to allow a private or local host"`
}

// Parse returns the page's address, with its host as DNS has it. Without a scheme it is https.
func (a Address) Parse() (*url.URL, error) {
	text := strings.TrimSpace(a.URL)
	if scheme, rest, _ := strings.Cut(text, ":"); rest == "" || strings.ContainsAny(scheme, "./[") || '0' <= rest[0] && rest[0] <= '9' {
		text = "https://" + text
	}
	page, err := url.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("that is not an address: %w", errors.Unwrap(err))
	}
	return page, normalize(page)
}

func normalize(page *url.URL) error {
	if page.Scheme != "http" && page.Scheme != "https" || page.Hostname() == "" {
		return fmt.Errorf("only http and https addresses can be opened, and %.200q is none. For a file, use read", page)
	}
	host, err := idna.Punycode.ToASCII(strings.TrimSuffix(strings.ToLower(page.Hostname()), "."))
	page.Host = strings.TrimSuffix(net.JoinHostPort(host, page.Port()), ":")
	page.RawQuery = escapeQuery(page.RawQuery)
	return err
}

// escapeQuery escapes what a browser would, and leaves what is escaped already.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || b == '"' || b == '<' || b == '>' {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// Targets asks for the host, if the call does.
func (a Address) Targets() []permission.Target {
	page, err := a.Parse()
	if err != nil || !a.Private {
		return nil
	}
	return []permission.Target{permission.Net.Of(net.JoinHostPort(page.Hostname(), strconv.Itoa(permission.Port(page))))}
}

// Proxy returns the way to the web for one who is judged by visit, which is as [tool.Env.Visit].
func Proxy(visit func(host string, port int, private bool) error, refused func(proxy.Refusal)) *proxy.Proxy {
	return &proxy.Proxy{
		Reach:   func(host string, port int) error { return visit(host, port, false) },
		Private: func(host string, port int) error { return visit(host, port, true) },
		Refused: refused,
	}
}

// Explain returns a refused connection in words for the model, and any other error as it is.
func Explain(err error) error {
	refusal, ok := errors.AsType[*proxy.Refusal](err)
	if ok && errors.Is(refusal.Why, permission.ErrPrivate) {
		return fmt.Errorf("refused: %w. If they want it opened, give that very host with private=true, which asks them in any mode but full; or they can add it to permissions.allow_hosts", refusal.Why)
	} else if ok {
		return fmt.Errorf("refused: %s: %w", refusal.Host, refusal.Why)
	}
	return err
}
