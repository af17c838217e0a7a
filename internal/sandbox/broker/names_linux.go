package broker

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

const (
	dnsPort = 53
	// maxNames is how many names have a stand-in. They lie in 198.18.0.0/16, which
	// is kept for benchmarks and so is nobody's.
	maxNames = 1 << 12
)

// names answers the look-ups of programs that know of no proxy. Each name gets a
// stand-in address, by which a connection is later known and judged. No query
// leaves the machine, so none can carry anything out.
type names struct {
	mu   sync.Mutex
	seen []string
}

func (n *names) standIn(name string) (address [4]byte, ok bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	i := slices.Index(n.seen, name)
	if i < 0 {
		if i = len(n.seen); i == maxNames {
			return address, false
		}
		n.seen = append(n.seen, name)
	}
	return [4]byte{198, 18, byte((i + 1) >> 8), byte(i + 1)}, true
}

// of returns the name that an address stands in for, or else the address.
func (n *names) of(address netip.Addr) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if a := address.AsSlice(); len(a) == 4 && a[0] == 198 && a[1] == 18 {
		if i := int(binary.BigEndian.Uint16(a[2:])) - 1; i >= 0 && i < len(n.seen) {
			return n.seen[i]
		}
	}
	return address.String()
}

// serve speaks DNS over TCP.
func (n *names) serve(conn net.Conn) {
	defer conn.Close()
	for {
		var size uint16
		if binary.Read(conn, binary.BigEndian, &size) != nil {
			return
		}
		query := make([]byte, size)
		if _, err := io.ReadFull(conn, query); err != nil {
			return
		}
		reply, err := n.answer(query)
		if err != nil {
			return
		}
		_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...)) // The next read fails too.
	}
}

func (n *names) answer(query []byte) ([]byte, error) {
	var parser dnsmessage.Parser
	header, err := parser.Start(query)
	if err != nil {
		return nil, err
	}
	q, err := parser.Question()
	if err != nil {
		return nil, err
	}
	reply := dnsmessage.Message{Header: dnsmessage.Header{ID: header.ID, Response: true, RecursionAvailable: true}, Questions: []dnsmessage.Question{q}}
	if q.Type == dnsmessage.TypeA {
		if address, ok := n.standIn(strings.ToLower(strings.TrimSuffix(q.Name.String(), "."))); ok {
			reply.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: address}}}
		}
	}
	return reply.Pack()
}
