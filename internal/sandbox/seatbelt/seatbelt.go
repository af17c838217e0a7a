// Package seatbelt writes a workspace's policy as a profile for macOS's
// sandbox-exec. What the profile does not allow is denied, and no path is ever
// part of its text. Its tests evaluate the rules; they do not run them on a Mac.
//
// Seatbelt has no network namespace. It cannot tell a command's server from the
// user's on the same loopback, and a port that may listen on "localhost" can be
// reached from other machines too. So a command connects to the proxy and to
// nothing else, and cannot listen at all: a server needs a host approval.
//
// The system's trust service is closed as well, because it fetches addresses
// that a certificate names, past the proxy. Programs that leave certificates to
// it, as Go's do, cannot make TLS connections.
//
// Whether a file exists, and its size and times, can be seen everywhere but in
// the policy's hidden paths.
package seatbelt

import (
	_ "embed" // For the base profile.
	"fmt"
	"strings"

	"keel/internal/workspace"
)

//go:embed base.sb
var base string

// A rule for an operation outranks any rule for its family, wherever they stand.
// Among equals the last wins. So a denial repeats each name that an allowance uses.
const (
	reading = "file-read* file-read-metadata file-map-executable process-exec"
	writing = "file-write* file-link"
	moving  = "file-write-create file-write-unlink"
)

// Profile returns the arguments of "sandbox-exec -p PROFILE -D PARAM…". With no
// proxyPort there is no network.
func Profile(p workspace.Policy, proxyPort int) (profile string, params []string) {
	var b builder
	b.text.WriteString(base)
	for _, tree := range p.Read {
		b.rule("allow", reading, "(subpath %s)", b.param(tree))
	}
	for _, tree := range p.Write {
		b.rule("allow", reading+" "+writing, "(subpath %s)", b.param(tree))
	}
	if proxyPort > 0 {
		b.rule("allow", "network-outbound", `(remote tcp "localhost:%d")`, proxyPort)
	}

	for _, tree := range p.Write {
		b.rule("deny", "file-write-unlink", "(literal %s)", b.param(tree))
	}
	for _, path := range p.Frozen {
		b.close(writing, path)
	}
	for _, path := range p.Hidden {
		b.close(reading+" "+writing, path)
	}
	return b.text.String(), b.params
}

type builder struct {
	text   strings.Builder
	params []string
}

func (b *builder) rule(verdict, operations, filters string, args ...any) {
	fmt.Fprintf(&b.text, "(%s %s %s)\n", verdict, operations, fmt.Sprintf(filters, args...))
}

// param passes a path beside the profile, and returns the expression for it.
func (b *builder) param(path string) string {
	name := fmt.Sprintf("P%d", len(b.params))
	b.params = append(b.params, name+"="+path)
	return fmt.Sprintf("(param %q)", name)
}

// close denies operations in a tree. Rules go by name, so the directories above
// it are pinned: moving one would take the tree out from under its rule.
func (b *builder) close(operations, tree string) {
	path := b.param(tree)
	b.rule("deny", operations, "(subpath %s)", path)
	b.rule("deny", moving, "(path-ancestors %s)", path)
}
