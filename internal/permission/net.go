package permission

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
)

// registries serve packages, and every session may reach them. Hosts such as
// github.com, where anyone can as easily receive data, are not among them.
var registries = []string{
	"proxy.golang.org", "sum.golang.org", "goproxy.cn", "goproxy.io", "sum.golang.google.cn",
	"registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io", "registry.npmmirror.com", "cdn.npmmirror.com",
	"pypi.org", "files.pythonhosted.org", "pypi.tuna.tsinghua.edu.cn", "conda.anaconda.org", "repo.anaconda.com",
	"index.crates.io", "static.crates.io", "rsproxy.cn",
	"repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org", "maven.aliyun.com",
	"rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org", "repo.hex.pm", "pub.dev",
	"mirrors.aliyun.com", "mirrors.tuna.tsinghua.edu.cn", "mirrors.ustc.edu.cn",
}

// loopback stands for all the usual names of this machine.
const loopback = "127.0.0.1"

// An address is a host and a port. The host may be "*" or start with "*.", and
// port 0 is every port.
type address struct {
	host string
	port int
}

// parseAddress reads a host, a host and a port, or a URL.
func parseAddress(text string) (address, error) {
	withScheme := strings.TrimSpace(text)
	if !strings.Contains(withScheme, "://") {
		withScheme = "//" + withScheme
	}
	u, err := url.Parse(withScheme)
	if err != nil || u.User != nil || !validHost(u.Hostname()) {
		return address{}, fault.Invalid.Mark(lang.Errorf("%.200q is not a host, such as example.com, *.example.com or 127.0.0.1:5040", text))
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if u.Port() != "" && (err != nil || port == 0) {
		return address{}, fault.Invalid.Mark(lang.Errorf("the port in %.200q is not between 1 and 65535", text))
	}
	a := newAddress(u.Hostname(), int(port))
	if a.port == 0 && a.host == loopback {
		return address{}, fault.Invalid.Mark(lang.Errorf("%.200q is this machine, so it needs a port, as in 127.0.0.1:5040", text))
	}
	return a, nil
}

// validHost takes only ASCII, in which one name cannot pass for another.
func validHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || host == "*" {
		return true
	}
	name := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(host, "*."), "."))
	return !slices.Contains(strings.Split(name, "."), "") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

func newAddress(host string, port int) address {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); host == "localhost" || ip.IsLoopback() || ip.Unmap().IsUnspecified() {
		host = loopback
	} else if err == nil {
		host = ip.Unmap().String()
	}
	return address{host, port}
}

func (a address) String() string {
	return strings.TrimSuffix(net.JoinHostPort(a.host, strconv.Itoa(a.port)), ":0")
}

// covers reports whether all of other is part of a.
func (a address) covers(other address) bool {
	suffix, wild := strings.CutPrefix(a.host, "*")
	return (a.host == other.host || wild && strings.HasSuffix(other.host, suffix)) && (a.port == 0 || a.port == other.port)
}

// deniedBy reports whether a deny rule covers the address.
func (a address) deniedBy(pattern string) bool {
	rule, err := parseAddress(pattern)
	return err == nil && rule.covers(a)
}

// allowedBy is like deniedBy, but a wildcard opens only names: a number may be
// this machine's.
func (a address) allowedBy(pattern string) bool {
	ip, _ := netip.ParseAddr(a.host) // A name gives none.
	return a.deniedBy(pattern) && (!ip.IsValid() || !strings.Contains(pattern, "*"))
}

func (p Policy) reaches(a address) bool {
	return p.Mode == Full || slices.Contains(registries, a.host) || p.allows(Net, a.allowedBy)
}

// Reach reports why a command may not connect to a host's port, if it may not.
func (p Policy) Reach(host string, port int) error {
	a := newAddress(host, port)
	if err := p.denies(Net, a.deniedBy); err != nil {
		return err
	}
	if !p.reaches(a) {
		return fmt.Errorf("%s is %w", a, ErrNotAllowed)
	}
	return nil
}

// ErrNotAllowed matches a refusal by [Policy.Reach] that an approval can lift.
var ErrNotAllowed = errors.New("not among the hosts that the sandbox allows")
