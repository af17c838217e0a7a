package proxy

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"log"
	"math"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
)

// quiet drops what net/http would print about a command's broken requests.
func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

// Serve speaks HTTP's proxy protocol on a connection, in the background, until
// that or ctx ends. If login is not nil, each request must carry it.
func (p *Proxy) Serve(ctx context.Context, conn net.Conn, login *url.Userinfo) {
	server := http.Server{
		ErrorLog:    quiet(),
		BaseContext: func(net.Listener) context.Context { return ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if login != nil && subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basic(login))) == 0 {
				w.Header().Set("Proxy-Authenticate", `Basic realm="keel"`)
				w.WriteHeader(http.StatusProxyAuthRequired)
				return
			}
			if err := p.handle(ctx, w, r); err != nil {
				fail(w, r, err)
			}
		}),
	}
	_ = server.Serve(&single{conn, conn.LocalAddr()}) // It returns once it has taken the connection.
}

func (p *Proxy) handle(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	host := strings.TrimSuffix(strings.ToLower(r.URL.Hostname()), ".")
	port, _ := strconv.Atoi(cmp.Or(r.URL.Port(), "80")) // It holds only digits.
	switch {
	case port < 1 || port > math.MaxUint16 || host == "" || r.Method != http.MethodConnect && r.URL.Scheme != "http":
		http.Error(w, "This is Keel's proxy. It takes CONNECT, or a whole http:// URL.", http.StatusBadRequest)
		return nil
	case r.Method == http.MethodConnect:
		return p.connect(ctx, w, host, port)
	}
	return p.forward(w, r, host, port)
}

func (p *Proxy) connect(ctx context.Context, w http.ResponseWriter, host string, port int) error {
	far, err := p.Dial(ctx, host, port)
	if err != nil {
		return err
	}
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		far.Close()
		return err
	}
	// If either write fails, so does the splice.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	_, _ = io.CopyN(far, buffered, int64(buffered.Reader.Buffered()))
	Splice(ctx, near, far)
	return nil
}

// forward passes on a plain request. Each has a connection of its own, so that
// each is judged.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, host string, port int) error {
	transport, err := p.Transport(r.Context(), "http", host, port)
	if err != nil {
		return err
	}
	transport.DisableCompression = true
	relay := httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: transport, FlushInterval: -1, ErrorHandler: fail, ErrorLog: quiet(),
	}
	relay.ServeHTTP(w, r)
	return nil
}

// Transport returns one that can make a single request of a host's port, before ctx ends.
func (p *Proxy) Transport(ctx context.Context, scheme, host string, port int) (*http.Transport, error) {
	dialling, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	conn, upstream, err := p.route(dialling, scheme, host, port)
	transport := &http.Transport{Proxy: http.ProxyURL(upstream), DisableKeepAlives: true, ForceAttemptHTTP2: true}
	if conn != nil {
		context.AfterFunc(ctx, func() { conn.Close() })
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return conn, nil }
	}
	return transport, err
}

func fail(w http.ResponseWriter, _ *http.Request, err error) {
	if _, refused := errors.AsType[*Refusal](err); refused {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	http.Error(w, "Keel's proxy could not connect: "+err.Error(), http.StatusBadGateway)
}

// A single is a listener with one connection.
type single struct {
	conn    net.Conn
	address net.Addr
}

func (s *single) Accept() (conn net.Conn, err error) {
	if conn, s.conn = s.conn, nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (s *single) Addr() net.Addr { return s.address }
func (*single) Close() error     { return nil }
