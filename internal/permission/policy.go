package permission

import (
	"fmt"
	"path/filepath"
	"slices"

	"keel/internal/workspace"
)

// A Policy is the mode and the rules that bind one session, from all levels.
type Policy struct {
	Mode Mode
	// Allow and Deny are as the user wrote them.
	Allow, Deny []Target
	// Granted are allow rules whose paths were resolved when they were made.
	// They never are again, so no link made later can move them.
	Granted []Target
	// Held are windows that the user has approved for a time, which is not over.
	Held []Target
}

// Within returns the policy with no more than another allows, but for what the user has granted to it.
func (p Policy) Within(limit Policy) Policy {
	p.Mode, p.Deny = p.Mode.AtMost(limit.Mode), slices.Concat(p.Deny, limit.Deny)
	p.Allow = slices.DeleteFunc(slices.Clone(p.Allow), func(t Target) bool { return !slices.Contains(limit.Allow, t) })
	return p
}

// Confined returns the policy with nothing that lets a command out of the sandbox unasked.
func (p Policy) Confined() Policy {
	p.Mode = p.Mode.AtMost(Auto)
	return p
}

// denies returns the refusal by the first deny rule of a kind that matches.
func (p Policy) denies(kind Kind, matches func(pattern string) bool) error {
	if i := find(p.Deny, kind, matches); i >= 0 {
		return fmt.Errorf("the user's rule %q denies this, and no approval can lift it. Do not try to get round it", p.Deny[i])
	}
	return nil
}

func (p Policy) deniesAny(kinds ...Kind) bool {
	return slices.ContainsFunc(p.Deny, func(t Target) bool { return slices.Contains(kinds, t.Kind()) })
}

func (p Policy) allows(kind Kind, matches func(pattern string) bool) bool {
	return find(p.Allow, kind, matches) >= 0 || find(p.Granted, kind, matches) >= 0
}

func find(rules []Target, kind Kind, matches func(pattern string) bool) int {
	return slices.IndexFunc(rules, func(t Target) bool { return t.Kind() == kind && matches(t.Value()) })
}

// unconfined reports whether commands run outside the sandbox unasked. Even in
// full mode they do not while there is a deny rule that only the sandbox can keep.
func (p Policy) unconfined() bool {
	return p.Mode == Full && !p.deniesAny(Read, Write, Net, Secret) && !slices.Contains(p.Deny, Host.Of("*"))
}

// Apply returns a workspace as the policy widens and narrows it.
func (p Policy) Apply(ws workspace.Workspace) workspace.Workspace {
	ws.ReadOnly, ws.Trusted = p.Mode == ReadOnly, p.unconfined()
	denied := places(ws, p.Deny)
	if top := ws; ws.Root != "" && ws.Root != ws.Dir { // What is denied at the top of a project is not escaped by starting further down.
		top.Dir = ws.Root
		denied = append(denied, places(top, p.Deny)...)
	}
	for _, place := range ws.WithCopies(denied) { // Both a link and what it leads to.
		ws.Closed = slices.Compact(append(ws.Closed, place, workspace.Place{Path: ws.Follow(place.Path), Access: place.Access}))
	}

	written := places(ws, p.Allow)
	ws.Opened = slices.Concat(written, places(ws, p.Granted))
	for i, place := range written {
		// A link on the way counts, unless the session could have made it.
		others := ws
		others.Opened = slices.Concat(ws.Opened[:i], ws.Opened[i+1:])
		if !others.Controls(place.Path) {
			ws.Opened[i].Path = ws.Follow(place.Path)
		}
	}
	return ws
}

// places returns the paths of rules, made absolute with no look at the disk.
func places(ws workspace.Workspace, rules []Target) (found []workspace.Place) {
	for _, t := range rules {
		access, isPath := accesses[t.Kind()]
		if !isPath {
			continue
		}
		path := ws.Expand(t.Value())
		if !filepath.IsAbs(path) {
			path = filepath.Join(ws.Dir, path)
		}
		found = append(found, workspace.Place{Path: filepath.Clean(path), Access: access})
	}
	return found
}

var accesses = map[Kind]workspace.Access{Read: workspace.Read, Write: workspace.Write}
