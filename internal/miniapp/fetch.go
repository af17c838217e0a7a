package miniapp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"keel/internal/miniapp/runner"
	"keel/internal/permission"
	"keel/internal/tool/web"
)

// A payload is the body of a request or an answer, as the module 'keel' packs it.
type payload struct {
	Type string `json:"type"`
	// One of these is empty.
	Text string `json:"text"`
	Body []byte `json:"body"`
}

func (p payload) bytes() []byte { return append(p.Body, p.Text...) }

type fetchRequest struct {
	URL, Method string
	Headers     map[string]string
	payload
}

type fetchResponse struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"body"`
}

func (g *grant) fetch(in fetchRequest) (deed, error) {
	method := strings.ToUpper(cmp.Or(in.Method, http.MethodGet))
	address, err := url.Parse(in.URL)
	switch {
	case err != nil || address.Scheme != "https" && address.Scheme != "http":
		return nil, fmt.Errorf("%.200q is not an http or https URL", in.URL)
	case g.readOnly && method != http.MethodGet && method != http.MethodHead:
		return nil, errors.New("a tool whose effect is read can only GET")
	}
	return func(ctx context.Context) (any, error) {
		request, err := http.NewRequestWithContext(ctx, method, in.URL, bytes.NewReader(in.bytes()))
		if err != nil {
			return nil, err
		}
		if in.Type != "" {
			request.Header.Set("Content-Type", in.Type)
		}
		for name, value := range in.Headers {
			request.Header.Set(name, value)
		}
		return g.send(request)
	}, g.covers(address.Hostname(), permission.Port(address))
}

func (g *grant) covers(host string, port int) error {
	wanted := strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(port)), ":443")
	return needs(permission.Covers(g.Hosts, host, port), fmt.Sprintf(`"hosts": [%.200q]`, wanted))
}

func (g *grant) send(request *http.Request) (fetchResponse, error) {
	rules, err := g.app.Engine.Rules.Policy(request.Context(), permission.Scope{Agent: permission.DefaultAgent}, permission.Auto)
	if err != nil {
		return fetchResponse{}, err
	}
	client := http.Client{Transport: web.Transport(func(host string, port int, private bool) error {
		// A review shows that a number is private. A name could be made to lead anywhere, so there it takes a rule of the user's.
		_, named := netip.ParseAddr(host)
		err := cmp.Or(g.covers(host, port), rules.Visit(host, port, private && named != nil && host != "localhost"))
		if errors.Is(err, permission.ErrPrivate) {
			return errors.New("it leads to a private address, so it must be in permissions.allow_hosts too")
		}
		return err
	})}
	response, err := client.Do(request)
	if err != nil {
		return fetchResponse{}, err
	}
	defer response.Body.Close()
	g.fetched.Store(true)
	got := fetchResponse{Status: response.StatusCode, Headers: map[string]string{}}
	for name, values := range response.Header {
		got.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	if got.Body, err = io.ReadAll(io.LimitReader(response.Body, runner.MaxValue+1)); len(got.Body) > runner.MaxValue {
		err = fmt.Errorf("the response is over the limit of %d MB", runner.MaxValue>>20)
	}
	return got, err
}
