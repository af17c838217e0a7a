package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// reap reports each child that ends, with its exit code as a shell would give
// it, until there are none. A subreaper inherits every orphan below it, so to
// have no children is to have no descendants.
func reap(ended func(pid, code int)) {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WALL, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return
		case status.Signaled():
			ended(pid, 128+int(status.Signal()))
		default:
			ended(pid, status.ExitStatus())
		}
	}
}

// sweep kills every descendant, a generation at a time: the orphans of one
// round are the children of the next. [reap] must be running if there are any.
func sweep() {
	for pause := time.Millisecond; hasChildren(); pause = min(pause+time.Millisecond, time.Second) {
		for _, group := range childGroups() {
			// A whole group dies at once, however fast it forks. Commands start
			// in a session of their own, so no stranger can be in it.
			_ = unix.Kill(-group, unix.SIGKILL) // It may just have ended.
		}
		time.Sleep(pause)
	}
}

func hasChildren() bool {
	err := unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil)
	return !errors.Is(err, unix.ECHILD)
}

// childGroups lists the process group of each child. It reads every process's
// status, since not all kernels keep a list of children.
func childGroups() (groups []int) {
	self := os.Getpid()
	entries, _ := os.ReadDir("/proc") // The next round tries again.
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // Empty if it has ended.
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		var state string
		var parent, group int
		if _, err := fmt.Sscan(string(afterName), &state, &parent, &group); err == nil && parent == self && group > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}
