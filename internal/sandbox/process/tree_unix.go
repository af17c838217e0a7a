//go:build unix && !linux

package process

import (
	"cmp"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// group is that of the running command. With no subreaper, it is all that is
// known of the command's tree.
var group atomic.Int64

// Adopt has nothing to do here.
func Adopt() error { return nil }

// Start starts a command. The function that it returns reports the exit code as
// a shell would give it, and waits until the command's process group is empty.
func Start(c Command) (wait func(exited func(code int)), err error) {
	shell, err := os.StartProcess(c.Path, c.Args, &os.ProcAttr{
		Dir: c.Dir, Env: c.Env, Files: []*os.File{c.Input, c.Output, cmp.Or(c.Errors, c.Output)}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, err
	}
	id := shell.Pid
	group.Store(int64(id))
	return func(exited func(int)) {
		if state, err := shell.Wait(); err == nil {
			code := state.ExitCode()
			if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
				code = 128 + int(status.Signal())
			}
			exited(code)
		}
		for syscall.Kill(-id, 0) == nil {
			time.Sleep(50 * time.Millisecond)
		}
		group.Store(0)
	}, nil
}

// Sweep kills the command's process group.
func Sweep() {
	if id := int(group.Load()); id > 1 {
		_ = syscall.Kill(-id, syscall.SIGKILL) // It may just have ended.
	}
}
