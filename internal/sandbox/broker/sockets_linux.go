package broker

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Nothing tells a broker when a command closes a socket. So after every sweepEvery
// new ones it looks, and keeps copies of maxHeld and a note of maxKnown at most.
const sweepEvery, maxHeld, maxKnown = 64, 1 << 10, 8 << 10

// released stands for a copy that has been closed.
const released = -1

// A socket is one that the broker made.
type socket struct {
	fd           int
	domain, kind int
	// A command's descriptor shows the inode. The cookie is never used twice.
	inode, cookie uint64
	// holder names the descriptor that the command was given, under /proc.
	holder string
	bound  bool
}

func (s *socket) release() {
	if s.fd != released {
		unix.Close(s.fd)
		s.fd = released
	}
}

// releaseIfClosed lets a copy go once the command's descriptor is gone. The socket
// may live on under another, so the note of it stays.
func (s *socket) releaseIfClosed() {
	if s.fd == released {
		return
	}
	if target, _ := os.Readlink(s.holder); target != fmt.Sprintf("socket:[%d]", s.inode) {
		s.release()
	}
}

// sockets is what a broker knows of a command's sockets.
type sockets struct {
	mu          sync.Mutex
	unconnected []*socket // The oldest first.
	count       int
	servers     map[uint64]bool // By cookie.
}

func (t *sockets) hold(s *socket) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unconnected = append(t.unconnected, s)
	if t.count++; t.count%sweepEvery == 0 {
		t.sweep()
	}
}

func (t *sockets) sweep() {
	held := 0
	for _, s := range slices.Backward(t.unconnected) {
		if s.releaseIfClosed(); held == maxHeld {
			s.release()
		} else if s.fd != released {
			held++
		}
	}
	excess := len(t.unconnected) - maxKnown
	t.unconnected = slices.DeleteFunc(t.unconnected, func(s *socket) bool {
		if s.fd != released {
			return false
		}
		excess--
		return excess >= 0
	})
}

// find returns a socket's place among the unconnected, or -1.
func (t *sockets) find(inode uint64) int {
	return slices.IndexFunc(t.unconnected, func(s *socket) bool { return s.inode == inode })
}

// bind notes that a socket is getting an address, which its copy keeps taken.
func (t *sockets) bind(inode uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := t.find(inode); i >= 0 {
		t.unconnected[i].bound = true
	}
}

// freeAddresses frees those of the sockets that the command has bound and closed.
func (t *sockets) freeAddresses() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.unconnected {
		if s.bound {
			s.releaseIfClosed()
		}
	}
}

// serve notes that a socket is a server. The copy has to go, or it would still
// listen when the command has closed its own.
func (t *sockets) serve(inode uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.servers == nil {
		t.servers = map[uint64]bool{}
	}
	if i := t.find(inode); i >= 0 {
		t.unconnected[i].release()
		t.servers[t.unconnected[i].cookie] = true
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
	i := t.find(inode)
	if i < 0 {
		return nil
	}
	s := t.unconnected[i]
	t.unconnected = slices.Delete(t.unconnected, i, i+1)
	return s
}

func (t *sockets) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.unconnected {
		s.release()
	}
	t.unconnected, t.servers = nil, nil
}
