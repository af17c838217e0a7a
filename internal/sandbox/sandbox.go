// Package sandbox runs shell commands confined by the kernel. One that cannot be
// confined does not run, unless the caller has asked for the host.
//
// Commands start from a [Helper]: this program run again, which confines itself
// once and then pays only for a fork. Whatever a command starts stays below its
// helper, and dies when the helper's input closes, even if Keel was killed.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

// Keel sends a helper one plan, and then a request whenever the last is done. The
// helper answers each with events, of which the last has Done set.
type (
	plan struct {
		// Dir is where commands start.
		Dir string
		// Confinement is nil for the host.
		Confinement *confinement
	}
	request struct {
		Line string
		// Env holds NAME=value, for this request alone.
		Env []string `json:",omitempty"`
		// Program runs in place of a shell. Every later request then holds Input for it.
		Program []string `json:",omitempty"`
		Input   []byte   `json:",omitempty"`
	}
	event struct {
		Output []byte `json:",omitempty"`
		// Errors is a program's standard error. A shell's is part of its output.
		Errors []byte `json:",omitempty"`
		// Exit is set once the shell has exited. What it started may live on.
		Exit  *int   `json:",omitempty"`
		Done  bool   `json:",omitempty"`
		Error string `json:",omitempty"`
	}
)

var mainCalled atomic.Bool

// Main must be the first call in main, or in TestMain. It returns at once,
// unless this process is a helper: then it never does.
func Main() {
	if len(os.Args) > 0 && os.Args[0] == helperName {
		serve()
	}
	keepIfKeeper()
	mainCalled.Store(true)
}

// Start starts a confined helper, or says why it cannot. The commands of helpers
// that share a network can reach each other's servers.
func Start(ws workspace.Workspace, network *Network) (*Helper, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	if err := prepare(ws); err != nil {
		return nil, err
	}
	h, err := startConfined(ws, network)
	if err != nil {
		return nil, lang.Errorf("the sandbox did not start: %w", err)
	}
	return h, nil
}

// StartOnHost starts a helper whose commands are not confined at all.
func StartOnHost(ws workspace.Workspace) (*Helper, error) {
	if err := checkDir(ws); err != nil {
		return nil, err
	}
	h, err := launch(ws, helperProcess(hostEnvironment(ws)))
	if err != nil {
		return nil, err
	}
	return h, h.setUp(nil)
}

// prepare makes the directories that a helper is granted.
func prepare(ws workspace.Workspace) error {
	if err := errors.Join(checkDir(ws), os.MkdirAll(ws.Files, 0o700), os.MkdirAll(ws.Scratch, 0o700)); err != nil {
		return err
	}
	scratch, err := os.OpenRoot(ws.Scratch)
	if err != nil {
		return err
	}
	defer scratch.Close()
	name := filepath.Base(ws.Temp())
	if info, err := scratch.Lstat(name); err == nil && !info.IsDir() {
		_ = scratch.Remove(name) // A command left it. If it stays, the next step says so.
	}
	return scratch.MkdirAll(name, 0o700)
}

func checkDir(ws workspace.Workspace) error {
	switch target, err := filepath.EvalSymlinks(ws.Dir); {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("the working directory %s no longer exists. Ask the user to restore it, or to start a session elsewhere", ws.Dir)
	case err == nil && target != ws.Dir:
		return fmt.Errorf("the working directory %s now leads to %s, which is %w", ws.Dir, target, workspace.ErrOutside)
	default:
		return err
	}
}
