package broker

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// listening selects the sockets in the state TCP_LISTEN.
const listening = 1 << 10

// These are the kernel's inet_diag_sockid, inet_diag_req_v2 and inet_diag_msg.
type (
	inetID struct {
		Port, _    [2]byte
		Address, _ [16]byte
		_          uint32
		Cookie     uint64 // In two halves, the low one first.
	}
	inetQuery struct {
		Family, Protocol, _, _ uint8
		States                 uint32
		_                      inetID
	}
	inetAnswer struct {
		_ uint32
		inetID
	}
)

// A network is socket(2) in some network namespace.
type network func(domain, kind, protocol int) (int, error)

// ask puts a query to sock_diag(7), and returns an answer for each socket.
func (n network) ask(query any) (answers [][]byte, err error) {
	fd, err := n(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	header := unix.NlMsghdr{Len: uint32(unix.NLMSG_HDRLEN + binary.Size(query)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}
	request, _ := binary.Append(nil, binary.NativeEndian, header) // Both have a fixed size.
	request, _ = binary.Append(request, binary.NativeEndian, query)
	if _, err := unix.Write(fd, request); err != nil {
		return nil, err
	}
	for {
		reply := make([]byte, 8<<10)
		size, err := unix.Read(fd, reply)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(reply[:size])
		if err != nil {
			return nil, err
		}
		for _, m := range messages {
			switch {
			case m.Header.Type == unix.SOCK_DIAG_BY_FAMILY:
				answers = append(answers, m.Data)
			case m.Header.Type == unix.NLMSG_DONE && slices.Max(m.Data) == 0:
				return answers, nil
			default:
				return nil, errors.New("the kernel would not list its sockets")
			}
		}
	}
}

// listeners returns the address of each socket that listens on a TCP port, by cookie.
func (n network) listeners(port int) (map[uint64]netip.Addr, error) {
	found := map[uint64]netip.Addr{}
	for family, size := range map[uint8]int{unix.AF_INET: 4, unix.AF_INET6: 16} {
		answers, err := n.ask(inetQuery{Family: family, Protocol: unix.IPPROTO_TCP, States: listening})
		if err != nil {
			return nil, err
		}
		for _, answer := range answers {
			var a inetAnswer
			if _, err := binary.Decode(answer, binary.NativeEndian, &a); err != nil {
				return nil, err
			}
			if int(binary.BigEndian.Uint16(a.Port[:])) == port {
				address, _ := netip.AddrFromSlice(a.Address[:size])
				found[a.Cookie] = address.Unmap()
			}
		}
	}
	return found, nil
}

// servers returns the addresses on which the helper's command serves a port.
// There are none if a stranger listens on it too, who might get the connection.
func (b *Broker) servers(port int) []netip.Addr { return b.serversIn(b.factory.socket, port) }

func (b *Broker) serversIn(n network, port int) (addresses []netip.Addr) {
	found, _ := n.listeners(port) // What is not known to be the command's is not.
	for cookie, address := range found {
		if !b.sockets.isServer(cookie) {
			return nil
		}
		addresses = append(addresses, address)
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return addresses
}

// taken reports whether the session or the host may have a server on a port.
func (b *Broker) taken(port int) bool {
	found, err := network(unix.Socket).listeners(port)
	return err != nil || len(found) > 0 || slices.ContainsFunc(b.session(), func(owner *Broker) bool { return len(owner.servers(port)) > 0 })
}
