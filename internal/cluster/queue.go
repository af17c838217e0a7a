package cluster

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"keel/internal/store"
)

// A Job says where to look for work. What is to be done is in the store, so one that is lost, or is done twice, does no harm.
type Job struct {
	Key string `json:"key"`
	// Sender is whose turn it takes.
	Sender string `json:"sender,omitempty"`
}

// Kind is River's name for it.
func (Job) Kind() string { return "keel" }

var oneAtATime = river.QueueConfig{MaxWorkers: 1}

// queues are River's.
type queues struct {
	river *river.Client[pgx.Tx]
	all   map[string]*Queue
	// worked says that River has been started.
	worked atomic.Bool
}

// A Queue is worked through by every node that serves, a job at a time. A duty's is worked by its holder alone.
type Queue struct {
	node *Node
	name string
	work func(ctx context.Context, job Job, queued time.Time)
	duty bool
}

func (n *Node) openQueues(ctx context.Context) error {
	shared := map[string]river.QueueConfig{}
	for name, q := range n.all {
		if !q.duty {
			shared[name] = oneAtATime
		}
	}
	driver, quiet := riverpgxv5.New(n.server.Pool), slog.New(slog.DiscardHandler) // It would log each failure of a term that has ended.
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})
	if err != nil {
		return err
	}
	migrating := Mutex{Node: n, Name: "River's tables"}
	migrating.Lock()
	defer migrating.Unlock()
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[Job]) error {
		n.all[job.Queue].work(n.serving, job.Args, job.CreatedAt)
		return nil
	}))
	n.river, err = river.NewClient(driver, &river.Config{
		Workers: workers, Queues: shared, Logger: quiet,
		FetchCooldown: 2 * time.Millisecond, JobTimeout: -1, MaxAttempts: 1, CompletedJobRetentionPeriod: time.Minute,
	})
	return err
}

// Queue adds one. Its work ends with its context, which does when the node leaves.
func (n *Node) Queue(name string, work func(ctx context.Context, job Job, queued time.Time)) *Queue {
	n.all[name] = &Queue{node: n, name: name, work: work}
	return n.all[name]
}

// Serve has the node work the queues, until it leaves.
func (n *Node) Serve() error {
	if n == nil {
		return nil
	}
	err := n.river.Start(n.serving)
	n.worked.Store(err == nil)
	return err
}

// Serves reports whether it has begun to.
func (n *Node) Serves() bool { return n.worked.Load() }

func (n *Node) closeQueues() {
	if n.worked.Load() {
		select {
		case <-n.river.Stopped():
		case <-time.After(glance): // With no database it tries for long to resign.
		}
	}
}

// AddWith adds a job in the transaction that makes its work.
func (q *Queue) AddWith(tx *store.Tx, job Job) {
	type key struct {
		*Queue
		Job
	}
	tx.Carry(key{q, job}, func(ctx context.Context, tx pgx.Tx) error { return q.insert(ctx, tx, job) })
}

// Add adds jobs whose work is on disk already.
func (q *Queue) Add(ctx context.Context, jobs ...Job) error {
	return pgx.BeginFunc(ctx, q.node.server.Pool, func(tx pgx.Tx) (err error) {
		for i := 0; i < len(jobs) && err == nil; i++ {
			err = q.insert(ctx, tx, jobs[i])
		}
		return err
	})
}

// waiting finds the jobs of a queue that no node has taken.
const waiting = ` FROM river_job WHERE state = 'available' AND queue = $1`

// insert is fair to senders: a job ranks by how many of its sender's are waiting, down to the lowest of River's four priorities.
func (q *Queue) insert(ctx context.Context, tx pgx.Tx, job Job) (err error) {
	ahead := 0
	if job.Sender != "" {
		err = tx.QueryRow(ctx, `SELECT count(*) FROM (SELECT DISTINCT args ->> 'key'`+waiting+` AND args ->> 'sender' = $2 AND args ->> 'key' <> $3 LIMIT 3) AS jobs`,
			q.name, job.Sender, job.Key).Scan(&ahead)
	}
	if err == nil {
		_, err = q.node.river.InsertTx(ctx, tx, job, &river.InsertOpts{Queue: q.name, Priority: 1 + ahead})
	}
	return err
}

// Waiting returns the keys of the jobs that no node has taken.
func (q *Queue) Waiting(ctx context.Context) ([]string, error) {
	return store.All(ctx, q.node.db, store.Column[string], `SELECT DISTINCT args ->> 'key'`+waiting, q.name)
}

// Chore returns a function that has work done by one node, once for all who call it within a period.
// River's own periodic jobs would do, but for the 15 seconds that it takes to replace a leader who has died.
func (n *Node) Chore(name string, period time.Duration, work func(context.Context)) func(context.Context) {
	if n == nil {
		return work
	}
	n.Queue(name, func(ctx context.Context, _ Job, _ time.Time) { work(ctx) })
	return func(ctx context.Context) {
		if _, err := n.river.Insert(ctx, Job{Key: name}, &river.InsertOpts{Queue: name, UniqueOpts: river.UniqueOpts{ByQueue: true, ByPeriod: period}}); ctx.Err() == nil {
			n.complain("cannot queue a chore", err)
		}
	}
}
