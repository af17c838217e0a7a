package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/store"
)

// calls carry requests to the holder of a lock. Each is a row, since it may be large, and is taken by one node or withdrawn. News only says to look.
type calls struct {
	routes map[string]reflect.Value
	// asked has a channel for each call of this node's, and taken what cancels each of another's.
	asked, taken sync.Map
	answering    *lanes.Lanes

	announce            func(announcement)
	answered, calledOff func(id string)
}

type announcement struct{ ID, Lock string }

func (n *Node) openCalls() {
	n.routes = map[string]reflect.Value{}
	n.answering = lanes.New(n.alive, n.answer)
	n.announce = Tell(n, "call", func(a announcement) {
		if n.Holds(a.Lock) {
			n.answering.Kick(a.ID)
		}
	})
	n.answered = Tell(n, "answer", func(id string) {
		if ready, mine := n.asked.LoadAndDelete(id); mine {
			close(ready.(chan struct{}))
		}
	})
	n.calledOff = Tell(n, "call off", func(id string) {
		if cancel, mine := n.taken.Load(id); mine {
			cancel.(context.CancelFunc)()
		}
	})
}

// ask waits for as long as the holder works on a request. If nobody takes it soon, the response names the lock, which may be free by then.
func (n *Node) ask(ctx context.Context, lock string, r request, tries int) (answer response, err error) {
	id, ready := store.NewID(), make(chan struct{})
	n.asked.Store(id, ready)
	defer n.asked.Delete(id)
	text, _ := json.Marshal(r) // Its arguments are JSON already.
	if _, err := n.server.Pool.Exec(n.alive, `INSERT INTO cluster_calls (id, caller, request) VALUES ($1, $2, $3)`, id, n.server.ID(), text); err != nil {
		return answer, cutOff()
	}
	n.announce(announcement{id, lock})
	for pause := min(100*time.Millisecond<<min(tries, 4), glance); ; pause = glance {
		select {
		case <-ready:
			ready = nil
		case <-time.After(pause):
		case <-ctx.Done():
			n.calledOff(id)
			_, _ = n.server.Pool.Exec(n.alive, `DELETE FROM cluster_calls WHERE id = $1`, id) // Or it goes with this node.
			return answer, context.Cause(ctx)
		}
		var taken bool
		err := n.server.Pool.QueryRow(n.alive, `DELETE FROM cluster_calls WHERE id = $1
			AND (response IS NOT NULL OR taker IS NULL OR taker NOT IN (SELECT pid`+members+`)) RETURNING taker IS NOT NULL, response`, id).Scan(&taken, &text)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
		case err != nil, taken && text == nil:
			return answer, cutOff()
		case !taken:
			return response{Lock: lock}, nil
		default:
			err = json.Unmarshal(text, &answer)
			return answer, err
		}
	}
}

func cutOff() error {
	return fault.Unavailable.Mark(lang.Errorf("The node that was doing this has been cut off, and may have done it; look, and if need be send it again."))
}

func (n *Node) answer(id string) {
	ctx, cancel := context.WithCancel(n.alive)
	defer cancel()
	n.taken.Store(id, cancel)
	defer n.taken.Delete(id)
	var r request
	var text []byte
	if n.server.Pool.QueryRow(n.alive, `UPDATE cluster_calls SET taker = $2 WHERE id = $1 AND taker IS NULL RETURNING request`, id, n.server.ID()).Scan(&text) != nil {
		return // It has been withdrawn, or soon will be.
	}
	_ = json.Unmarshal(text, &r)              // Then it has no route.
	text, _ = json.Marshal(n.perform(ctx, r)) // Its results are JSON already.
	for failures := 0; ; failures++ {
		_, err := n.server.Pool.Exec(n.alive, `UPDATE cluster_calls SET response = $2, request = '' WHERE id = $1`, id, text)
		if err == nil || !lanes.Sleep(n.alive, lanes.Backoff(failures, 0)) {
			break
		}
	}
	n.answered(id)
}
