package permission

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
)

// ErrPrivate matches a refusal by [Policy.Visit] that a rule for the host would lift.
var ErrPrivate = errors.New("a private or local address, which the user has not allowed")

// Visit reports why a fetch or the browser may not connect to a host's port, if it may not. A public
// host is open unless it is denied. A private one takes a rule that names it, in every mode.
func (p Policy) Visit(host string, port int, private bool) error {
	a := newAddress(host, port)
	if err := p.denies(Net, a.deniedBy); err != nil {
		return err
	}
	named := func(pattern string) bool {
		return a.allowedBy(pattern) && !address{"any", port}.deniedBy(pattern) // "*" names no host.
	}
	if private && !p.allows(Net, named) {
		return fmt.Errorf("%s is %w", a, ErrPrivate)
	}
	return nil
}

// Covers reports whether some hosts, which are written as a rule's are, include a host's port.
func Covers(hosts []string, host string, port int) bool {
	return slices.ContainsFunc(hosts, newAddress(host, port).allowedBy)
}

// Port returns the one that a page's address leads to.
func Port(page *url.URL) int {
	if port, err := strconv.Atoi(page.Port()); err == nil {
		return port
	} else if page.Scheme == "https" || page.Scheme == "wss" {
		return 443
	}
	return 80
}

// site judges what is done to a page. One that has no host, such as a blank one, can be approved only once.
func (j *judgement) site(t Target) error {
	kind := t.Kind()
	if j.Mode == ReadOnly && kind != Send {
		return errors.New("this session is read-only, so it may look at pages but do nothing on them")
	}
	page, err := url.Parse(t.Value())
	if err != nil {
		return err
	}
	a := newAddress(page.Hostname(), Port(page))
	if err := j.denies(kind, a.deniedBy); err != nil || kind == Act && j.Mode != Ask || j.allows(kind, a.allowedBy) {
		return err
	}
	if page.Port() == "" && a.host != loopback {
		a.port = 0
	}
	if j.need(t); validHost(a.host) {
		j.need(t, kind.Of(a.String()))
	}
	return nil
}
