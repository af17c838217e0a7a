package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
)

// longestReply bounds what a peer can make Keel hold.
const longestReply = 128 << 20

// A Peer is a [Sealed] child that answers each request with one reply, so that Keel keeps the clock.
type Peer struct {
	requests *json.Encoder
	output   *io.LimitedReader
	replies  *json.Decoder
	words    FirstBytes
	// gone is closed once the child has been waited for.
	gone chan struct{}

	alive context.Context
	kill  context.CancelCauseFunc
}

// StartPeer starts the child with a name, which is to call [Converse]. It ends with ctx, and must be closed.
func StartPeer(ctx context.Context, name string) (*Peer, error) {
	p, child := &Peer{gone: make(chan struct{})}, Sealed(name)
	child.Stderr = &p.words
	input, err := child.StdinPipe()
	output, unread := child.StdoutPipe()
	if err = errors.Join(err, unread); err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, err
	}
	p.requests, p.output = encoder(input), &io.LimitedReader{R: output}
	p.replies = json.NewDecoder(p.output)
	p.alive, p.kill = context.WithCancelCause(ctx)
	context.AfterFunc(p.alive, func() { _ = child.Process.Kill() }) // It may have exited.
	go func() {
		p.kill(p.death(child.Wait()))
		close(p.gone)
	}()
	return p, nil
}

// encoder leaves JSON that passes through as it is.
func encoder(to io.Writer) *json.Encoder {
	e := json.NewEncoder(to)
	e.SetEscapeHTML(false)
	return e
}

// Exchange is for one goroutine at a time. Any error means that the child has ended: with late, if it took over its limit.
func (p *Peer) Exchange(request, reply any, limit time.Duration, late error) error {
	defer time.AfterFunc(limit, func() { p.kill(late) }).Stop()
	p.output.N = longestReply
	err := p.requests.Encode(request)
	if err == nil {
		err = p.replies.Decode(reply)
	}
	if err == nil && p.alive.Err() == nil {
		return nil
	}
	if p.output.N == 0 {
		p.kill(fmt.Errorf("it gave over %d MB at once", longestReply>>20))
	}
	defer time.AfterFunc(time.Second, func() { p.kill(err) }).Stop() // If it is dying, that says more.
	<-p.alive.Done()
	return context.Cause(p.alive)
}

func (p *Peer) death(exit error) error {
	line, _, _ := strings.Cut(string(p.words), "\n")
	return fmt.Errorf("its process has died: %s", cmp.Or(line, cmp.Or(exit, io.EOF).Error()))
}

// Alive returns a context that ends, with the cause, once the child does.
func (p *Peer) Alive() context.Context { return p.alive }

// Close ends the child for a cause, unless it has one already, and waits for it.
func (p *Peer) Close(cause error) {
	p.kill(cause)
	<-p.gone
}

// Converse is the child's side of a [Peer], and never returns. It listens while answer computes, so that no loop outlives Keel.
func Converse[Request, Reply any](answer func(Request) Reply) {
	requests, replies := json.NewDecoder(os.Stdin), encoder(os.Stdout)
	var listening, answering sync.Mutex
	// Two take turns. The one that has heard a request answers it, so that the reply waits for no thread to wake.
	serve := func() {
		for {
			var r Request
			if listening.Lock(); requests.Decode(&r) != nil {
				syscall.Exit(0)
			}
			answering.Lock()
			listening.Unlock()
			_ = replies.Encode(answer(r)) // If Keel is gone, the other finds out.
			answering.Unlock()
		}
	}
	go serve()
	serve()
}

// FirstBytes keeps the start of what a process complains, since it can say any amount.
type FirstBytes []byte

func (b *FirstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 500-len(*b))]...)
	return len(p), nil
}
