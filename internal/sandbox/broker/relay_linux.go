package broker

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
)

const (
	// grace is how long a connect that must not block waits all the same. Within
	// it, a refusal keeps its reason and a success costs no second try.
	grace = 250 * time.Millisecond
	// backlog is that of a relay. Linux queues one connection more.
	backlog = 1
)

// connectFar connects a socket to a host's port, if the proxy allows it.
func (b *Broker) connectFar(s *socket, host string, port int, command command) error {
	r, err := b.newRelay()
	if err != nil {
		return err
	}
	failed, called := make(chan error, 1), make(chan struct{})
	defer close(called)
	go func() {
		defer r.Close() // A socket that is still calling is then refused.
		far, err := command.proxy.Dial(command.ctx, host, port)
		failed <- err
		if <-called; err != nil {
			return
		}
		defer far.Close()
		if near, err := r.answer(); err == nil {
			r.Close()
			proxy.Splice(command.ctx, near, far)
		}
	}()

	var impatient <-chan time.Time
	if flags, _ := unix.FcntlInt(uintptr(s.fd), unix.F_GETFL, 0); flags&unix.O_NONBLOCK != 0 {
		impatient = time.After(grace)
	}
	select {
	case <-impatient:
		b.crowd(r)
		return cmp.Or(r.call(s), error(unix.EINPROGRESS))
	case err = <-failed:
	}
	if _, refused := errors.AsType[*proxy.Refusal](err); refused {
		return unix.EACCES
	} else if err != nil {
		return err
	}
	return r.call(s)
}

// relay connects a command's socket to Keel, and has a goroutine use Keel's end.
func (b *Broker) relay(s *socket, use func(net.Conn)) error {
	r, err := b.newRelay()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.call(s); err != nil {
		return err
	}
	near, err := r.answer()
	if err == nil {
		go use(near)
	}
	return err
}

// A relay is a listener in the helper's network, for one socket of a command's.
type relay struct {
	*net.TCPListener
	caller netip.AddrPort
}

func (b *Broker) newRelay() (*relay, error) {
	fd, err := b.factory.socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "relay")
	defer file.Close()
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return nil, err
	}
	if err := unix.Listen(fd, backlog); err != nil {
		return nil, err
	}
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	return &relay{TCPListener: listener.(*net.TCPListener)}, nil
}

func (r *relay) address() netip.AddrPort { return r.Addr().(*net.TCPAddr).AddrPort() }

// crowd fills a relay's queue. A socket that calls it then stays on its way, as to
// a slow host, and tries again each second or so until the relay answers or closes.
func (b *Broker) crowd(r *relay) {
	for range backlog + 1 {
		if fd, err := b.factory.socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0); err == nil {
			_ = unix.Connect(fd, sockaddr(unix.AF_INET, r.address())) // At worst the socket connects early.
			unix.Close(fd)
		}
	}
}

// call starts to connect a socket to the relay.
func (r *relay) call(s *socket) error {
	if s.domain == unix.AF_INET6 {
		_ = unix.SetsockoptInt(s.fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0) // Or else the connection fails.
	}
	if err := unix.Connect(s.fd, sockaddr(s.domain, r.address())); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		return err
	}
	from, err := unix.Getsockname(s.fd)
	r.caller = addrPort(from)
	return err
}

// answer returns Keel's end of the connection that call started.
func (r *relay) answer() (net.Conn, error) {
	if !r.caller.IsValid() {
		return nil, unix.ENOTCONN
	}
	_ = r.SetDeadline(time.Now().Add(patience)) // If it is closed, the next step says so.
	for {
		near, err := r.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if near.RemoteAddr().(*net.TCPAddr).AddrPort() == r.caller {
			return near, nil
		}
		near.Close() // One of the crowd, or a stranger.
	}
}
