package cluster

import (
	"context"
	"log/slog"
	"time"

	"keel/internal/lanes"
	"keel/internal/store"
)

// A Duty is work that one node at a time does for all. The others tell it of news by jobs. It is nil on one machine.
type Duty struct {
	*Queue
	kicking *lanes.Lanes
}

// Duty adds one. Its holder has kicked called with the key of each job.
func (n *Node) Duty(name string, kicked func(key string)) *Duty {
	if n == nil {
		return nil
	}
	q := n.Queue(name, func(_ context.Context, job Job, _ time.Time) { kicked(job.Key) })
	q.duty = true
	return &Duty{q, lanes.New(n.alive, func(key string) { n.complain("cannot queue a job", q.Add(n.alive, Job{Key: key})) })}
}

func (d *Duty) lock() string { return "duty " + d.name }

// Hold calls work once no other node is doing so, and until ctx ends or this one leaves. The work must begin by looking for all that is left to do.
func (d *Duty) Hold(ctx context.Context, work func(context.Context)) {
	if d == nil {
		work(ctx)
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.node.serving, cancel)()
	for d.node.Take(d.lock()) != nil {
		if !lanes.Sleep(ctx, glance/2) {
			return
		}
	}
	defer d.node.Drop(d.lock())
	slog.Info("this node takes up a duty", "duty", d.name)
	d.node.complain("cannot work a queue", d.node.river.Queues().Add(d.name, oneAtATime))
	work(ctx)
}

// Here returns [Elsewhere] if another node has the duty.
func (d *Duty) Here(ctx context.Context) error {
	if d == nil || d.node.Holds(d.lock()) {
		return nil
	}
	vacant, err := d.node.Vacant(ctx, d.lock())
	if err == nil && len(vacant) == 0 {
		return Elsewhere{d.lock()}
	}
	return err
}

// Attended reports whether another node has the duty.
func (d *Duty) Attended() bool { return d != nil && d.Here(d.node.alive) != nil }

// KickWith tells the holder of something, in the transaction that writes it.
func (d *Duty) KickWith(tx *store.Tx, key string) {
	if d != nil {
		d.AddWith(tx, Job{Key: key})
	}
}

// Kick tells a holder that is another node to look at something. It does not block.
func (d *Duty) Kick(key string) {
	if d != nil && !d.node.Holds(d.lock()) {
		d.kicking.Kick(key)
	}
}
