package shell

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/blob"
	"keel/internal/sandbox"
	"keel/internal/tool"
)

const (
	// maxJobs limits a session's background jobs.
	maxJobs = 8
	// idleTime is how long a helper waits for its session's next command.
	idleTime = time.Minute
	// unreadTime is how long a finished job waits to be read. One that ran overnight is still there in the morning.
	unreadTime = 24 * time.Hour
)

// A session lends each command a helper to itself, so that ending one command's
// tree never touches another's. The helper comes back once that tree is empty.
type session struct {
	project, dir string

	ctx     context.Context // Ends when the session is closed.
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
	network sandbox.Network
	// calls counts those that use it now. changed is told when what it holds has, perhaps with no call.
	calls   atomic.Int32
	changed func()

	mu         sync.Mutex
	idle       *sandbox.Helper
	idleSince  time.Time
	idleTime   time.Duration
	expiry     *time.Timer
	jobs       []*job // Those in the background, until their end has been read.
	unreadTime time.Duration
}

func newSession(project, dir string, changed func()) *session {
	s := &session{project: project, dir: dir, changed: changed, idleTime: idleTime, unreadTime: unreadTime}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	return s
}

// start runs a command as a new job, which prints to out.
func (s *session) start(env tool.Env, args bashArgs, out *output) (*job, error) {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		return nil, errClosed
	}
	s.running.Add(1)
	s.mu.Unlock()

	helper, err := s.borrow(env)
	if err != nil {
		s.running.Done()
		return nil, err
	}
	j := newJob(s.ctx, helper, env, args.Command, out)
	go func() {
		defer s.running.Done()
		defer close(j.done) // Only now, so that the next command finds the helper.
		defer j.cancel(nil)
		// What was granted for this one command goes with it.
		if j.run(env); j.err == nil && len(args.Needs) == 0 {
			helper = s.swapIdle(helper)
		}
		helper.Close()
		s.changed()
	}()
	return j, nil
}

func (s *session) borrow(env tool.Env) (*sandbox.Helper, error) {
	if env.Host {
		if err := blob.Unlink(env.Workspace.Files); err != nil {
			return nil, fmt.Errorf("the command was not run, since the session's images could not be copied first: %w", err)
		}
	}
	helper := s.swapIdle(nil)
	if helper != nil && helper.Serves(env.Workspace, env.Host) {
		return helper, nil
	}
	helper.Close()
	if env.Host {
		return sandbox.StartOnHost(env.Workspace)
	}
	helper, err := sandbox.Start(env.Workspace, &s.network)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe command was not run. To ask to run it outside the sandbox, set host to true", err)
	}
	return helper, nil
}

// swapIdle keeps a helper, or none, for the next command, and returns the one
// that it kept before.
func (s *session) swapIdle(helper *sandbox.Helper) *sandbox.Helper {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiry != nil {
		s.expiry.Stop()
	}
	if helper != nil {
		s.idleSince = time.Now()
		s.expiry = time.AfterFunc(s.idleTime, func() {
			s.swapIdle(nil).Close()
			s.changed()
		})
	}
	s.idle, helper = helper, s.idle
	return helper
}

// waitsSince returns when the idle helper came back, if there is one.
func (s *session) waitsSince() (_ time.Time, waits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.idleSince, s.idle != nil
}

func (s *session) isEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls.Load() == 0 && s.idle == nil && len(s.jobs) == 0
}

func (s *session) close() {
	s.mu.Lock()
	s.cancel(errClosed)
	s.mu.Unlock()
	s.running.Wait()
	s.swapIdle(nil).Close()
}

// makeRoom ensures a place for one more job, at the cost of a finished one's
// unread output if need be.
func (s *session) makeRoom() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.jobs) < maxJobs {
		return nil
	}
	oldest := slices.IndexFunc(s.jobs, (*job).finished)
	if oldest < 0 {
		return fmt.Errorf("%d background jobs are running, which is the limit. Stop one with the job tool first", maxJobs)
	}
	s.jobs[oldest].forget()
	s.jobs = slices.Delete(s.jobs, oldest, oldest+1)
	return nil
}

func (s *session) add(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listed, forget := context.WithCancel(s.ctx)
	j.forget = forget
	s.jobs = append(s.jobs, j)
	go s.expire(listed, j, s.unreadTime)
}

// expire removes a job that is still listed some time after its end.
func (s *session) expire(listed context.Context, j *job, after time.Duration) {
	<-j.done
	select {
	case <-listed.Done():
	case <-time.After(after):
		s.remove(j)
		s.changed()
	}
}

func (s *session) remove(j *job) {
	j.forget()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
}

func (s *session) list() []*job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.jobs)
}
