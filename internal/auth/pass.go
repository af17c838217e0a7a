package auth

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"
)

// A pass is what Keel keeps of a link or a cookie. Its holder has "ID.SECRET".
type pass struct {
	id      string
	hash    digest
	expires time.Time
	// valid ends when the pass is withdrawn.
	valid    context.Context
	withdraw context.CancelFunc
}

func newPass(id string, life time.Duration) (p *pass, credential string) {
	credential = id + "." + rand.Text()
	// By the wall clock, since the other stands still while a laptop sleeps.
	return &pass{id: id, hash: digestOf(credential), expires: time.Now().Add(life).Round(0)}, credential
}

// passes are the valid passes of one kind.
type passes struct {
	guesses *limit
	mu      sync.Mutex
	byID    map[string]*pass
}

func newPasses() *passes { return &passes{guesses: newLimit(), byID: map[string]*pass{}} }

func (s *passes) add(p *pass) {
	s.remove(func(old *pass) bool { return time.Now().After(old.expires) })
	p.valid, p.withdraw = context.WithCancel(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID[p.id] == nil {
		s.byID[p.id] = p
	}
}

func (s *passes) has(credential string) bool {
	id, _, _ := strings.Cut(credential, ".")
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[id] != nil
}

// remove withdraws the passes that match.
func (s *passes) remove(matches func(*pass) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, p := range s.byID {
		if matches(p) {
			p.withdraw()
			delete(s.byID, id)
		}
	}
}

func (p *pass) is(other *pass) bool { return p == other }

func every(*pass) bool { return true }

// find returns the pass of a credential. Whoever knows a pass's id has a limit
// apart from their address's, so a guesser beside them cannot lock them out.
func (s *passes) find(client, credential string) (*pass, error) {
	id, _, _ := strings.Cut(credential, ".")
	s.mu.Lock()
	p := s.byID[id]
	s.mu.Unlock()
	if p == nil || time.Now().After(p.expires) {
		return nil, s.guesses.try(client, digestOf(credential), digest{}) // Nothing has that digest.
	}
	return p, s.guesses.try(id, digestOf(credential), p.hash)
}
