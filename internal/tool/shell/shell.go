// Package shell gives the model the bash and job tools. A command runs in the
// sandbox unless the gate says otherwise, and every process that it starts belongs
// to a job that can be named and stopped: nothing outlives its session, or Keel.
package shell

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"keel/internal/sandbox"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// maxIdle limits the helpers that wait for a next command, among all sessions. Each is a process.
const maxIdle = 8

// errClosed ends the commands of a forgotten session or a closed [Shell].
var errClosed = errors.New("the session's shell was closed")

// A Shell holds the sandbox and the jobs of each session that has either.
type Shell struct {
	mu       sync.Mutex
	sessions map[string]*session // Nil once closed.
}

// New returns a shell. It starts no process until the first command.
func New() *Shell {
	return &Shell{sessions: map[string]*session{}}
}

// Tools returns bash and job.
func (s *Shell) Tools() []tool.Tool {
	return []tool.Tool{
		tool.New("bash", "Run a command in a new shell, with no input. A sandbox limits it to the workspace, $TMPDIR and package registries.", tool.Other, s.bash),
		tool.New("job", "Read a background job's new output, or stop it. With no id, list jobs.", tool.Other, s.job),
	}
}

// Forget ends a session's commands and jobs, and waits for them.
func (s *Shell) Forget(session string) {
	s.mu.Lock()
	forgotten := s.sessions[session]
	delete(s.sessions, session)
	s.mu.Unlock()
	if forgotten != nil {
		forgotten.close()
	}
}

// HasJobs reports whether a session has any in the background that are still running.
func (s *Shell) HasJobs(id string) bool {
	s.mu.Lock()
	session := s.sessions[id]
	s.mu.Unlock()
	if session == nil {
		return false
	}
	session.mu.Lock()
	defer session.mu.Unlock()
	return slices.ContainsFunc(session.jobs, func(j *job) bool { return j.ctx.Err() == nil })
}

// Release forgets the sessions of a project.
func (s *Shell) Release(project string) {
	s.forgetAll(func(each *session) bool { return each.project == project })
}

// Vacate forgets the sessions in a directory that is to be removed.
func (s *Shell) Vacate(dir string) {
	s.forgetAll(func(each *session) bool { return workspace.Contains(dir, each.dir) })
}

func (s *Shell) forgetAll(which func(*session) bool) {
	var closing sync.WaitGroup
	s.mu.Lock()
	for id, session := range s.sessions {
		if which(session) {
			closing.Go(func() { s.Forget(id) })
		}
	}
	s.mu.Unlock()
	closing.Wait()
}

// Close forgets every session, and refuses further commands.
func (s *Shell) Close() {
	s.mu.Lock()
	sessions := s.sessions
	s.sessions = nil
	s.mu.Unlock()
	var closing sync.WaitGroup
	for _, session := range sessions {
		closing.Go(session.close)
	}
	closing.Wait()
}

// session returns a call's, which is kept at least until that call is done.
func (s *Shell) session(env tool.Env) (_ *session, done func(), _ error) {
	id := env.Session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil {
		return nil, nil, errClosed
	}
	if s.sessions[id] == nil {
		s.sessions[id] = newSession(env.Created.Project, env.Workspace.Dir, s.tidy)
	}
	session := s.sessions[id]
	session.calls.Add(1)
	return session, func() {
		session.calls.Add(-1)
		s.tidy()
	}, nil
}

// tidy ends the helpers that have waited longest, if too many wait, and drops the sessions that
// hold nothing. Most never run another command, as an automation's does not.
func (s *Shell) tidy() {
	s.mu.Lock()
	surplus := s.takeSurplus()
	maps.DeleteFunc(s.sessions, func(_ string, each *session) bool { return each.isEmpty() })
	s.mu.Unlock()
	for _, helper := range surplus {
		helper.Close()
	}
}

// takeSurplus takes from their sessions all idle helpers but the latest.
func (s *Shell) takeSurplus() (surplus []*sandbox.Helper) {
	since := map[*session]time.Time{}
	for _, each := range s.sessions {
		if t, waits := each.waitsSince(); waits {
			since[each] = t
		}
	}
	waiting := slices.SortedFunc(maps.Keys(since), func(a, b *session) int { return since[a].Compare(since[b]) })
	for _, each := range waiting[:max(0, len(waiting)-maxIdle)] {
		surplus = append(surplus, each.swapIdle(nil))
	}
	return surplus
}
