// Package cluster lets several processes serve one Keel. PostgreSQL says who the members are,
// holds their locks and carries their news, and River queues their work.
//
// On one machine the [*Node] is nil, and everything here does what one process alone would do.
//
// A node lasts for one term on the database. When that ends it has lost all its locks and can write
// nothing, so its process throws everything away and joins again. Nothing is mended in place.
package cluster

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"keel/internal/lanes"
	"keel/internal/store"
)

// glance is how often a node looks who the members are, and whether a duty is vacant.
const glance = time.Second

// A Node is this process's part in a cluster. Topics, routes and queues are added before [Node.Start].
type Node struct {
	Name   string
	db     *store.DB
	server *store.Server
	// alive ends when the node is closed or has lost its term, and serving when it takes no more work.
	alive, serving context.Context
	close, leave   context.CancelFunc
	tasks          sync.WaitGroup

	locks
	news
	calls
	queues
}

// Join returns nil for SQLite.
func Join(db *store.DB, name string) *Node {
	if db.Server() == nil {
		return nil
	}
	n := &Node{Name: name, db: db, server: db.Server()}
	n.alive, n.close = context.WithCancel(n.server.Term)
	n.serving, n.leave = context.WithCancel(n.alive)
	n.held, n.all = map[string]int{}, map[string]*Queue{}
	go n.server.KeepAlive()
	n.openNews()
	n.openCalls()
	return n
}

// Start has the node hear the others, and answer them.
func (n *Node) Start(ctx context.Context) error {
	if n == nil {
		return nil
	}
	if err := n.openQueues(ctx); err != nil {
		return err
	}
	listener, err := n.listen(ctx)
	if err != nil {
		return err
	}
	n.tasks.Go(func() { n.keepListening(listener) })
	n.tasks.Go(func() {
		for lanes.Sleep(n.alive, glance) {
			n.watchMembers()
		}
	})
	return nil
}

// AwaitLoss reports whether the term ended before ctx did.
func (n *Node) AwaitLoss(ctx context.Context) bool {
	if n == nil {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-n.server.Term.Done():
		slog.Error("this node has lost the database, and stops all its work", "error", context.Cause(n.server.Term))
		return true
	}
}

// Leave gives up the node's duties, and has it take no more from the queues.
func (n *Node) Leave() {
	if n != nil {
		n.leave()
	}
}

// Close sends what news is left, and returns when the node has stopped. Its locks go with its database.
func (n *Node) Close() error {
	if n == nil {
		return nil
	}
	n.leave()
	n.closeQueues()
	n.flush("")
	n.close()
	n.sending.Wait()
	n.answering.Wait()
	n.tasks.Wait()
	return nil
}

// A Member is a node that has a term.
type Member struct {
	ID   int32
	Name string
}

// members are the connections by which nodes hold their terms.
const members = ` FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, '` + store.NodePrefix + `')`

// Members lists them by name, with this one.
func (n *Node) Members(ctx context.Context) ([]Member, error) {
	return store.All(ctx, n.db, func(row store.Row) (m Member, err error) {
		err = row.Scan(&m.ID, &m.Name)
		m.Name = strings.TrimPrefix(m.Name, store.NodePrefix)
		return m, err
	}, `SELECT pid, application_name`+members+` ORDER BY 2`)
}

// complain logs a failure, unless the end of the term explains it.
func (n *Node) complain(message string, err error) {
	if err != nil && n.alive.Err() == nil {
		slog.Warn(message, "error", err)
	}
}
