//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// helperProcess is this program, as a helper.
func helperProcess(env []string) *exec.Cmd {
	// It has no terminal, and outlives a signal to Keel's group, to sweep.
	process := &exec.Cmd{Args: []string{helperName}, Dir: "/", Env: env, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if process.Path = "/proc/self/exe"; runtime.GOOS != "linux" { // That is still this very program after an upgrade.
		process.Path, process.Err = os.Executable()
	}
	return process
}
