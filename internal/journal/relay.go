package journal

import (
	"context"
	"slices"
	"time"

	"keel/internal/cluster"
	"keel/internal/store"
)

// A bulletin tells other nodes of a delta, or that the journal has grown. They read the events themselves.
type bulletin struct {
	Session string `json:"session"`
	Delta   *Delta `json:"delta,omitempty"`
	Through int64  `json:"through,omitempty"`
	// Ends has the runs whose step has ended.
	Ends    []int `json:"ends,omitempty"`
	Deleted bool  `json:"deleted,omitempty"`
}

// Share lets sessions be followed on every node. It calls grown for each to which another has appended.
func (j *Journal) Share(node *cluster.Node, grown func(session string)) {
	if node == nil {
		return
	}
	j.tell = cluster.Tell(node, "journal", func(b bulletin) {
		if b.Deleted {
			j.feeds.drop(b.Session)
			return
		} else if b.Delta == nil {
			grown(b.Session)
		}
		j.feeds.with(b.Session, func(f *feed) { f.hear(b) })
	})
	node.OnGap(j.feeds.rejoin)
}

func (j *Journal) relay(b bulletin) {
	if j.tell != nil {
		j.tell(b)
	}
}

func (j *Journal) relayEvents(session string, events []Event) {
	b := bulletin{Session: session, Through: events[len(events)-1].Seq}
	for _, event := range events {
		if j.tell != nil && event.EndsStep() {
			b.Ends = append(b.Ends, event.Run)
		}
	}
	j.relay(b)
}

func (f *feed) hear(b bulletin) {
	if b.Delta != nil {
		f.at = time.Now()
		f.remember(*b.Delta)
	}
	f.draft = slices.DeleteFunc(f.draft, func(p passage) bool { return slices.Contains(b.Ends, p.Run) })
	f.send(Item{Delta: b.Delta, through: b.Through})
}

// rejoin sends every follower back to the journal. Drafts stay, since most are of nodes that go on, and the next step ends any other.
func (fs *feeds) rejoin() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.bySession {
		f.dropAll()
	}
}

// stepBegun returns the event before which every step had ended by some other, since another node's deltas may come after that has been read.
func (j *Journal) stepBegun(ctx context.Context, session string, by int64) (seq int64, err error) {
	if j.tell != nil {
		seq, _, err = store.One(ctx, j.db, store.Column[int64],
			`SELECT seq FROM events WHERE session_id = $1 AND seq <= $2 AND type IN ('request', 'reply', 'failure') ORDER BY seq DESC LIMIT 1`, session, by)
	}
	return seq, err
}
