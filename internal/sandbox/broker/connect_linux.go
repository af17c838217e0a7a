package broker

import (
	"cmp"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
)

// ProxyAddress is where commands find the proxy. Nothing listens there, so
// nobody else can use it: a broker takes the address as a request for a relay.
const ProxyAddress = "127.75.69.76:3128"

const (
	// patience bounds a wait on the loopback device, where nothing should take time.
	patience = 10 * time.Second
	// maxAddress is the size of a sockaddr_storage.
	maxAddress = 128
)

func (b *Broker) connect(c *call, command command) error {
	if c.int(2) < 2 || c.int(2) > maxAddress {
		return unix.EINVAL
	}
	address, err := c.read(c.Args[1], c.int(2))
	if err != nil || len(address) < c.int(2) {
		return cmp.Or(err, error(unix.EFAULT))
	}
	family := int(binary.NativeEndian.Uint16(address))
	s, err := b.claim(c, family)
	if err != nil {
		return err
	}
	switch {
	case family != s.domain:
		err = unix.EAFNOSUPPORT
	case s.domain == unix.AF_UNIX:
		err = b.connectUnix(c, s, address, command)
	default:
		err = b.connectTCP(s, address, command)
	}
	if err == nil || errors.Is(err, unix.EINPROGRESS) {
		s.release()
	} else {
		s.holder = c.proc("fd/", c.int(0))
		b.sockets.hold(s) // The command may try again.
	}
	return err
}

// claim returns a copy of the socket that a call is to connect. If the broker
// has let its copy go, a new socket takes the place of the caller's.
func (b *Broker) claim(c *call, family int) (*socket, error) {
	inode, err := c.socket()
	if err != nil {
		return nil, err
	}
	s := b.sockets.take(inode)
	switch {
	case s == nil && family == unix.AF_UNIX:
		return nil, unix.EISCONN
	case s == nil:
		return nil, network(b.factory.socket).progress(inode)
	case s.fd != released:
		return s, nil
	}

	flags, err := c.flags()
	if err != nil {
		return nil, err
	}
	if s, err = b.factory.open(s.domain, s.kind|flags&unix.O_NONBLOCK); err != nil {
		return nil, err
	}
	if _, err := c.install(s.fd, c.int(0), flags&unix.O_CLOEXEC != 0); err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

func (b *Broker) connectTCP(s *socket, address []byte, command command) error {
	to, ok := parseAddress(address)
	if !ok {
		return unix.EINVAL
	}
	switch {
	case to.String() == ProxyAddress:
		return b.relay(s, func(near net.Conn) { command.proxy.Serve(command.ctx, near, nil) })
	case to.Port() == dnsPort:
		return b.relay(s, b.names.serve)
	}
	host, port := b.names.of(to.Addr()), int(to.Port())
	if proxy.Loopback(host) {
		if servers := b.servers(port); len(servers) > 0 {
			return connectOwn(s, to, servers)
		}
		if !b.taken(port) { // To blame the sandbox would mislead one who waits for a server to start.
			return unix.ECONNREFUSED
		}
	}
	return b.connectFar(s, host, port, command)
}

// connectOwn connects to the command's own server, and to no other address with
// its port, which a firewall rule may lead elsewhere.
func connectOwn(s *socket, to netip.AddrPort, servers []netip.Addr) error {
	address, usual := to.Addr(), netip.IPv6Loopback()
	if address.Is4() {
		usual = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	if !address.IsLoopback() { // It is 0.0.0.0, or stands in for a name.
		address = usual
	}
	switch {
	case slices.Contains(servers, address):
	case slices.ContainsFunc(servers, netip.Addr.IsUnspecified):
		address = usual
	default:
		return unix.ECONNREFUSED
	}
	return unix.Connect(s.fd, sockaddr(s.domain, netip.AddrPortFrom(address, to.Port())))
}

// dial connects to the server that the helper's command has on a port.
func (b *Broker) dial(port int) (net.Conn, error) {
	servers := b.servers(port)
	if len(servers) == 0 {
		return nil, unix.ECONNREFUSED
	}
	domain := unix.AF_INET6
	if servers[0].Is4() {
		domain = unix.AF_INET
	}
	s, err := b.factory.open(domain, unix.SOCK_STREAM|unix.SOCK_NONBLOCK)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(s.fd), "server")
	defer file.Close()
	err = unix.Connect(s.fd, sockaddr(domain, netip.AddrPortFrom(servers[0], uint16(port))))
	if err != nil && !errors.Is(err, unix.EINPROGRESS) { // Then its first use waits.
		return nil, err
	}
	return net.FileConn(file)
}

// dialSession is dial for the server of any command of the session.
func (b *Broker) dialSession(port int) (conn net.Conn, err error) {
	for _, owner := range b.session() {
		if conn, err = owner.dial(port); err == nil {
			break
		}
	}
	return conn, err
}

// connectTo is connect(2), for an address as a command wrote it.
func connectTo(fd int, address []byte) error {
	if _, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address))); errno != 0 {
		return errno
	}
	return nil
}

// parseAddress reads a sockaddr_in or a sockaddr_in6.
func parseAddress(address []byte) (_ netip.AddrPort, ok bool) {
	var ip netip.Addr
	switch family := binary.NativeEndian.Uint16(address); {
	case family == unix.AF_INET && len(address) >= 8:
		ip = netip.AddrFrom4([4]byte(address[4:]))
	case family == unix.AF_INET6 && len(address) >= 24:
		ip = netip.AddrFrom16([16]byte(address[8:])).Unmap()
	default:
		return netip.AddrPort{}, false
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(address[2:])), true
}

func sockaddr(domain int, a netip.AddrPort) unix.Sockaddr {
	if domain == unix.AF_INET {
		return &unix.SockaddrInet4{Addr: a.Addr().As4(), Port: int(a.Port())}
	}
	return &unix.SockaddrInet6{Addr: a.Addr().As16(), Port: int(a.Port())}
}

func addrPort(address unix.Sockaddr) netip.AddrPort {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(a.Addr), uint16(a.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr).Unmap(), uint16(a.Port))
	}
	return netip.AddrPort{}
}
