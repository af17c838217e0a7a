package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
)

// How long a directory has to answer.
const (
	// Glance is for what only shows its state.
	Glance = time.Second
	// Patience is for work that fails without it, and leaves a disk time to spin up.
	Patience = 5 * time.Second
)

// Probe returns the real path of a directory, or why nothing can be done in it. The failure
// is [fault.Unavailable] if the directory has not answered in time, as on a dead network mount.
// Nothing ends a system call that waits for one, so whoever must not hang probes first.
func Probe(dir string, patience time.Duration) (string, error) {
	return disk.probe(dir, patience, enter)
}

var disk prober

// A prober lets all who ask about a directory share one look, so a dead one holds one thread however often it is asked for.
type prober struct {
	mu    sync.Mutex
	looks map[string]*look
}

type look struct {
	began time.Time
	// tries counts its goroutines.
	tries int
	// done is closed once the outcome is set.
	done chan struct{}
	path string
	err  error
}

func (p *prober) probe(dir string, patience time.Duration, enter func(string) (string, error)) (string, error) {
	l := p.join(dir, enter)
	select {
	case <-l.done:
		return l.path, l.err
	case <-time.After(time.Until(l.began.Add(patience))): // Only the first to ask have to wait.
		return "", fault.Unavailable.Mark(lang.Errorf("The directory %s is not answering. Check the drive or the network that it is on, and try again.", dir))
	}
}

// join returns the look that is under way, or else a new one. A dead mount may be
// replaced without ever answering, so an old look is tried again, ever more rarely.
func (p *prober) join(dir string, enter func(string) (string, error)) *look {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.looks == nil {
		p.looks = map[string]*look{}
	}
	l := p.looks[dir]
	if l == nil {
		l = &look{began: time.Now(), done: make(chan struct{})}
		p.looks[dir] = l
	} else if time.Since(l.began) < time.Minute<<(l.tries-1) {
		return l
	}
	l.tries++
	go func() {
		path, err := enter(dir)
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.looks[dir] == l {
			delete(p.looks, dir)
			l.path, l.err = path, err
			close(l.done)
		}
	}()
	return l
}

// enter opens the directory, since a stat may be answered from the kernel's cache.
func enter(dir string) (string, error) {
	path, err := filepath.EvalSymlinks(dir)
	if err == nil && !isDir(path) {
		return "", fault.Invalid.Mark(lang.Errorf("%s is not a directory.", dir))
	}
	var opened *os.File
	if err == nil {
		opened, err = os.Open(path)
	}
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fault.Invalid.Mark(lang.Errorf("The directory %s does not exist.", dir))
	case err != nil:
		return "", fault.Invalid.Mark(lang.Errorf("The directory %s cannot be opened: %w", dir, cause(err)))
	}
	return path, opened.Close()
}

// Present is [Probe] for a directory that was resolved before, and must still be itself.
func Present(dir string, patience time.Duration) error {
	path, err := Probe(dir, patience)
	if err == nil && path != dir {
		err = fault.Invalid.Mark(lang.Errorf("The directory %s is gone, and a link to %s is in its place. Work there instead.", dir, path))
	}
	return err
}

// Hanging is [Probe] for work that copes with a directory that is merely missing.
// One step of a run asks several times, so an answer holds for an instant.
func Hanging(dir string) error {
	const instant = 2 * time.Millisecond
	if last := answered.Load(); last != nil && last.path == dir && time.Since(last.began) < instant {
		return nil
	}
	if _, err := Probe(dir, Patience); fault.KindOf(err) == fault.Unavailable {
		return err
	}
	answered.Store(&look{path: dir, began: time.Now()})
	return nil
}

var answered atomic.Pointer[look]
