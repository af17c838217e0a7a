package sandbox

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// helperProcess is this program, as a helper.
func helperProcess(env []string) *exec.Cmd {
	process := &exec.Cmd{Args: []string{helperName}, Env: env, SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}}
	process.Path, process.Err = os.Executable()
	return process
}
