package fakemodel

import (
	"crypto/sha256"
	"slices"
	"sync"
)

func tokens(bytes int) int { return (bytes + 3) / 4 }

const imageTokens = 256

func (m Message) tokens() int {
	n := len(m.Text) + len(m.Reasoning)
	for _, call := range m.Calls {
		n += len(call.Name) + len(call.Args)
	}
	for _, result := range m.Results {
		n += len(result.Text)
	}
	return tokens(n) + imageTokens*len(m.Images)
}

// A prefix is a request up to the end of its tools, its system text or one of
// its messages, in that order.
type prefix struct {
	hash           [sha256.Size]byte
	tokens, blocks int
}

// The indexes of the prefixes that come before the messages.
const (
	toolsPrefix = iota
	systemPrefix
)

func (p prefix) extend(part any, tokens, blocks int) prefix {
	return prefix{sha256.Sum256(append(p.hash[:], encode(part)...)), p.tokens + tokens, p.blocks + blocks}
}

func (r *Request) prefixes() []prefix {
	size := 0
	for _, tool := range r.definitions {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	tools := prefix{}.extend([]any{r.Model, r.definitions}, tokens(size), 1)
	all := []prefix{tools, tools.extend(r.System, tokens(len(r.System)), 1)}
	for _, m := range r.Messages {
		blocks := len(nonEmpty(m.Text, m.Reasoning)) + len(m.Calls) + len(m.Results) + len(m.Images)
		all = append(all, all[len(all)-1].extend(m, m.tokens(), blocks))
	}
	return all
}

func (r *Request) inputTokens() int {
	all := r.prefixes()
	return all[len(all)-1].tokens
}

// mark notes a cache marker on the latest message, or else on the system text.
func (r *Request) mark() { r.breakpoints = append(r.breakpoints, systemPrefix+len(r.Messages)) }

// lookBack is how many blocks before a breakpoint may hold a hit.
const lookBack = 20

// A cache is the set of prefixes that the server has stored.
type cache struct{ stored sync.Map }

// use counts a request's input and stores its prefixes: all of them, or where
// caching is opt-in, those that end at a breakpoint.
func (c *cache) use(r *Request) {
	all := r.prefixes()
	usage := Usage{Input: all[len(all)-1].tokens}
	written := 0
	for i, p := range all {
		reachable := slices.ContainsFunc(r.breakpoints, func(end int) bool {
			return end >= i && all[end].blocks-p.blocks <= lookBack
		})
		if _, hit := c.stored.Load(p.hash); hit && (reachable || !r.profile.optInCache) {
			usage.CacheRead = p.tokens
		}
		switch {
		case !r.profile.optInCache:
			c.stored.Store(p.hash, true)
		case slices.Contains(r.breakpoints, i):
			c.stored.Store(p.hash, true)
			written = p.tokens
		}
	}
	usage.CacheWrite = max(written-usage.CacheRead, 0)
	r.Usage = usage
}
