package auth

import (
	"context"
	"time"

	"keel/internal/cluster"
)

// A change is a new link, or else word that the sign-ins are others, with the links that are spent.
type change struct {
	Link    string
	Hash    digest
	Expires time.Time

	Used string
	All  bool
}

func (d *Door) share() {
	d.tell = cluster.Tell(d.node, "sign-ins", d.heed)
	d.node.OnGap(func() { d.heed(change{}) })
}

func (d *Door) heed(c change) {
	g := d.guard.Load()
	if g == nil {
		return
	} else if c.Link != "" {
		g.links.add(&pass{id: c.Link, hash: c.Hash, expires: c.Expires})
		return
	}
	g.links.remove(func(link *pass) bool { return c.All || link.id == c.Used })
	go func() {
		g.signIns.forget()
		_ = g.signIns.load(context.Background()) // That ends the streams of those who are signed out. Or else the next request does.
	}()
}

// forget has the table read again.
func (s *signIns) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loaded = false
}
