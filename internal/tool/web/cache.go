package web

import (
	"slices"
	"sync"
	"time"
)

const (
	cacheLife  = 15 * time.Minute
	cacheBytes = 48 << 20
)

// A cacheKey has a session, since what one was allowed to fetch another may not be.
type cacheKey struct {
	session, address string
	whole            bool
}

// A cache keeps the latest pages in memory for a while, so that to read on fetches nothing. Its zero value is ready.
type cache struct {
	mu sync.Mutex
	// entries are in order of age, oldest first.
	entries []*entry
}

type entry struct {
	key cacheKey
	content
}

func (c *cache) get(key cacheKey) (content, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == key }); i >= 0 {
		return c.entries[i].content, true
	}
	return content{}, false
}

func (c *cache) put(key cacheKey, fetched content) {
	c.drop(key)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(c.entries, &entry{key, fetched})
	size := 0
	for i, e := range slices.Backward(c.entries) {
		if size += len(e.data) + len(e.text); size > cacheBytes {
			c.entries = slices.Delete(c.entries, 0, i+1)
			break
		}
	}
	time.AfterFunc(cacheLife, func() { c.drop(key) }) // At worst a refreshed page goes early.
}

func (c *cache) drop(key cacheKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e.key == key })
}
