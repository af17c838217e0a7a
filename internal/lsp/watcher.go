package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"keel/internal/tool"
	"keel/internal/workspace"
)

const (
	// An edit waits this long for its errors, or less if its server has yet to start.
	warmWait, coldWait = 4 * time.Second, 1500 * time.Millisecond
	maxNews            = 20
	// leisure is how many timeouts a check may take. Nobody waits for it, and the first may compile every dependency.
	leisure = 5
	// maxTouched is how many of an edit's symbols lead to other files to check.
	maxTouched = 10
)

// An account is what one server owes one session. Its slot's lock guards it.
type account struct {
	// edits have yet to be checked. Several of one file are joined.
	edits map[string]tool.Change
	// done is closed when checking ends, and nil while none goes on.
	done chan struct{}
	// wait is how long the session's next result is to wait for that.
	wait time.Duration
	// known are the errors that were there before, or have been told, and news the rest.
	known, news []problem
	// failure is why a check failed. The session is told once, until one succeeds.
	failure error
	warned  bool
}

// Watcher returns the part in the gate that adds new errors to results.
func (p *Pool) Watcher() tool.Watcher {
	return tool.Watcher{Around: func(ctx context.Context, env tool.Env, call tool.Pending, run func() tool.Result) tool.Result {
		result := run()
		if call.Command != "" {
			p.noteCommand(env.Workspace.Dir)
		}
		if !result.Failed {
			p.noteEdits(env, call.Plan)
		}
		if !call.ByRule {
			result.Text = tool.Lines(result.Text, p.news(ctx, env, false))
		}
		return result
	}}
}

func (p *Pool) noteCommand(dir string) {
	for _, s := range p.list() {
		s.mu.Lock()
		s.commanded = s.commanded || s.view.Dir == dir
		s.mu.Unlock()
	}
}

// noteEdits has changes checked, in the background. A stray file in a folder that is no body of code starts no server.
func (p *Pool) noteEdits(env tool.Env, changes []tool.Change) {
	var due []func() // They start once all are entered, so that changes made as one are checked as one.
	for _, c := range changes {
		at, err := p.placeOf(env, c.Path)
		if err != nil || c.After == nil || !workspace.Contains(at.root, c.Path) || checkChange(env, c) != nil {
			continue
		}
		wait := warmWait
		if !slices.ContainsFunc(p.list(), at.same) {
			if wait = coldWait; !at.marked && env.Workspace.Root == "" {
				continue
			}
		}
		s, err := p.acquire(at)
		if err != nil {
			continue
		}
		if a := s.enter(env.Session, c, wait); a == nil {
			p.release(s)
		} else {
			due = append(due, func() {
				defer p.release(s)
				s.settle(a)
			})
		}
	}
	for _, check := range due {
		go check()
	}
}

// enter adds a change to a session's account. It returns that for the caller to settle, unless somebody is to already.
func (s *slot) enter(session string, c tool.Change, wait time.Duration) *account {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accounts[session] == nil {
		s.accounts[session] = &account{edits: map[string]tool.Change{}}
	}
	a := s.accounts[session]
	if earlier, ok := a.edits[c.Path]; ok {
		c.Before = earlier.Before
	}
	if a.edits[c.Path] = c; a.done != nil { // A server that is still at an earlier edit is not waited for long.
		a.wait = max(a.wait, coldWait)
		return nil
	}
	a.done, a.wait = make(chan struct{}), wait
	return a
}

// settle checks an account's edits until it has none.
func (s *slot) settle(a *account) {
	for {
		s.mu.Lock()
		edits, untold := slices.Collect(maps.Values(a.edits)), a.news
		if clear(a.edits); len(edits) == 0 {
			close(a.done)
			a.done = nil
			s.mu.Unlock()
			return
		}
		s.mu.Unlock()

		err := s.use(s.ctx, leisure*s.timeout(), func(ctx context.Context, server *server) error { return s.check(ctx, server, a, edits, untold) })
		s.mu.Lock()
		a.failure, a.warned = err, a.warned && err != nil
		s.mu.Unlock()
	}
}

// check shows a server the files as they were and as they are, and credits the account with the
// difference. So an edit never has to wait for a server before it is made.
func (s *slot) check(ctx context.Context, server *server, a *account, edits []tool.Change, untold []problem) error {
	paths, err := server.rewind(ctx, edits, untold)
	if err != nil {
		return err
	}
	before, _, err := server.diagnose(ctx, paths)
	if err != nil {
		return err
	}
	for _, c := range edits {
		if server.put(c.Path, newText(c.After)); c.Before == nil {
			before = slices.DeleteFunc(before, func(p problem) bool { return p.path == c.Path })
		}
	}
	after, _, err := server.diagnose(ctx, paths)
	if err != nil {
		return err
	}

	hear := func(now []problem) {
		s.mu.Lock()
		defer s.mu.Unlock()
		a.news = without(now, a.known)
	}
	s.mu.Lock()
	a.known = without(before, untold)
	s.mu.Unlock()
	server.mu.Lock()
	defer server.mu.Unlock()
	if server.pull == nil { // It may have more to say.
		after, server.listener = server.allPublished(), hear
	}
	hear(after)
	return nil
}

// rewind puts back what edited files held, and returns all the files to check: those, the ones that use
// what was changed, and the ones with errors that have yet to be told. A new file has no past, and stays.
func (s *server) rewind(ctx context.Context, edits []tool.Change, untold []problem) (paths []string, err error) {
	var others []string
	for _, p := range untold {
		others = append(others, p.path)
	}
	for _, c := range edits {
		if paths = append(paths, c.Path); c.Before == nil {
			s.put(c.Path, newText(c.After))
		} else {
			s.put(c.Path, newText(c.Before))
		}
	}
	for _, c := range edits {
		if c.Before == nil || s.wholeProject || len(others) > maxOpen {
			continue
		}
		references, err := s.referencesTo(ctx, c, maxTouched)
		if isFatal(ctx, err) {
			return nil, err
		}
		for _, use := range slices.Concat(slices.Collect(maps.Values(references))...) {
			if !slices.Contains(others, use.path) {
				others = append(others, use.path)
			}
		}
	}
	for _, path := range others[:min(len(others), maxOpen)] {
		if !slices.Contains(paths, path) && s.handles(path) {
			if _, err := s.open(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// news returns the new errors that a session has not been told. After an edit it waits a little
// for them, and if they were asked for, as long as for any answer.
func (p *Pool) news(ctx context.Context, env tool.Env, asked bool) (text string) {
	if env.Inner() { // A script may drop a result. Its own will have them.
		return ""
	}
	began := time.Now()
	for _, s := range p.list() {
		s.mu.Lock()
		a := s.accounts[env.Session]
		if a == nil {
			s.mu.Unlock()
			continue
		}
		done, wait, edited, untold := a.done, a.wait, a.wait > 0, a.news
		a.wait = 0
		s.mu.Unlock()
		if asked {
			wait = s.timeout()
		}
		switch {
		case done == nil && !edited && len(untold) > 0:
			s.confirm(ctx, a, untold)
		case done != nil && wait > 0:
			select {
			case <-done:
			case <-ctx.Done():
			case <-time.After(wait - time.Since(began)):
			}
		}
		text = tool.Lines(text, s.tell(env.Workspace, a, edited, wait > 0))
	}
	return text
}

// confirm checks late errors again, since a command or an undo may have mended them.
func (s *slot) confirm(ctx context.Context, a *account, untold []problem) {
	ctx, cancel := context.WithTimeout(ctx, warmWait)
	defer cancel()
	_ = s.use(ctx, s.timeout(), func(ctx context.Context, server *server) error { // Failing that, they are told as they were.
		return s.check(ctx, server, a, nil, untold)
	})
}

// tell empties an account of its news. edited says that the result is that of an edit, and waited that it has waited for the check.
func (s *slot) tell(ws workspace.Workspace, a *account, edited, waited bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.ctx.Err() != nil || a.done != nil && !waited:
		return ""
	case a.done != nil:
		return fmt.Sprintf("[%s is still checking your edits. Before you finish, build, or call lsp with the action diagnostics, which waits for new errors.]", s.name)
	case a.failure != nil && !a.warned:
		a.warned = true
		return fmt.Sprintf("[Your edits are not being checked for errors: %v]", a.failure)
	}
	lines := showProblems(ws, a.news)
	a.known, a.news = append(a.known, a.news...), nil
	switch {
	case len(lines) == 0:
		return ""
	case edited:
		return "New errors:\n" + bounded(lines, maxNews)
	}
	return "New errors from an earlier edit:\n" + bounded(lines, maxNews)
}
