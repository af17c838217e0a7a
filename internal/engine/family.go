package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"keel/internal/cluster"
	"keel/internal/journal"
)

// A node owns sessions by the family, since parents and children take each other's locks. It keeps
// one for a while after its last use, so that the next turn finds its history folded and encoded.
const keptFor = time.Minute

// A family is one that this node has the lock of. The cache guards it.
type family struct {
	id      string
	epoch   journal.Epoch
	members map[string]bool
	// users counts its sessions that are in use, and used is when one last was.
	users int
	used  time.Time
	// drivers counts its own. Together they take one of the node's places, if it is placed.
	drivers int
	placed  bool
	// refused is the work that found no place, and so goes to the queue once the lock is free.
	refused *cluster.Job
}

func lockOf(family string) string { return "family " + family }

// claim makes this process the session's owner, or fails with [cluster.Elsewhere]. Only a new session's family must be given.
func (s *session) claim(ctx context.Context, id string) error {
	switch {
	case s.Node == nil:
		s.epoch = s.Epoch
		return nil
	case s.family != nil:
		return nil
	case id == "":
		stored, err := s.Journal.Session(ctx, s.id)
		if id = stored.Family; err != nil {
			return err
		}
	}
	if s.sessions.adopt(s, id, nil) {
		return nil
	} else if err := s.Node.Take(lockOf(id)); err != nil {
		return err
	}
	epoch, err := s.Node.NextEpoch()
	fresh := &family{id: id, epoch: journal.Epoch(epoch), members: map[string]bool{}}
	if err == nil {
		s.sessions.adopt(s, id, fresh)
	}
	if s.family != fresh { // Another of its sessions was quicker.
		s.Node.Drop(lockOf(id))
	}
	return err
}

// adopt adds a session that is in use to its family, if the node has that or is given it.
func (c *cache) adopt(s *session, id string, fresh *family) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.families[id] == nil && fresh != nil {
		c.families[id] = fresh
	}
	if s.family = c.families[id]; s.family == nil {
		return false
	}
	s.epoch, s.family.members[s.id] = s.family.epoch, true
	s.family.users++
	return true
}

func isElsewhere(err error) bool { return errors.As(err, new(cluster.Elsewhere)) }

// view is [Engine.with] for those who only read. They need not own the session.
func (e *Engine) view(ctx context.Context, id string, read func(*session) error) error {
	if e.Node == nil || e.sessions.has(id) {
		if err := e.with(ctx, id, read); !isElsewhere(err) {
			return err
		}
	}
	folded, err := fold(ctx, e.Journal, id)
	if err != nil {
		return err
	} else if folded.seq == 0 {
		return journal.NoSession(id)
	}
	return read(&session{Engine: e, id: id, saved: folded, state: folded})
}

// rooted reports whether a family has something on this node that would not move with it.
func (e *Engine) rooted(f *family) bool {
	e.sessions.mu.Lock()
	members := slices.Collect(maps.Keys(f.members))
	e.sessions.mu.Unlock()
	return slices.ContainsFunc(members, e.Rooted)
}

// shed gives up the families that are not in use and have been refused a place or have rested for long, or in a shutdown all.
func (e *Engine) shed(string) {
	leaving := e.draining.Err() != nil
	for _, f := range e.sessions.spare(leaving) {
		if !leaving && e.rooted(f) || !e.sessions.disown(f) {
			continue
		}
		for id := range f.members {
			if parked, waits := e.parked.LoadAndDelete(id); waits {
				parked.(lifetime).cancel(nil)
			}
		}
		if e.Node.Drop(lockOf(f.id)); f.refused != nil {
			_ = e.queue.Add(e.alive, *f.refused) // Or else the sweep does.
		}
	}
}

func (c *cache) spare(all bool) (spare []*family) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.families {
		if f.users == 0 && (all || f.refused != nil || time.Since(f.used) > keptFor) {
			spare = append(spare, f)
		}
	}
	return spare
}

// disown forgets a family and all that was folded of it, unless it has come into use.
func (c *cache) disown(f *family) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.users > 0 {
		return false
	}
	for id := range f.members {
		c.idle.Remove(id)
	}
	delete(c.families, f.id)
	return true
}
