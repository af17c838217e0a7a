// Package script runs JavaScript that nobody has vetted. It runs in QuickJS, in a sealed child
// process, and can do nothing but compute and ask Keel to make calls. However it loops,
// leaks or crashes, Keel loses only that child.
//
// The two take turns: Keel sends the code or the outcome of one call, and the child
// computes until it can go no further, and says what it wants. So Keel keeps the clock.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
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
	child    *exec.Cmd
	requests *json.Encoder
	replies  *json.Decoder
	ctx      context.Context
	kill     context.CancelCauseFunc
	left     time.Duration
}

// Start runs the body of an async function as far as it goes unaided. It ends with ctx, and must be closed unless it fails to start.
func Start(ctx context.Context, code string) (*Script, Progress, error) {
	s := &Script{child: sandbox.Sealed(childName), left: Computing}
	input, err := s.child.StdinPipe()
	output, unread := s.child.StdoutPipe()
	if err = errors.Join(err, unread); err == nil {
		err = s.child.Start()
	}
	if err != nil {
		return nil, Progress{}, err
	}
	s.requests, s.replies = json.NewEncoder(input), json.NewDecoder(output)
	s.ctx, s.kill = context.WithCancelCause(ctx)
	context.AfterFunc(s.ctx, func() { _ = s.child.Process.Kill() }) // It may have exited.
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
	defer time.AfterFunc(s.left, func() { s.kill(ErrLooping) }).Stop()
	if err = s.requests.Encode(r); err == nil {
		err = s.replies.Decode(&progress)
	}
	if s.ctx.Err() != nil {
		return progress, context.Cause(s.ctx)
	} else if err != nil {
		return progress, fmt.Errorf("its process has died: %w", err)
	}
	return progress, nil
}

// Close ends the script, and waits for its process.
func (s *Script) Close() {
	s.kill(nil)
	_ = s.child.Wait() // It was killed.
}
