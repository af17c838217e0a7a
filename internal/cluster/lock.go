package cluster

import (
	"context"
	"sync"
	"time"

	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/store"
)

// locks counts how often the node has taken each of its advisory locks.
type locks struct {
	holding sync.Mutex
	held    map[string]int
}

// Elsewhere is the error for a lock that another node holds. A [Route] answers it by asking that node.
type Elsewhere struct{ Lock string }

func (Elsewhere) Error() string { return lang.T("Another node is busy with that; try again.") }

// Take takes a lock, or once more one that the node has. Each call that succeeds needs a [Node.Drop].
func (n *Node) Take(lock string) error {
	if n == nil {
		return nil
	}
	var taken bool
	if err := n.server.Own(&taken, `SELECT pg_try_advisory_lock(hashtextextended($1, 0))`, lock); err != nil {
		return err
	} else if !taken {
		return fault.Unavailable.Mark(Elsewhere{lock})
	}
	n.count(lock, 1)
	return nil
}

// Drop undoes one [Node.Take].
func (n *Node) Drop(lock string) {
	if n != nil {
		n.count(lock, -1)
		_ = n.server.Own(new(bool), `SELECT pg_advisory_unlock(hashtextextended($1, 0))`, lock) // It fails only if the term has ended.
	}
}

func (n *Node) count(lock string, more int) int {
	n.holding.Lock()
	defer n.holding.Unlock()
	if n.held[lock] += more; n.held[lock] == 0 {
		delete(n.held, lock)
	}
	return n.held[lock]
}

// Holds reports whether this node has a lock.
func (n *Node) Holds(lock string) bool { return n == nil || n.count(lock, 0) > 0 }

// Vacant returns those of some locks that no node holds.
func (n *Node) Vacant(ctx context.Context, locks ...string) ([]string, error) {
	return store.All(ctx, n.db, store.Column[string], `SELECT name FROM unnest($1::text[]) AS name WHERE hashtextextended(name, 0) NOT IN
		(SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`, locks)
}

// NextEpoch returns a number above any that a node has had.
func (n *Node) NextEpoch() (epoch int64, err error) {
	err = n.server.Own(&epoch, `SELECT nextval('cluster_epochs')`)
	return epoch, err
}

// A Mutex is a [sync.Mutex] for all nodes. The zero value is one for this process.
type Mutex struct {
	Node *Node
	Name string

	local sync.Mutex
	taken bool
}

// Lock also returns once the term has ended, since its holder can then store nothing.
func (m *Mutex) Lock() {
	m.local.Lock()
	for pause := time.Millisecond; !m.take() && lanes.Sleep(m.Node.alive, pause); {
		pause = min(2*pause, 100*time.Millisecond)
	}
}

// TryLock does not wait.
func (m *Mutex) TryLock() bool {
	if !m.local.TryLock() {
		return false
	} else if m.take() {
		return true
	}
	m.local.Unlock()
	return false
}

func (m *Mutex) take() bool {
	m.taken = m.Node.Take("mutex "+m.Name) == nil
	return m.taken
}

// Unlock lets the next have it.
func (m *Mutex) Unlock() {
	if m.taken {
		m.Node.Drop("mutex " + m.Name)
	}
	m.local.Unlock()
}

// Mutexes has one for each name that it is asked for.
type Mutexes struct {
	Node   *Node
	byName sync.Map
}

// Lock locks one.
func (m *Mutexes) Lock(name string) (unlock func()) {
	kept, _ := m.byName.LoadOrStore(name, &Mutex{Node: m.Node, Name: name})
	mutex := kept.(*Mutex)
	mutex.Lock()
	return mutex.Unlock
}
