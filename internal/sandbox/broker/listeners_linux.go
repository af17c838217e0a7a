package broker

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// These select sockets by their state.
const (
	listening  = 1 << unix.BPF_TCP_LISTEN
	connecting = 1 << unix.BPF_TCP_SYN_SENT
	connected  = 1<<unix.BPF_TCP_ESTABLISHED | 1<<unix.BPF_TCP_CLOSE_WAIT | 1<<unix.BPF_TCP_FIN_WAIT1 | 1<<unix.BPF_TCP_FIN_WAIT2
)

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
		Family, State, _, _ uint8
		inetID
		_     [4]uint32
		Inode uint32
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

// tcp lists the TCP sockets that are in some states.
func (n network) tcp(states uint32) (found []inetAnswer, err error) {
	for _, family := range []uint8{unix.AF_INET, unix.AF_INET6} {
		answers, err := n.ask(inetQuery{Family: family, Protocol: unix.IPPROTO_TCP, States: states})
		if err != nil {
			return nil, err
		}
		for _, answer := range answers {
			var a inetAnswer
			if _, err := binary.Decode(answer, binary.NativeEndian, &a); err != nil {
				return nil, err
			}
			found = append(found, a)
		}
	}
	return found, nil
}

// listeners lists the sockets that listen on a TCP port.
func (n network) listeners(port int) ([]inetAnswer, error) {
	found, err := n.tcp(listening)
	return slices.DeleteFunc(found, func(a inetAnswer) bool { return int(binary.BigEndian.Uint16(a.Port[:])) != port }), err
}

func (a inetAnswer) address() netip.Addr {
	if a.Family == unix.AF_INET {
		return netip.AddrFrom4([4]byte(a.Address[:]))
	}
	return netip.AddrFrom16(a.Address).Unmap()
}

// progress is the answer to connecting a TCP socket a second time, which is how
// some programs ask what came of the first.
func (n network) progress(inode uint64) error {
	found, err := n.tcp(connecting | connected)
	switch i := slices.IndexFunc(found, func(a inetAnswer) bool { return uint64(a.Inode) == inode }); {
	case err != nil:
		return err
	case i < 0:
		return unix.ECONNREFUSED
	case found[i].State == unix.BPF_TCP_SYN_SENT:
		return unix.EALREADY
	}
	return unix.EISCONN
}

// servers returns the addresses on which the helper's command serves a port.
// There are none if a stranger listens on it too, who might get the connection.
func (b *Broker) servers(port int) []netip.Addr { return b.serversIn(b.factory.socket, port) }

func (b *Broker) serversIn(n network, port int) (addresses []netip.Addr) {
	found, _ := n.listeners(port) // What is not known to be the command's is not.
	for _, server := range found {
		// A container's resolver takes that port by a firewall rule, whoever listens.
		if !b.sockets.isServer(server.Cookie) || port == dnsPort {
			return nil
		}
		addresses = append(addresses, server.address())
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return addresses
}

// taken reports whether the session or the host may have a server on a port.
func (b *Broker) taken(port int) bool {
	found, err := network(unix.Socket).listeners(port)
	return err != nil || len(found) > 0 || slices.ContainsFunc(b.session(), func(owner *Broker) bool { return len(owner.servers(port)) > 0 })
}
