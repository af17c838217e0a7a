package shell

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/sandbox"
	"keel/internal/sandbox/proxy"
	"keel/internal/secret"
	"keel/internal/tool"
)

// A job is one command and everything that it starts.
type job struct {
	// id is random, so that one from before a restart names no other job.
	id      string
	command string
	output  *output
	// redacted leads to output, since two reports could each have half of a secret.
	redacted *secret.Stream
	helper   *sandbox.Helper
	guard    *guard          // Nil on the host.
	ctx      context.Context // Ends with the job.
	cancel   context.CancelCauseFunc

	exited chan struct{} // Closed once code is set. A killed shell has none.
	code   int
	done   chan struct{} // Closed once no process is left, and err is set.
	err    error

	forwarded sync.Map // The user's port, by the job's.
	forget    func()   // Called when it leaves its session's list.
}

func newJob(ctx context.Context, helper *sandbox.Helper, env tool.Env, command string, out *output) *job {
	j := &job{
		id: "j" + strings.ToLower(rand.Text()[:5]), command: command, output: out, redacted: env.Vault().Stream(out.add), helper: helper,
		exited: make(chan struct{}), done: make(chan struct{}),
	}
	j.ctx, j.cancel = context.WithCancelCause(ctx)
	if !env.Host {
		j.guard = newGuard(helper, env.Workspace, command)
	}
	return j
}

func (j *job) run(env tool.Env) {
	defer j.redacted.Flush()
	// The decoder passes whole characters only, and replaces what is not one.
	text := transform.NewWriter(j.redacted, unicode.UTF8.NewDecoder())
	defer text.Close()
	j.err = j.helper.Run(j.ctx, sandbox.Command{
		Line: j.command, Secrets: env.Secrets, Output: text,
		Proxy: proxy.Proxy{Reach: env.Reach, Refused: j.guard.refused},
		Exited: func(code int) {
			j.code = code
			close(j.exited)
		},
	})
	j.guard.inspect()
}

// unread returns what it has printed since this was last called.
func (j *job) unread() string {
	j.redacted.Pause()
	return j.output.take()
}

// forward returns the address at which the user reaches a port of the job's.
func (j *job) forward(port int) (string, error) {
	users, ok := j.forwarded.Load(port)
	if !ok {
		var err error
		if users, err = j.helper.Forward(j.ctx, port); err != nil {
			return "", err
		}
		j.forwarded.Store(port, users)
	}
	// Not 127.0.0.1, to every port of which a browser would send Keel's cookie.
	return fmt.Sprintf("http://localhost:%d", users), nil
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
