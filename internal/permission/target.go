package permission

import (
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A Kind is a sort of thing that a call can touch.
type Kind string

// The kinds.
const (
	// Read and Write take a path.
	Read  Kind = "read"
	Write Kind = "write"
	// Net takes a host, or a host and a port.
	Net Kind = "net"
	// Secret takes a secret's name.
	Secret Kind = "secret"
	// Run takes a command line for the sandbox, and Host one for outside it.
	Run  Kind = "run"
	Host Kind = "host"
	// Tool takes a tool's name. Any can be denied, and one from outside Keel allowed.
	Tool Kind = "tool"
	// Act, Send, Fill and Script are what can be done to a site: to click and type, to give it a file or an
	// address that could hold anything, to enter a password or a card, and to run a script. A call's
	// target is a page's address, and a rule's is a host.
	Act    Kind = "act"
	Send   Kind = "send"
	Fill   Kind = "fill"
	Script Kind = "script"
	// Attach takes the address of the user's own browser. No rule is about it.
	Attach Kind = "attach"
	// View, Operate and Input take a window on the user's desktop: to read it, to act on its elements, and
	// to send it real input. They are asked in every mode, and no rule is about them.
	View    Kind = "view"
	Operate Kind = "operate"
	Input   Kind = "input"
	// Later is for a call that leaves work to be done when nobody watches. It takes
	// [Work], a grant for that work, or a [Chat]. No rule is about it.
	Later Kind = "later"
	// Override takes the name of a project's rule. It is asked in every mode, and no rule of the user's is about it.
	Override Kind = "override"
	// Install takes an app, with its version and digest. It is like Override.
	Install Kind = "install"
	// Chat takes the address of one that others than the owner may read.
	Chat Kind = "chat"
)

// Work is the target of leaving work for later, whatever it may do.
const Work Target = "later:work"

// Windows is the target of listing those that are open.
const Windows Target = "view:windows"

var kinds = []Kind{Read, Write, Net, Secret, Run, Host, Tool, Act, Send, Fill, Script}

// A Target is something that a call will touch, or that a rule is about. It is
// written as "kind:value", such as "net:example.com".
type Target string

// Of returns the target of this kind with a value.
func (k Kind) Of(value string) Target { return Target(string(k) + ":" + value) }

// Kind returns what sort of thing the target is.
func (t Target) Kind() Kind {
	kind, _, _ := strings.Cut(string(t), ":")
	return Kind(kind)
}

// Value returns the path, host, name or command.
func (t Target) Value() string {
	_, value, _ := strings.Cut(string(t), ":")
	return value
}

// checkKind reports why a target is not written as one.
func (t Target) checkKind() error {
	if !slices.Contains(kinds, t.Kind()) || strings.TrimSpace(t.Value()) == "" {
		return fault.Invalid.Mark(lang.Errorf("%.200q is not read:PATH, write:PATH, net:HOST, secret:NAME, run:COMMAND, host:COMMAND, tool:NAME, or act:, send:, fill: or script: with a HOST", t))
	}
	return nil
}
