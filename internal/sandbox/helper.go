package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync/atomic"
	"time"

	"keel/internal/lang"
	"keel/internal/sandbox/git"
	"keel/internal/sandbox/proxy"
	"keel/internal/workspace"
)

// A Helper runs commands in one workspace, one at a time.
type Helper struct {
	workspace workspace.Workspace
	pid       int
	confined  bool
	// lesser is why the best tier was not to be had.
	lesser  error
	footing footing
	// redirects are the files that would point a frozen repository elsewhere.
	redirects []string
	link      link // Nil if Keel has no part in its commands' connections.

	requests, replies *os.File
	events            *json.Decoder
	closed, vacated   atomic.Bool
	gone              chan struct{}
}

// A link joins a confined helper's commands to the network.
type link interface {
	// Use gives the next command its proxy, until ctx ends.
	Use(ctx context.Context, p *proxy.Proxy)
	// Forward serves the command's port on the host's 127.0.0.1 until ctx ends,
	// and returns the port there.
	Forward(ctx context.Context, port int) (int, error)
	Close()
}

// A Command is a line for the shell, and where its news goes.
type Command struct {
	Line string
	// Secrets holds NAME=value, for this command's environment alone.
	Secrets []string
	// Proxy decides what it may connect to, if it is confined.
	Proxy  proxy.Proxy
	Output io.Writer
	// Exited is called when the shell exits.
	Exited func(code int)
}

// launch starts a helper's process. It waits for [Helper.setUp].
func launch(ws workspace.Workspace, process *exec.Cmd) (*Helper, error) {
	if !mainCalled.Load() {
		return nil, errors.New("sandbox.Main was not called, so this program cannot be its own helper")
	}
	input, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	replies, output, err := os.Pipe()
	if err == nil {
		defer output.Close()
		process.Stdin, process.Stdout = input, output
		err = process.Start()
	}
	if err != nil {
		requests.Close()
		replies.Close()
		return nil, err
	}
	h := &Helper{workspace: ws, pid: process.Process.Pid, requests: requests, replies: replies, events: json.NewDecoder(replies), gone: make(chan struct{})}
	go func() {
		_ = process.Wait() // Its events say how it fared.
		close(h.gone)
	}()
	go h.leaveWithDir()
	return h, nil
}

// leaveWithDir ends the helper's processes once its directory has been removed, as a worktree's
// is. It looks twice, since a command on the host may be about to put a new one there.
func (h *Helper) leaveWithDir() {
	for missed := 0; missed < 2; {
		select {
		case <-h.gone:
			return
		case <-time.After(time.Second):
		}
		if _, err := os.Lstat(h.workspace.Dir); errors.Is(err, os.ErrNotExist) && h.workspace.Dir != "" {
			missed++
		} else {
			missed = 0
		}
	}
	h.vacated.Store(true)
	h.hangUp()
}

// setUp confines a new helper, unless c is nil. On failure the helper is closed.
func (h *Helper) setUp(c *confinement) error {
	h.confined = c != nil
	lent := make(chan error, 1)
	if h.confined {
		go func() { lent <- git.Lend(h.workspace) }()
	} else {
		lent <- nil
	}
	err := errors.Join(h.sendPlan(c), <-lent)
	if err != nil {
		h.Close()
	}
	return err
}

// sendPlan waits until the helper has confined itself.
func (h *Helper) sendPlan(c *confinement) error {
	defer time.AfterFunc(patience, func() { h.replies.Close() }).Stop()
	return h.exchange(plan{h.workspace.Dir, c}, func(event) {})
}

// Run runs a command in the workspace's Dir with no input, and returns when all
// that the shell started has ended too. If ctx ends first, Run kills them all,
// which spends the helper, and returns the cause.
func (h *Helper) Run(ctx context.Context, c Command) error {
	if h.link != nil {
		running, end := context.WithCancel(ctx)
		defer end()
		h.link.Use(running, &c.Proxy)
	}
	keep := context.AfterFunc(ctx, h.hangUp)
	err := h.exchange(request{Line: c.Line, Env: c.Secrets}, func(e event) {
		_, _ = c.Output.Write(e.Output) // The command runs on whether or not anyone listens.
		if e.Exit != nil && !h.closed.Load() {
			c.Exited(*e.Exit)
		}
	})
	if !keep() {
		err = context.Cause(ctx)
	}
	if err != nil {
		h.Close()
	}
	return err
}

// exchange sends a request and handles the events that answer it.
func (h *Helper) exchange(request any, handle func(event)) error {
	if err := h.send(request); err != nil {
		return err
	}
	return h.receive(handle)
}

func (h *Helper) send(request any) error {
	if err := json.NewEncoder(h.requests).Encode(request); err != nil {
		return h.lost(err)
	}
	return nil
}

// receive handles events up to the last.
func (h *Helper) receive(handle func(event)) error {
	for {
		var e event
		if err := h.events.Decode(&e); err != nil {
			return h.lost(err)
		}
		if e.Error != "" {
			return errors.New(e.Error)
		}
		if handle(e); e.Done {
			return nil
		}
	}
}

// lost explains a failure to talk to the helper.
func (h *Helper) lost(err error) error {
	if h.vacated.Load() {
		return lang.Errorf("its directory, %s, was removed", h.workspace.Dir)
	}
	return lang.Errorf("the sandbox's helper process is gone: %w", err)
}

// Forward makes the server that the running command has on a port reachable on
// the host's 127.0.0.1 until ctx ends, and returns the port there.
func (h *Helper) Forward(ctx context.Context, port int) (int, error) {
	switch {
	case !h.confined:
		return port, nil
	case h.link == nil:
		return 0, errors.New("the sandbox has no network here, so no server can run in it. Start the server with host true")
	}
	return h.link.Forward(ctx, port)
}

// Offline reports whether the helper's commands can open no socket at all.
func (h *Helper) Offline() bool { return h.confined && h.link == nil }

// Serves reports whether the helper can run another command in ws, on the host or
// not. It cannot once it is spent, or what it was granted has been replaced.
func (h *Helper) Serves(ws workspace.Workspace, onHost bool) bool {
	select {
	case <-h.gone:
		return false
	default:
		return h.confined != onHost && !h.closed.Load() && reflect.DeepEqual(ws, h.workspace) && h.footing.holds()
	}
}

// SetAside disarms the files that have appeared in a frozen repository, and would
// give it other hooks or settings. No mount can keep a name from being made.
func (h *Helper) SetAside() {
	for _, path := range h.redirects {
		if _, err := os.Lstat(path); err == nil && os.Rename(path, path+".refused") != nil {
			_ = os.Remove(path) // Whichever way it goes, the change is reported.
		}
	}
}

// Close ends the helper and every process below it. A nil helper has none.
func (h *Helper) Close() {
	if h == nil {
		return
	}
	h.hangUp()
	h.replies.Close()
	if h.link != nil {
		defer h.link.Close()
	}
	select {
	case <-h.gone:
	case <-time.After(patience):
	}
}

// hangUp makes the helper sweep and exit. Its last output can still be read.
func (h *Helper) hangUp() {
	h.closed.Store(true)
	h.requests.Close()
	_ = h.replies.SetDeadline(time.Now().Add(patience)) // It may be closed already.
}
