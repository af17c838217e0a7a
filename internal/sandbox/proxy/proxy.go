// Package proxy is the only way to the network for a command, a fetch or the browser. It connects to
// nothing that [Proxy.Reach] refuses, it reports each refusal, and it passes bytes on as
// they are: hosts are allowed whole, and TLS is never opened.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"
)

const (
	dialPatience = 30 * time.Second
	// lookupPatience bounds a look-up that an upstream proxy will make again.
	// Behind one, names often cannot be resolved at all.
	lookupPatience = 2 * time.Second
)

// A Refusal is a connection that a command was not allowed.
type Refusal struct {
	// Host is a name or an address or, with no Port, a Unix socket.
	Host string
	Port int
	Why  error
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("Keel's sandbox blocked the connection to %s", join(r.Host, r.Port))
}

// A Proxy serves one command.
type Proxy struct {
	// Reach says why a host's port is closed, if it is. Nil closes everything.
	Reach   func(host string, port int) error
	Refused func(Refusal)
	// Private, if set, keeps it to the public internet: it says why a host that is not there is closed, if it is.
	Private func(host string, port int) error
	// Own, if set, connects to a server of the session's, where one has the port.
	Own func(port int) (net.Conn, error)
}

// Tests replace these.
var (
	lookUp      = net.DefaultResolver.LookupNetIP
	upstreamFor = http.ProxyFromEnvironment
)

// Dial connects to a host's port, or fails with a [*Refusal].
func (p *Proxy) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	conn, upstream, err := p.route(ctx, "https", host, port)
	if upstream != nil && err == nil {
		return tunnel(ctx, upstream, join(host, port))
	}
	return conn, err
}

// route returns a connection to a host's port, or the upstream proxy to ask for one.
func (p *Proxy) route(ctx context.Context, scheme, host string, port int) (net.Conn, *url.URL, error) {
	if p.Own != nil && Loopback(host) {
		if conn, err := p.Own(port); err == nil {
			return conn, nil, nil
		}
	}
	if refusal := p.judge(host, port); refusal != nil {
		p.Refused(*refusal)
		return nil, nil, refusal
	}
	upstream, err := upstreamFor(&http.Request{URL: &url.URL{Scheme: scheme, Host: join(host, port)}})
	if err != nil {
		return nil, nil, err
	}
	if upstream != nil && p.Private != nil { // It will resolve the name again, so every address must be open.
		return nil, upstream, p.Check(ctx, host, port)
	}
	if upstream != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, lookupPatience)
		defer cancel()
	}
	addresses, err := p.resolve(ctx, host, port)
	if _, refused := errors.AsType[*Refusal](err); upstream != nil && !refused {
		return nil, upstream, nil
	} else if err != nil {
		return nil, nil, err
	}
	conn, err := dialAny(ctx, addresses, port)
	return conn, nil, err
}

func (p *Proxy) judge(host string, port int) *Refusal {
	if p.Reach == nil {
		return &Refusal{Host: host, Port: port}
	}
	if err := p.Reach(host, port); err != nil {
		return &Refusal{host, port, err}
	}
	return nil
}

// resolve returns the addresses of a host that may be dialled. Whoever owns a
// name can point it at this machine, so that takes a grant of its own.
func (p *Proxy) resolve(ctx context.Context, host string, port int) (allowed []netip.Addr, err error) {
	addresses, err := lookUp(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	var refusal *Refusal
	for _, address := range addresses {
		if r := p.judgeAddress(host, address.Unmap(), port); r != nil {
			refusal = r
		} else {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 && refusal != nil {
		p.Refused(*refusal)
		return nil, refusal
	}
	return allowed, nil
}

// dialAny dials the very addresses that were judged, never the name again. Each
// has a head start on the next, so that a dead route costs little.
func dialAny(ctx context.Context, addresses []netip.Addr, port int) (net.Conn, error) {
	const headStart = 300 * time.Millisecond
	type outcome struct {
		conn net.Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes, returned := make(chan outcome), make(chan struct{})
	defer close(returned)
	dial := func(address netip.Addr) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", join(address.String(), port))
		select {
		case outcomes <- outcome{conn, err}:
		case <-returned:
			if err == nil {
				conn.Close()
			}
		}
	}

	err := errors.New("the host has no address")
	for pending := 0; pending > 0 || len(addresses) > 0; {
		if len(addresses) > 0 {
			go dial(addresses[0])
			addresses, pending = addresses[1:], pending+1
		}
		select {
		case o := <-outcomes:
			if o.err == nil {
				return o.conn, nil
			}
			err, pending = o.err, pending-1
		case <-time.After(headStart):
		}
	}
	return nil, err
}

func join(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }
