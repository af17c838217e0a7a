package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// shortID is the one length of id that every provider accepts.
	shortID = 9
	// longestID and longestName are the tightest limits among the others.
	longestID   = 40
	longestName = 64
)

// callIDs is the set of ids used so far in one history.
type callIDs map[string]bool

// assign returns the id under which a call is sent. A model's own id is kept
// if its rule allows. Any other is replaced by one that suits every provider
// and depends only on what came before, which keeps the prefix cacheable.
func (used callIDs) assign(id string, own bool, rule string, siblings []Result) string {
	var keep bool
	switch rule {
	case CallIDsVerbatim:
		keep = len(id) <= longestName && all(id, printable) &&
			!slices.ContainsFunc(siblings, func(r Result) bool { return r.ID == id })
	case CallIDsNine:
		keep = len(id) == shortID && all(id, alphanumeric) && !used[id]
	default:
		keep = len(id) <= longestID && all(id, portable) && !used[id]
	}
	keep = keep && own && id != ""
	for n := len(used); !keep; n++ {
		id = fmt.Sprintf("c%0*d", shortID-1, n)
		keep = !used[id]
	}
	used[id] = true
	return id
}

// portableName returns a tool's name as every provider accepts it.
func portableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if portable(r) {
			return r
		}
		return '_'
	}, cmp.Or(name, "unnamed"))
	if !letter(rune(name[0])) {
		name = "tool_" + name
	}
	return name[:min(len(name), longestName)]
}

func all(text string, allowed func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !allowed(r) })
}

func letter(r rune) bool       { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func alphanumeric(r rune) bool { return letter(r) || '0' <= r && r <= '9' }
func portable(r rune) bool     { return alphanumeric(r) || r == '_' || r == '-' }
func printable(r rune) bool    { return ' ' < r && r <= '~' }
