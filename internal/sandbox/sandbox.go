// Package sandbox runs shell commands confined by the kernel, or not at all.
//
// Commands start from a [Helper]: this program run again, which confines itself
// once and then pays only for a fork. Whatever a command starts stays below its
// helper, and dies when the helper's socket closes, even if Keel was killed.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"reflect"
	"sync/atomic"
	"time"

	"keel/internal/lang"
	"keel/internal/workspace"
)

const (
	// helperName is the argv[0] by which a helper knows what it is.
	helperName = "keel-sandbox"
	// patience bounds each wait for a helper to start or to sweep. A process
	// stuck in the kernel cannot be killed, and must not hold up its caller.
	patience = 10 * time.Second
)

// Keel sends a helper one [policy], and then a command whenever the last is
// done. The helper answers each with events, of which the last has Done set.
type event struct {
	Output []byte `json:",omitempty"`
	// Exit is set once the shell has exited. What it started may live on.
	Exit  *int   `json:",omitempty"`
	Done  bool   `json:",omitempty"`
	Error string `json:",omitempty"`
}

var mainCalled atomic.Bool

// Main must be the first call in main, or in TestMain. It returns at once,
// unless this process is a helper: then it never does.
func Main() {
	if len(os.Args) > 0 && os.Args[0] == helperName {
		serve()
	}
	mainCalled.Store(true)
}

// A Helper runs commands in one workspace, one at a time.
type Helper struct {
	workspace workspace.Workspace
	// granted holds the workspace's directories as the kernel knows them: by
	// identity, not by name.
	granted map[string]os.FileInfo
	socket  *net.UnixConn
	events  *json.Decoder
	closed  atomic.Bool
	gone    chan struct{}
}

// Start starts a confined helper, or says why it cannot.
func Start(ws workspace.Workspace) (*Helper, error) {
	return start(ws, landlockABI())
}

func start(ws workspace.Workspace, abi int) (*Helper, error) {
	if !mainCalled.Load() {
		return nil, errors.New("sandbox.Main was not called, so this program cannot be its own helper")
	}
	if err := supported(abi); err != nil {
		return nil, err
	}
	granted, err := prepare(ws)
	if err != nil {
		return nil, err
	}
	process, socket, err := launch(environment(ws))
	if err != nil {
		return nil, lang.Errorf("the sandbox did not start: %w", err)
	}
	h := &Helper{workspace: ws, granted: granted, socket: socket, events: json.NewDecoder(socket), gone: make(chan struct{})}
	go func() {
		_ = process.Wait() // Its events say how it fared.
		close(h.gone)
	}()

	if err := h.setUp(abi); err != nil {
		h.Close()
		return nil, lang.Errorf("the sandbox did not start: %w", err)
	}
	return h, nil
}

// setUp lends git's settings while a new helper loads, and then confines it.
func (h *Helper) setUp(abi int) error {
	if err := lendGit(h.workspace); err != nil {
		return err
	}
	defer time.AfterFunc(patience, func() { h.socket.Close() }).Stop()
	return h.exchange(policyFor(h.workspace, abi), func(event) {})
}

// Run runs a command in the workspace's Dir with no input, and copies what it
// prints to out. It calls exited when the shell exits, and returns when all
// that the shell started has ended too. If ctx ends first, Run kills them all,
// which spends the helper, and returns the cause.
func (h *Helper) Run(ctx context.Context, command string, out io.Writer, exited func(code int)) error {
	keep := context.AfterFunc(ctx, h.hangUp)
	err := h.exchange(command, func(e event) {
		_, _ = out.Write(e.Output) // The command runs on whether or not anyone listens.
		if e.Exit != nil && !h.closed.Load() {
			exited(*e.Exit)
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
	err := json.NewEncoder(h.socket).Encode(request)
	for err == nil {
		var e event
		if err = h.events.Decode(&e); err != nil {
			break
		}
		if e.Error != "" {
			return errors.New(e.Error)
		}
		if handle(e); e.Done {
			return nil
		}
	}
	return lang.Errorf("the sandbox's helper process is gone: %w", err)
}

// Serves reports whether the helper can run another command in ws. It cannot
// once it is spent, or a directory has been removed or replaced under it.
func (h *Helper) Serves(ws workspace.Workspace) bool {
	select {
	case <-h.gone:
		return false
	default:
	}
	for dir, then := range h.granted {
		if now, err := os.Lstat(dir); err != nil || !os.SameFile(then, now) {
			return false
		}
	}
	return reflect.DeepEqual(ws, h.workspace) && !h.closed.Load()
}

// Close ends the helper and every process below it. A nil helper has none.
func (h *Helper) Close() {
	if h == nil {
		return
	}
	h.hangUp()
	h.socket.Close()
	select {
	case <-h.gone:
	case <-time.After(patience):
	}
}

// hangUp makes the helper sweep and exit. Its last output can still be read.
func (h *Helper) hangUp() {
	h.closed.Store(true)
	// These fail only if the socket is closed, which has the same effect.
	_ = h.socket.CloseWrite()
	_ = h.socket.SetDeadline(time.Now().Add(patience))
}
