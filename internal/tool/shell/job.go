package shell

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/sandbox"
)

// A job is one command and everything that it starts.
type job struct {
	// id is random, so that one from before a restart names no other job.
	id      string
	command string
	output  *output
	cancel  context.CancelCauseFunc

	exited chan struct{} // Closed once code is set. A killed shell has none.
	code   int
	done   chan struct{} // Closed once no process is left, and err is set.
	err    error
}

func newJob(command string, out *output, cancel context.CancelCauseFunc) *job {
	return &job{
		id: "j" + strings.ToLower(rand.Text()[:5]), command: command, output: out, cancel: cancel,
		exited: make(chan struct{}), done: make(chan struct{}),
	}
}

func (j *job) run(ctx context.Context, helper *sandbox.Helper) {
	// The decoder passes whole characters only, and replaces what is not one.
	text := transform.NewWriter(j.output, unicode.UTF8.NewDecoder())
	defer text.Close()
	j.err = helper.Run(ctx, j.command, text, func(code int) {
		j.code = code
		close(j.exited)
	})
}

// limit kills the job after some seconds, unless the timer is stopped.
func (j *job) limit(seconds int) *time.Timer {
	cancel := j.cancel // The timer must not keep the job's output alive.
	return time.AfterFunc(time.Duration(seconds)*time.Second, func() {
		cancel(fmt.Errorf("timed out after %d s. Give it a longer timeout, or run it in the background with none", seconds))
	})
}

// stop kills the job, and waits until it is gone.
func (j *job) stop(cause error) {
	j.cancel(cause)
	<-j.done
}

// wait gives the job some time to finish.
func (j *job) wait(ctx context.Context, limit time.Duration) {
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-time.After(limit):
	}
}

func (j *job) finished() bool { return closed(j.done) }

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
