// Package script runs JavaScript that nobody has vetted. It runs in QuickJS, in a sealed child
// process, and can do nothing but compute and ask Keel to make calls. However it loops,
// leaks or crashes, Keel loses only that child.
//
// The two take turns: Keel sends the code or the outcome of one call, and the child
// computes until it can go no further, and says what it wants. So Keel keeps the clock.
package script

import (
	"context"
	"fmt"
	"time"

	"keel/internal/sandbox"
)

const (
	// Memory limits a script's heap.
	Memory = 64 << 20
	// Computing limits the time that it spends other than waiting for calls.
	Computing = 5 * time.Second
)

// ErrLooping ends a script that has had its time to compute.
var ErrLooping = fmt.Errorf("it computed for over %s, so it may loop for ever", Computing)

// A Call is one that a script asks for.
type Call struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// An Outcome settles the promise of a call.
type Outcome struct {
	ID     int    `json:"id"`
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// Progress is what a script has come to in one turn.
type Progress struct {
	Calls []Call `json:"calls"`
	// Log is what it has printed, in that turn.
	Log string `json:"log"`
	// Returned is set once it has. Its calls may go on, if it did not await them.
	Returned *string `json:"returned"`
	// Thrown is the error that ended it.
	Thrown string `json:"thrown"`
}

// A request has the code, or else an outcome.
type request struct {
	Code    string   `json:"code,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
}

// A Script is one that is running. It is for one goroutine.
type Script struct {
	peer *sandbox.Peer
	left time.Duration
}

// Start runs the body of an async function as far as it goes unaided. It ends with ctx, and must be closed unless it fails to start.
func Start(ctx context.Context, code string) (*Script, Progress, error) {
	peer, err := sandbox.StartPeer(ctx, childName)
	if err != nil {
		return nil, Progress{}, err
	}
	s := &Script{peer, Computing}
	progress, err := s.exchange(request{Code: code})
	if err != nil {
		s.Close()
	}
	return s, progress, err
}

// Settle gives the script the outcome of a call, and lets it go on.
func (s *Script) Settle(outcome Outcome) (Progress, error) {
	return s.exchange(request{Outcome: &outcome})
}

func (s *Script) exchange(r request) (progress Progress, err error) {
	defer func(start time.Time) { s.left -= time.Since(start) }(time.Now())
	err = s.peer.Exchange(r, &progress, s.left, ErrLooping)
	return progress, err
}

// Close ends the script, and waits for its process.
func (s *Script) Close() { s.peer.Close(nil) }
