package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"keel/internal/lanes"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	// part is as much as one notification carries.
	part = 7900
	// gathering is how long a node lets news pile up after it has sent some, so that tokens travel together.
	gathering = 10 * time.Millisecond
)

// news passes between nodes by NOTIFY, in the order in which each told it. Some is lost only if its teller's
// term ends, or its hearer's listener is cut off. Either is noticed as a gap, which is healed from the store.
type news struct {
	topics map[string]func(json.RawMessage)
	gaps   []func()

	sending *lanes.Lanes
	// flushing keeps what is sent in order.
	flushing sync.Mutex
	telling  sync.Mutex
	outbox   []item
	// seen has the other members, until they are found to be gone.
	seen sync.Map
}

type item struct {
	Topic string          `json:"t"`
	Body  json.RawMessage `json:"b"`
}

func (n *Node) openNews() {
	n.topics = map[string]func(json.RawMessage){}
	n.sending = lanes.New(n.alive, n.flush)
}

// Tell returns a function that has heard called on every other node. Neither may block.
func Tell[T any](n *Node, topic string, heard func(T)) func(T) {
	if n == nil {
		return func(T) {}
	}
	n.topics[topic] = func(body json.RawMessage) {
		var value T
		if json.Unmarshal(body, &value) == nil { // Another release may say it differently.
			heard(value)
		}
	}
	return func(value T) {
		body, _ := json.Marshal(value) // News is plain data.
		n.telling.Lock()
		n.outbox = append(n.outbox, item{topic, body})
		n.telling.Unlock()
		n.sending.Kick("")
	}
}

// Share returns a function that calls apply here, and soon on every other node.
func Share[T any](n *Node, topic string, apply func(T)) func(T) {
	if n == nil {
		return apply
	}
	tell := Tell(n, topic, apply)
	return func(value T) {
		apply(value)
		tell(value)
	}
}

// Signal is [Share] for news that only says to look again, and so is as good after a gap.
func Signal(n *Node, topic string, apply func()) func() {
	n.OnGap(apply)
	share := Share(n, topic, func(struct{}) { apply() })
	return func() { share(struct{}{}) }
}

// OnGap has heal called whenever some news may have been missed, which is also whenever a node has gone.
func (n *Node) OnGap(heal func()) {
	if n != nil {
		n.gaps = append(n.gaps, heal)
	}
}

func (n *Node) heal() {
	for _, heal := range n.gaps {
		heal()
	}
}

func (n *Node) flush(string) {
	n.flushing.Lock()
	defer n.flushing.Unlock()
	n.telling.Lock()
	items := n.outbox
	n.outbox = nil
	n.telling.Unlock()
	if len(items) == 0 {
		return
	}
	text, _ := json.Marshal(items) // Each is JSON already.
	var parts []string
	for len(text) > 0 {
		size := snip.Boundary(text, part)
		parts, text = append(parts, fmt.Sprintf("%d %d %s", n.server.ID(), len(text)-size, text[:size])), text[size:]
	}
	for failures := 0; n.alive.Err() == nil; failures++ {
		_, err := n.server.Pool.Exec(n.alive, `SELECT pg_notify('keel', part) FROM unnest($1::text[]) AS part`, parts)
		if n.complain("cannot tell the other nodes yet", err); err == nil {
			break
		}
		lanes.Sleep(n.alive, lanes.Backoff(failures, 0))
	}
	lanes.Sleep(n.alive, gathering)
}

func (n *Node) listen(ctx context.Context) (*pgx.Conn, error) {
	pooled, err := n.server.Pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	conn := pooled.Hijack()
	if _, err = conn.Exec(ctx, `SET application_name = 'keel listener'; LISTEN keel`); err != nil {
		conn.Close(ctx)
	}
	return conn, err
}

func (n *Node) keepListening(conn *pgx.Conn) {
	for {
		err := n.hear(conn)
		conn.Close(n.alive)
		for failures := 0; err != nil; failures++ {
			if n.complain("cannot hear the other nodes yet", err); !lanes.Sleep(n.alive, lanes.Backoff(failures, 0)) {
				return
			}
			conn, err = n.listen(n.alive)
		}
		n.heal()
	}
}

// hear returns why it could not go on. The parts of one flush come together, each with how many bytes are still to come.
func (n *Node) hear(conn *pgx.Conn) error {
	var text []byte
	for pinged := time.Now(); ; {
		ctx, cancel := context.WithDeadline(n.alive, pinged.Add(store.Heartbeat))
		notification, err := conn.WaitForNotification(ctx)
		if cancel(); pgconn.Timeout(err) && n.alive.Err() == nil { // To listen counts as silence.
			ctx, cancel = context.WithTimeout(n.alive, 5*store.Heartbeat)
			pinged, err = time.Now(), conn.Ping(ctx)
			cancel()
		}
		if err != nil {
			return err
		} else if notification == nil {
			continue
		}
		var sender int32
		var left int
		fields := strings.SplitN(notification.Payload, " ", 3)
		if _, err := fmt.Sscan(notification.Payload, &sender, &left); err != nil || len(fields) < 3 || sender == n.server.ID() {
			continue
		}
		if text = append(text, fields[2]...); left == 0 {
			n.seen.Store(sender, true)
			n.deliver(text)
			text = nil
		}
	}
}

func (n *Node) deliver(text []byte) {
	var items []item
	n.complain("cannot read another node's news", json.Unmarshal(text, &items))
	for _, each := range items {
		if heard := n.topics[each.Topic]; heard != nil {
			heard(each.Body)
		}
	}
}

// watchMembers takes a node's going for a gap, since it may have committed something and never told of it.
func (n *Node) watchMembers() {
	var before []int32
	for id := range n.seen.Range {
		before = append(before, id.(int32))
	}
	present, err := n.Members(n.alive)
	if err != nil {
		return
	}
	for _, member := range present {
		n.seen.Store(member.ID, true)
		before = slices.DeleteFunc(before, func(id int32) bool { return id == member.ID })
	}
	for _, id := range before {
		n.seen.Delete(id)
	}
	if len(before) > 0 {
		slog.Info("a node has gone", "members", len(present))
		_, err := n.server.Pool.Exec(n.alive, `DELETE FROM cluster_calls WHERE caller NOT IN (SELECT pid`+members+`)`)
		n.complain("cannot clear away a node's calls", err)
		n.heal()
	}
}
