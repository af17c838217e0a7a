package engine

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"
)

// idleSessions is how many sessions stay folded in memory while nobody uses them.
const idleSessions = 64

// A cache makes sure that a session is one object for all who use it, and
// counts the drivers so that a shutdown can wait for them.
type cache struct {
	mu     sync.Mutex
	inUse  map[string]*session
	idle   *simplelru.LRU[string, *session]
	sealed bool
	// drivers counts those that are running, and resting is closed while there are none.
	drivers int
	resting chan struct{}
	// chores are work that nobody waits for but a shutdown, which ends it.
	chores sync.WaitGroup

	// The rest is nil on one machine. shed has the families that are spare given up.
	families map[string]*family
	places   *semaphore.Weighted
	shed     func()
}

func newCache() *cache {
	idle, _ := simplelru.NewLRU[string, *session](idleSessions, nil) // The size is positive.
	c := &cache{inUse: map[string]*session{}, idle: idle, resting: make(chan struct{})}
	close(c.resting)
	return c
}

func (c *cache) has(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inUse[id] != nil || c.idle.Contains(id)
}

func (c *cache) acquire(id string, create func() *session) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.inUse[id]
	if s == nil {
		if s, _ = c.idle.Peek(id); s == nil {
			s = create()
		}
		c.idle.Remove(id)
		c.inUse[id] = s
	}
	if s.users++; s.users == 1 && s.family != nil {
		s.family.users++
	}
	return s
}

func (c *cache) release(s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.users--; s.users > 0 {
		return
	}
	if c.inUse[s.id] == s {
		if delete(c.inUse, s.id); c.families == nil || s.family != nil {
			c.idle.Add(s.id, s)
		}
	}
	if f := s.family; f != nil {
		if f.users, f.used = f.users-1, time.Now(); f.refused != nil || c.sealed {
			c.shed()
		}
	}
}

// forget makes the next user of a session load it afresh.
func (c *cache) forget(s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inUse[s.id] == s {
		delete(c.inUse, s.id)
	}
}

// addDriver holds a session, which must be in use, for its driver. It refuses
// once the cache is sealed.
func (c *cache) addDriver(s *session) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sealed {
		return false
	}
	if s.users++; s.family != nil {
		s.family.drivers++
	}
	if c.drivers++; c.drivers == 1 {
		c.resting = make(chan struct{})
	}
	return true
}

func (c *cache) removeDriver(s *session) {
	c.release(s)
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := s.family; f != nil {
		if f.drivers--; f.drivers == 0 && f.placed {
			f.placed = false
			c.places.Release(1)
		}
	}
	if c.drivers--; c.drivers == 0 {
		close(c.resting)
	}
}

// addChore is addDriver for a chore.
func (c *cache) addChore(s *session) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.sealed {
		s.users++
		c.chores.Add(1)
	}
	return !c.sealed
}

func (c *cache) removeChore(s *session) {
	c.release(s)
	c.chores.Done()
}

func (c *cache) seal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sealed = true
}

// activity returns the number of drivers, and a channel that is closed when there are none.
func (c *cache) activity() (drivers int, resting <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.drivers, c.resting
}
