package process

import (
	"cmp"
	"errors"
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Adopt keeps every orphan below this process, and keeps from its children the
// descriptors that it inherited.
func Adopt() error {
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) // Any kernel that can confine has it.
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// Start starts a command from the calling thread. The function that it returns
// reports the exit code as a shell would give it, and waits until nothing that
// the command started is left.
func Start(c Command) (wait func(exited func(code int)), err error) {
	shell, err := syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{
		Dir:   c.Dir,
		Env:   c.Env,
		Files: []uintptr{c.Input.Fd(), c.Output.Fd(), cmp.Or(c.Errors, c.Output).Fd()},
		Sys:   &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL},
	})
	return func(exited func(int)) { reap(shell, exited) }, err
}

// reap waits until there are no children. A subreaper inherits every orphan
// below it, so to have no children is to have no descendants.
func reap(shell int, exited func(code int)) {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WALL, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return
		case pid != shell:
		case status.Signaled():
			shell = 0
			exited(128 + int(status.Signal()))
		default:
			shell = 0
			exited(status.ExitStatus())
		}
	}
}

// Sweep kills every descendant, a generation at a time: the orphans of one round
// are the children of the next. The command's wait must be running.
func Sweep() {
	self := os.Getpid()
	for pause := time.Millisecond; hasChildren(); pause = min(pause+time.Millisecond, time.Second) {
		for p := range All() { // Not all kernels keep a list of children.
			// A whole group dies at once, however fast it forks. Commands start in
			// a session of their own, so no stranger can be in it.
			if p.Parent == self && p.Group > 1 {
				_ = unix.Kill(-p.Group, unix.SIGKILL) // It may just have ended.
			}
		}
		time.Sleep(pause)
	}
}

func hasChildren() bool {
	err := unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil)
	return !errors.Is(err, unix.ECHILD)
}
