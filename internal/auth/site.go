package auth

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
)

// A site knows the names under which Keel is reached.
//
// It is the name in Host that stops a page from pointing its own domain at this
// machine. The port says nothing, and a tunnel or Docker changes it; so any port
// will do, but a page must have come from that very port.
type site struct {
	settings *config.Store
	// name is the host that Keel was told to listen on, and bound what that became.
	name  string
	bound netip.AddrPort
}

func newSite(address string, listener net.Addr, settings *config.Store) site {
	bound, _ := netip.ParseAddrPort(listener.String()) // It is TCP.
	return site{settings, hostname(address), bound}
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// exposed reports whether other machines can reach Keel.
func (s site) exposed() bool { return !s.bound.Addr().IsLoopback() || s.public() != nil }

func (s site) public() *url.URL { return s.settings.Config().PublicURL.Origin() }

// home returns the origin to send the owner to.
func (s site) home() string {
	if public := s.public(); public != nil {
		return public.String()
	}
	return s.local()
}

// local returns the origin at which this machine reaches Keel with no proxy.
func (s site) local() string {
	if s.bound.Addr().IsUnspecified() {
		return "http://" + netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), s.bound.Port()).String()
	}
	return "http://" + s.bound.String()
}

// origins returns those that a browser may have sent a request to, if its Host is Keel's.
func (s site) origins(r *http.Request) []*url.URL {
	direct := &url.URL{Scheme: "http", Host: strings.ToLower(r.Host)}
	switch public := s.public(); {
	case public == nil:
		return []*url.URL{direct}
	case public.Host == direct.Host: // The same name without TLS is somebody else.
		return []*url.URL{public}
	default:
		return []*url.URL{direct, public}
	}
}

// page returns the origin of the page that made a request which has passed check.
func (s site) page(r *http.Request) *url.URL {
	origins := s.origins(r)
	return origins[max(indexOf(origins, r.Header.Get("Origin")), 0)]
}

func indexOf(origins []*url.URL, origin string) int {
	return slices.IndexFunc(origins, func(own *url.URL) bool { return strings.EqualFold(own.String(), origin) })
}

// check refuses a foreign Host or Origin, whatever credential comes with it.
func (s site) check(r *http.Request) error {
	if !s.owns(r) {
		return fault.Forbidden.Mark(lang.Errorf("Keel does not answer to the host %.100q; if that is your address for it, set public_url in config.toml.", r.Host))
	}
	for _, origin := range r.Header["Origin"] {
		if indexOf(s.origins(r), origin) < 0 {
			return fault.Forbidden.Mark(lang.Errorf("Keel does not answer pages from %.100q; if that is your address for it, set public_url in config.toml.", origin))
		}
	}
	return nil
}

// checkInitiator refuses what a browser sends for a foreign page without an
// Origin, as for an image. SameSite lets the cookie go with that from another port.
func (s site) checkInitiator(r *http.Request) error {
	own := true
	if from := r.Header.Get("Sec-Fetch-Site"); from != "" {
		own = from == "same-origin" || from == "none"
	} else if r.Referer() != "" { // Browsers send no Sec-Fetch-Site over plain HTTP to other machines.
		page, err := url.Parse(r.Referer())
		own = err == nil && indexOf(s.origins(r), page.Scheme+"://"+page.Host) >= 0
	}
	if own {
		return nil
	}
	return fault.Forbidden.Mark(lang.Errorf("The sign-in counts only on Keel's own pages, and this request came from another; open the address yourself, or send the token."))
}

func (s site) owns(r *http.Request) bool {
	name := hostname(r.Host)
	if name == "localhost" || name == s.name && name != "" {
		return true
	}
	ip, err := netip.ParseAddr(name)
	if err == nil && (ip.IsLoopback() || ip == s.bound.Addr()) {
		return true
	}
	if public := s.public(); public != nil && name == hostname(public.Host) {
		return true
	}
	switch {
	case s.bound.Addr().IsLoopback():
		return false
	case err != nil:
		return isMachineName(name)
	}
	reached, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsUnspecified() || ip == reached.AddrPort().Addr().Unmap() || isMachineAddress(ip)
}

func isMachineName(name string) bool {
	full, err := os.Hostname()
	short, _, _ := strings.Cut(strings.ToLower(full), ".")
	return err == nil && (strings.EqualFold(name, full) || name == short || name == short+".local")
}

// isMachineAddress looks each time, since addresses come and go with networks.
func isMachineAddress(ip netip.Addr) bool {
	addresses, _ := net.InterfaceAddrs() // What cannot be listed is not known.
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip.AsSlice())
	})
}
