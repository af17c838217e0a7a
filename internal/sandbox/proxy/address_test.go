package proxy

import (
	"errors"
	"net/url"
	"slices"
	"testing"
)

// guarantee: fetch-stays-public
func TestANameIsJudgedByWhereItLeadsEachTime(t *testing.T) {
	allowed := []string{"nas.test"}
	p := Proxy{Reach: func(string, int) error { return nil }, Refused: func(Refusal) {}, Private: func(host string, _ int) error {
		if slices.Contains(allowed, host) {
			return nil
		}
		return errors.New("closed")
	}}
	opens := func(host string, addresses ...string) bool {
		pretend(t, &url.URL{Scheme: "http", Host: "upstream.test"}, addresses...) // With one, nothing is dialled.
		_, _, err := p.route(t.Context(), "http", host, 80)
		if checked := p.Check(t.Context(), host, 80); (checked == nil) != (err == nil) {
			t.Errorf("%s at %s: a check gives %v, and a connection %v", host, addresses, checked, err)
		}
		return err == nil
	}
	for address, public := range map[string]bool{
		"203.0.113.9": true, "198.18.0.7": true, "2001:db8::1": true, "64:ff9b::203.0.113.9": true,
		"10.1.2.3": false, "172.16.0.1": false, "192.168.1.1": false, "100.100.100.200": false, "169.254.169.254": false, "127.0.0.2": false, "0.1.2.3": false,
		"::1": false, "fd00::1": false, "fe80::1": false, "::ffff:10.0.0.1": false, "64:ff9b::10.0.0.1": false, "2002:a00:1::": false,
	} {
		if opens("site.example.org", address) != public {
			t.Errorf("%s is public: %v", address, !public)
		}
	}
	if opens("site.example.org", "203.0.113.9", "10.0.0.1") {
		t.Error("the upstream proxy may choose a private address")
	}
	if !opens("nas.test", "192.168.1.2") || opens("nas.test", "169.254.169.254") {
		t.Error("an allowed name must open its own network, and not this machine's")
	}
	if !opens("site.example.org") || opens("intranet") || opens("0x7f.1") {
		t.Error("of names that only the upstream proxy resolves, just public ones must be open")
	}
}
