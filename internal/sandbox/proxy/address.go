package proxy

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Check reports why a host's port is closed, when another will connect to it. It needs [Proxy.Private].
func (p *Proxy) Check(ctx context.Context, host string, port int) error {
	if refusal := p.judge(host, port); refusal != nil {
		return refusal
	}
	ctx, cancel := context.WithTimeout(ctx, lookupPatience)
	defer cancel()
	addresses, _ := lookUp(ctx, "ip", host) // The program may have a proxy of its own to ask.
	for _, address := range addresses {
		if refusal := p.judgeAddress(host, address.Unmap(), port); refusal != nil {
			return refusal
		}
	}
	if len(addresses) == 0 {
		return p.judgeUnresolved(host, port)
	}
	return nil
}

// judgeAddress returns the refusal of an address that an open host leads to, if there is one.
func (p *Proxy) judgeAddress(host string, address netip.Addr, port int) *Refusal {
	near := nearby(address)
	if p.Private != nil && (near || private(address) && p.Private(host, port) != nil) {
		if err := p.Private(address.String(), port); err != nil {
			return &Refusal{address.String(), port, err}
		}
	}
	if near {
		return p.judge(address.String(), port)
	}
	return nil
}

// judgeUnresolved is for a name that another will resolve, to whom "intranet" or "0x7f.1" may mean something.
func (p *Proxy) judgeUnresolved(host string, port int) error {
	if suffix, icann := publicsuffix.PublicSuffix(host); icann || strings.Contains(suffix, ".") {
		return nil
	}
	if err := p.Private(host, port); err != nil {
		return &Refusal{host, port, err}
	}
	return nil
}

// private reports whether an address belongs to a local network, or is a way into one. The
// range 198.18.0.0/15 is not among them: proxies hand it out in place of public addresses.
func private(address netip.Addr) bool {
	if bytes := address.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(address) { // NAT64 has an IPv4 address at its end.
		inner := netip.AddrFrom4([4]byte(bytes[12:]))
		return nearby(inner) || private(inner)
	}
	others := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10"}
	return address.IsPrivate() || slices.ContainsFunc(others, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// nearby reports whether an address is this machine's, or link-local as a
// cloud's metadata service is.
func nearby(address netip.Addr) bool {
	if !address.IsGlobalUnicast() {
		return true
	}
	own, err := net.InterfaceAddrs()
	return err != nil || slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(address.AsSlice())
	})
}

// Loopback reports whether a host is written as this machine's loopback.
func Loopback(host string) bool {
	address, _ := netip.ParseAddr(host) // The zero address is neither.
	return host == "localhost" || address.IsLoopback() || address.IsUnspecified()
}
