package auth

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Clients that stand for many addresses.
const (
	thisMachine   = "this machine"
	otherMachines = "other machines"
)

// client names whoever sent a request, for counting guesses. Addresses that one
// party can choose among at will are one client.
func (s site) client(r *http.Request) string {
	switch ip := s.sender(r); {
	case ip.IsLoopback():
		return thisMachine
	case ip.Is6():
		return netip.PrefixFrom(ip, 64).Masked().String()
	default:
		return ip.String()
	}
}

// sender follows X-Forwarded-For back for as long as trusted proxies wrote it.
func (s site) sender(r *http.Request) netip.Addr {
	ip := parseAddress(r.RemoteAddr)
	forwarded := r.Header["X-Forwarded-For"]
	if forwarded == nil {
		return ip
	}
	settings := s.settings.Config()
	trusted := settings.TrustedProxies.Contain(ip) || ip.IsLoopback() && settings.PublicURL != ""
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwarded, ","), ",")) {
		before := parseAddress(strings.TrimSpace(hop))
		if !trusted || !before.IsValid() {
			break
		}
		ip, trusted = before, settings.TrustedProxies.Contain(before)
	}
	return ip
}

// parseAddress reads an address with or without a port. A bad one is not valid.
func parseAddress(text string) netip.Addr {
	both, err := netip.ParseAddrPort(text)
	ip := both.Addr()
	if err != nil {
		ip, _ = netip.ParseAddr(text)
	}
	return ip.Unmap().WithZone("")
}
