package broker

import (
	"sync"

	"golang.org/x/sys/unix"
)

// maxHeld bounds the copies of sockets that a command has not used yet. Nothing
// tells a broker when the command closes one.
const maxHeld = 64

// released stands for a copy that has been closed.
const released = -1

// A socket is one that the broker made.
type socket struct {
	fd           int
	domain, kind int
	// A command's descriptor shows the inode. The cookie is never used twice.
	inode, cookie uint64
}

func (s *socket) release() {
	if s.fd != released {
		unix.Close(s.fd)
		s.fd = released
	}
}

// sockets is what a broker knows of a command's sockets.
type sockets struct {
	mu          sync.Mutex
	unconnected map[uint64]*socket // By inode.
	held        []*socket          // The latest of those.
	servers     map[uint64]bool    // By cookie.
}

func (t *sockets) hold(s *socket) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unconnected == nil {
		t.unconnected, t.servers = map[uint64]*socket{}, map[uint64]bool{}
	}
	t.unconnected[s.inode] = s
	if t.held = append(t.held, s); len(t.held) > maxHeld {
		t.held[0].release()
		t.held = t.held[1:]
	}
}

// serve notes that a socket may become a server. The copy has to go, or the
// port would stay taken when the command closes its own.
func (t *sockets) serve(inode uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.unconnected[inode]; s != nil {
		s.release()
		t.servers[s.cookie] = true
	}
}

func (t *sockets) isServer(cookie uint64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.servers[cookie]
}

// take hands over a socket that is not connected, or returns nil.
func (t *sockets) take(inode uint64) *socket {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.unconnected[inode]
	if s == nil {
		return nil
	}
	delete(t.unconnected, inode)
	taken := *s
	s.fd = released
	return &taken
}

func (t *sockets) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.held {
		s.release()
	}
	t.unconnected, t.held, t.servers = nil, nil, nil
}
