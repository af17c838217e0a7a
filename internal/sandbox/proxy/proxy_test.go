package proxy

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"testing"

	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

// pretend makes every name resolve to the addresses, and sets Keel's own proxy.
func pretend(t *testing.T, upstream *url.URL, addresses ...string) {
	realLookUp, realUpstream := lookUp, upstreamFor
	t.Cleanup(func() { lookUp, upstreamFor = realLookUp, realUpstream })
	upstreamFor = http.ProxyURL(upstream)
	lookUp = func(context.Context, string, string) (found []netip.Addr, err error) {
		for _, address := range addresses {
			found = append(found, netip.MustParseAddr(address))
		}
		if found == nil {
			return nil, errors.New("no such host")
		}
		return found, nil
	}
}

func allowing(hosts ...string) *Proxy {
	return &Proxy{Refused: func(Refusal) {}, Reach: func(host string, _ int) error {
		if slices.Contains(hosts, host) {
			return nil
		}
		return errors.New("not granted")
	}}
}

// ask sends a proxy a request, and returns the status and the body.
func ask(t *testing.T, p *Proxy, login *url.Userinfo, request string) string {
	t.Helper()
	near, far := net.Pipe()
	defer near.Close()
	p.Serve(t.Context(), far, login)
	_, err := io.WriteString(near, request+"\r\nHost: elsewhere.test\r\n\r\n")
	must(t, err)
	reply, err := http.ReadResponse(bufio.NewReader(near), nil)
	must(t, err)
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body) // A tunnel ends as it likes.
	return fmt.Sprint(reply.StatusCode, " ", string(body))
}

func TestANameCannotLeadToThisMachine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host) }))
	defer server.Close()
	port := server.Listener.Addr().(*net.TCPAddr).Port
	pretend(t, nil, "::ffff:127.0.0.1")
	request := fmt.Sprintf("GET http://Name.test:%d/ HTTP/1.1", port)
	for want, p := range map[string]*Proxy{
		"403 Keel's sandbox blocked the connection to name.test:%d\n": {Refused: func(Refusal) {}},
		"403 Keel's sandbox blocked the connection to 127.0.0.1:%d\n": allowing("name.test"),
		"200 Name.test:%d": allowing("name.test", "127.0.0.1"),
	} {
		if got := ask(t, p, nil, request); got != fmt.Sprintf(want, port) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatIsNearby(t *testing.T) {
	cases := map[string]bool{"127.0.0.2": true, "::1": true, "0.0.0.0": true, "169.254.0.1": true, "fe80::1": true, "203.0.113.9": false}
	own, err := net.InterfaceAddrs()
	must(t, err)
	for _, address := range own {
		cases[address.(*net.IPNet).IP.String()] = true
	}
	for address, want := range cases {
		if nearby(netip.MustParseAddr(address)) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestKeelsOwnProxyIsUsed(t *testing.T) {
	login := url.UserPassword("user", "password")
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		said := fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Proxy-Authorization") == basic(login))
		if r.Method != http.MethodConnect {
			fmt.Fprint(w, said)
		} else if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n", said)
			conn.Close()
		}
	}))
	defer upstream.Close()
	pretend(t, &url.URL{Scheme: "http", User: login, Host: upstream.Listener.Addr().String()})
	for request, want := range map[string]string{
		"CONNECT name.test:443 HTTP/1.1":     "200 CONNECT name.test:443 true",
		"GET http://name.test/?a;b HTTP/1.1": "200 GET http://name.test/?a;b true",
		"CONNECT other.test:443 HTTP/1.1":    "403 Keel's sandbox blocked the connection to other.test:443\n",
		"GET / HTTP/1.1":                     "400 This is Keel's proxy. It takes CONNECT, or a whole http:// URL.\n",
	} {
		if got := ask(t, allowing("name.test"), nil, request); got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
	if got := ask(t, allowing("name.test"), login, "CONNECT name.test:443 HTTP/1.1"); got != "407 " {
		t.Errorf("without the login: got %q", got)
	}
}
