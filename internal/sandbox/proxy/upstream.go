package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	socks "golang.org/x/net/proxy"
)

// tunnel connects to an address through the proxy that Keel itself is to use.
func tunnel(ctx context.Context, upstream *url.URL, address string) (net.Conn, error) {
	if strings.HasPrefix(upstream.Scheme, "socks5") {
		dialer, err := socks.FromURL(upstream, socks.Direct)
		if err != nil {
			return nil, err
		}
		return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", address)
	}

	dial, port := new(net.Dialer).DialContext, "80"
	if upstream.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), cmp.Or(upstream.Port(), port)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := askToConnect(conn, upstream.User, address); err != nil {
		conn.Close()
		return nil, fmt.Errorf("the proxy %s: %w", upstream.Host, err)
	}
	return conn, nil
}

func askToConnect(conn net.Conn, login *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if login != nil {
		request.Header.Set("Proxy-Authorization", basic(login))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(bytewise{conn}), request) //nolint:bodyclose // Its body is the tunnel.
	if err == nil && reply.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", reply.Status)
	}
	return err
}

// bytewise keeps a buffer from reading ahead, into a server's greeting.
type bytewise struct{ net.Conn }

func (b bytewise) Read(p []byte) (int, error) { return b.Conn.Read(p[:min(1, len(p))]) }

func basic(login *url.Userinfo) string {
	password, _ := login.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(login.Username()+":"+password))
}
