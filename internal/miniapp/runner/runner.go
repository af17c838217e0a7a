// Package runner runs an app's server module, in QuickJS in a sealed child that has the app's
// database open and nothing else. However it loops, leaks or crashes, Keel loses only that child.
//
// The two take turns. Keel starts a call or settles something that one asked for, and the child
// computes until it can go no further. Each turn belongs to one call, and is one transaction.
package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/sandbox"
)

const (
	// Computing limits one turn.
	Computing = 5 * time.Second
	// MaxValue limits a body, a result, and the rows of a query.
	MaxValue = 16 << 20

	heap   = 128 << 20
	memory = 512 << 20
	// A call may ask for so much in all, and at once.
	maxAsks, asksAtOnce = 10_000, 8
)

// A Setup is all that a process starts from.
type Setup struct {
	// Database is made if it is missing, and gets those of the Migrations that it has not had.
	Database   string
	Migrations []Migration
	// Migrating limits how long that takes.
	Migrating time.Duration `json:"-"`
	Module    string
	// Heard gets what each turn has to tell, once its writes are on disk.
	Heard func(News) `json:"-"`
}

// A Migration is a file of SQL.
type Migration struct{ Name, SQL string }

// News is what a turn has done besides its call's own business.
type News struct {
	Log     []string `json:"log"`
	Badge   *string  `json:"badge"`
	Changed bool     `json:"changed"`
}

// A Call runs one handler.
type Call struct {
	// Handler is such as "tools.add", or "routes" for whichever fits the request.
	Handler   string
	Arguments []any
	// ReadOnly keeps it from changing the database.
	ReadOnly bool
	// Answer does what the handler asks for. It must return soon after its context ends.
	Answer func(context.Context, Ask) (any, error)
}

// An Ask is something that only Keel can do.
type Ask struct {
	ID    int             `json:"id"`
	Kind  string          `json:"kind"`
	Input json.RawMessage `json:"input"`
}

// An Outcome is what a handler returned.
type Outcome struct {
	Value json.RawMessage
	Card  *journal.AppCard
}

// A Thrown is an error of a handler's, which leaves its process sound.
type Thrown struct {
	Message string `json:"message"`
	// Status is set if it was a refusal, which is meant for the user.
	Status int `json:"status,omitempty"`
}

func (t *Thrown) Error() string { return t.Message }

// A Crash is the end of a process that is the app's own fault.
type Crash struct{ error }

// A Process is one that is running. It is safe for concurrent use.
type Process struct {
	// Handlers are those that its module has, such as "tools.add" and "routes.GET /items".
	Handlers []string

	peer  *sandbox.Peer
	heard func(News)

	turn sync.Mutex
	last int
	// open has the calls that have not ended. Where handlers share a promise, one may end in another's turn.
	open map[int]chan ending
}

// Start returns a process whose data is up to date and whose module has loaded. It must be closed.
func Start(ctx context.Context, setup Setup) (*Process, error) {
	peer, err := sandbox.StartPeer(context.WithoutCancel(ctx), childName)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { peer.Close(stopped{context.Cause(ctx)}) })()
	p := &Process{peer: peer, heard: setup.Heard, open: map[int]chan ending{}}
	var ready progress
	err = peer.Exchange(request{Setup: &setup}, &ready, setup.Migrating, lang.Errorf("its migrations took over %s", setup.Migrating))
	if err = blame(err); err == nil && ready.Failure != "" {
		err = Crash{errors.New(ready.Failure)}
	}
	if err == nil {
		err = p.load(ctx)
	}
	if err != nil {
		p.Close(err)
		return nil, err
	}
	return p, nil
}

func (p *Process) load(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*Computing, Crash{errLooping{}})
	defer cancel()
	loaded, err := p.Call(ctx, Call{Handler: "load", ReadOnly: true, Answer: func(_ context.Context, ask Ask) (any, error) {
		return nil, fmt.Errorf("%s works only in a handler", ask.Kind)
	}})
	if thrown, ok := errors.AsType[*Thrown](err); ok {
		return Crash{lang.Errorf("its module does not load: %w", thrown)}
	} else if err != nil {
		return err
	}
	return json.Unmarshal(loaded.Value, &p.Handlers)
}

// Call returns once the handler has, or ctx or the process has ended. Its error may be a [*Thrown] or a [Crash].
func (p *Process) Call(ctx context.Context, call Call) (outcome Outcome, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	var answering sync.WaitGroup
	defer answering.Wait()
	defer cancel()
	id, ended := p.enter()
	defer p.leave(id)

	settled, places, asked := make(chan *settlement), make(chan struct{}, asksAtOnce), 0
	next := request{Call: id, ReadOnly: call.ReadOnly, Start: &start{id, call.Handler, call.Arguments, lang.Chinese()}}
	for ctx.Err() == nil {
		got, err := p.take(next)
		if asked += len(got.Asks); err == nil && asked > maxAsks {
			err = &Thrown{Message: fmt.Sprintf("It asked Keel for over %d things in one call.", maxAsks)}
		}
		if err != nil {
			return Outcome{}, err
		}
		outcome.Card = cmp.Or(got.Card, outcome.Card)
		for _, ask := range got.Asks {
			answering.Go(func() {
				select {
				case settled <- answer(ctx, places, call, ask):
				case <-ctx.Done():
				}
			})
		}
		if len(ended) > 0 { // What has been done is reported, whatever else has happened meanwhile.
			return outcome.ending(<-ended)
		}
		select {
		case next.Settle = <-settled:
			next.Start = nil
		case end := <-ended:
			return outcome.ending(end)
		case <-p.peer.Alive().Done():
			return Outcome{}, blame(context.Cause(p.peer.Alive()))
		case <-ctx.Done():
		}
	}
	return Outcome{}, context.Cause(ctx)
}

func (o Outcome) ending(end ending) (Outcome, error) {
	if o.Value = end.Value; end.Thrown != nil {
		return Outcome{}, end.Thrown
	}
	return o, nil
}

func answer(ctx context.Context, places chan struct{}, call Call, ask Ask) *settlement {
	places <- struct{}{}
	defer func() { <-places }()
	value, err := call.Answer(ctx, ask)
	if err != nil {
		return &settlement{ID: ask.ID, Error: err.Error()}
	}
	return &settlement{ID: ask.ID, Value: value}
}

func (p *Process) enter() (id int, ended chan ending) {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.last++
	p.open[p.last] = make(chan ending, 1)
	return p.last, p.open[p.last]
}

func (p *Process) leave(id int) {
	p.turn.Lock()
	defer p.turn.Unlock()
	delete(p.open, id)
}

// take gives the child one turn.
func (p *Process) take(r request) (got progress, err error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if err = p.peer.Exchange(r, &got, Computing, errLooping{}); err == nil && got.Failure != "" {
		err = errors.New(got.Failure)
		p.peer.Close(err)
	}
	if err != nil {
		return got, blame(err)
	}
	p.heard(got.News)
	for _, end := range got.Ended {
		if end.Exhausted { // What it has leaked would fail every later call.
			p.peer.Close(lang.Errorf("it ran out of its %d MB of memory", heap>>20))
			return got, blame(context.Cause(p.peer.Alive()))
		} else if ended := p.open[end.ID]; ended != nil {
			ended <- end
			delete(p.open, end.ID)
		}
	}
	return got, nil
}

// BetweenTurns calls a function while the process has no transaction, and can begin none.
func (p *Process) BetweenTurns(during func() error) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	return during()
}

// Ended reports whether it can take no more calls.
func (p *Process) Ended() bool { return p.peer.Alive().Err() != nil }

// Close ends the process, and the calls in it with a cause. What it has said is written is on disk.
func (p *Process) Close(cause error) { p.peer.Close(stopped{cause}) }

// stopped is a cause that is Keel's, and not the app's.
type stopped struct{ error }

func blame(cause error) error {
	if keels, ok := cause.(stopped); ok { //nolint:errorlint // It is never wrapped.
		return keels.error
	} else if cause == nil {
		return nil
	}
	return Crash{cause}
}

type errLooping struct{}

func (errLooping) Error() string {
	return lang.T("it computed for over %s, so it may loop for ever", Computing)
}
