// Package reflection has the cheap model read what the owner has written, and propose
// memories from it. Whatever starts it, a session has one cursor, which moves in the commit
// that stores the candidates: no message is lost to a failure, and none is read twice.
// It finds its work by looking now and then, so a turn does nothing for its sake.
package reflection

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/memory"
	"keel/internal/store"
)

const (
	// patience is how long one request may take.
	patience = 5 * time.Minute
	// atOnce is how many requests one call makes, so that whoever waits for it hears back.
	atOnce = 10
)

// Options are what a reflector works with.
type Options struct {
	DB     *store.DB
	Engine *engine.Engine
	Config *config.Store
	Shelf  *memory.Shelf
	// Place returns where a project's sessions work.
	Place func(ctx context.Context, project, dir string) (journal.Created, error)
	// Offer is given the new candidates that came from a chat, in the transaction that stores them.
	Offer func(tx *store.Tx, session, chat string, candidates []string)
	Node  *cluster.Node
}

// A Reflector reflects on conversations, and writes the daily digest.
type Reflector struct {
	Options
	// turn is held from reading a cursor to moving it.
	turn chan struct{}
	// reading is the same among nodes, and looking is held by the one that works unasked.
	reading, looking cluster.Mutex
	chore            func(context.Context)
}

// New returns a reflector, which does nothing unasked until it runs.
func New(o Options) *Reflector {
	r := &Reflector{Options: o, turn: make(chan struct{}, 1), reading: cluster.Mutex{Node: o.Node, Name: "reflecting"}, looking: cluster.Mutex{Node: o.Node, Name: "looking to reflect"}}
	r.chore = o.Node.Chore("reflection", time.Second, r.doDue)
	return r
}

// A Reflection is what came of reflecting.
type Reflection struct {
	Read     int  `json:"read" doc:"How many of your messages the model read."`
	Proposed int  `json:"proposed" doc:"The new candidates, which wait for review."`
	Kept     int  `json:"kept" doc:"The memories that were kept at once, by memory.auto_keep."`
	More     bool `json:"more" doc:"Some is still unread; ask again to go on."`

	requests int
}

// Words says what came of it.
func (r Reflection) Words() string {
	if r.Read == 0 {
		return lang.T("There is nothing new to reflect on.")
	}
	words := lang.T("Messages read: %d. Memories kept: %d. Waiting for your review: %d.", r.Read, r.Kept, r.Proposed)
	if r.More {
		words += " " + lang.T("There is more to read; ask again to go on.")
	}
	return words
}

// One reflects on a conversation because the owner asks, also on what was imported.
func (r *Reflector) One(ctx context.Context, id string) (done Reflection, err error) {
	session, err := r.Engine.Journal.Session(ctx, id)
	if err = cmp.Or(err, r.awake()); err != nil {
		return done, err
	}
	if !eligible(session) {
		return done, fault.Conflict.Mark(lang.Errorf("No memory is made from this session: it is a guest's, an automation's or in the trash, or its retention forbids it."))
	}
	err = r.catchUp(ctx, id, true, &done)
	return done, err
}

// All reflects on each recent conversation that has something unread, whether or not it rests.
// With imported, it takes in those that were, and all older ones.
func (r *Reflector) All(ctx context.Context, imported bool) (done Reflection, err error) {
	if err := r.awake(); err != nil {
		return done, err
	}
	backlog, err := r.backlog(ctx, imported)
	for _, u := range backlog {
		if err = cmp.Or(err, r.catchUp(ctx, u.session, imported, &done)); done.More || ctx.Err() != nil {
			break
		}
	}
	return done, err
}

func (r *Reflector) awake() error {
	if r.Engine.Quiet {
		return fault.Conflict.Mark(lang.Errorf("KEEL_QUIET keeps reflection off. Start Keel without it."))
	}
	return nil
}

func eligible(s journal.Session) bool {
	return s.Purpose == journal.Conversation && !s.Guest && !s.Trashed && s.Retention.InMemory()
}

// catchUp reads a session to its end, unless that takes too many requests. A failure is recorded.
func (r *Reflector) catchUp(ctx context.Context, id string, asked bool, done *Reflection) error {
	for room := fullRoom; ; done.requests++ {
		if done.More = done.requests >= atOnce; done.More {
			return nil
		}
		more, err := r.step(ctx, id, asked, room, done)
		switch kind := fault.KindOf(err); {
		case err == nil && more:
		case err == nil, kind == fault.NotFound: // It has been deleted meanwhile.
			return nil
		case ctx.Err() != nil:
			return err
		case kind == fault.TooLarge && room > leastRoom:
			room /= 2
		default:
			done.requests++
			return r.failed(id, err)
		}
	}
}

// step reads the next batch, stores what comes of it, and reports whether there was one.
func (r *Reflector) step(ctx context.Context, id string, asked bool, room int, done *Reflection) (read bool, err error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	b, err := r.nextBatch(ctx, id, asked, room)
	if err != nil || b.through <= b.cursor {
		return false, err
	}
	if len(b.messages) == 0 {
		return false, r.DB.Write(func(tx *store.Tx) error { b.advance(tx); return nil })
	}
	drafts, err := r.ask(ctx, b)
	if err != nil {
		return false, err
	}
	var added, waiting int
	err = r.Shelf.Propose(ctx, drafts, func(tx *store.Tx, ids []string) error {
		b.advance(tx)
		added, waiting = len(ids), r.offer(tx, id, ids, b.chats)
		return nil
	})
	if err == nil {
		done.Read, done.Proposed, done.Kept = done.Read+len(b.messages), done.Proposed+waiting, done.Kept+added-waiting
	}
	return true, err
}

// failed records why a session's cursor could not move. The day's budget being spent uses up no attempt.
func (r *Reflector) failed(id string, cause error) error {
	slog.Warn("cannot reflect", "session", id, "error", cause)
	err := r.DB.Exec(`INSERT INTO reflections (session_id, failures, error, at) SELECT id, 1, $2, $3 FROM sessions WHERE id = $1
		ON CONFLICT (session_id) DO UPDATE SET failures = CASE WHEN reflections.failures = 0 THEN 1 ELSE reflections.failures + $4 END, error = $2, at = $3`,
		id, r.Engine.Vault.Redact(cause.Error()), time.Now().UnixMicro(), cost(cause))
	return cmp.Or(err, fault.Conflict.Mark(lang.Errorf("Reflection failed, and has skipped nothing: %w", cause)))
}
