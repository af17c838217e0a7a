package config

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"keel/internal/lang"
)

// A PublicURL is where browsers reach Keel through a proxy or a mapped port.
type PublicURL string

// Origin returns it as a browser would write it, or nil if there is none.
func (p PublicURL) Origin() *url.URL {
	if p == "" {
		return nil
	}
	parsed, err := url.Parse(strings.ToLower(string(p)))
	if err != nil {
		return nil
	}
	usual := ":80"
	if parsed.Scheme == "https" {
		usual = ":443"
	}
	return &url.URL{Scheme: parsed.Scheme, Host: strings.TrimSuffix(parsed.Host, usual)}
}

// validate does not quote the value, which may hold a password.
func (p PublicURL) validate() error {
	if p == "" {
		return nil
	}
	parsed, err := url.Parse(string(p))
	if err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != "" &&
		strings.EqualFold(parsed.Scheme+"://"+parsed.Host, strings.TrimSuffix(string(p), "/")) &&
		!strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil
	}
	return key{"public_url"}.blame(lang.Errorf("public_url takes a scheme and a host in ASCII, with no path, such as \"https://keel.example.com\""))
}

// Networks are addresses, and ranges such as "172.16.0.0/12".
type Networks []string

// Contain reports whether an address is in any of them.
func (n Networks) Contain(ip netip.Addr) bool {
	return slices.ContainsFunc(n, func(text string) bool { return parseNetwork(text).Contains(ip) })
}

func (n Networks) validate(setting string) error {
	for _, text := range n {
		if !parseNetwork(text).IsValid() {
			return key{setting}.blame(lang.Errorf("%s takes addresses or ranges, such as \"172.16.0.0/12\", not %q", setting, text))
		}
	}
	return nil
}

func parseNetwork(text string) netip.Prefix {
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(ip, ip.BitLen())
	}
	network, _ := netip.ParsePrefix(text) // A bad one is not valid.
	return network
}
