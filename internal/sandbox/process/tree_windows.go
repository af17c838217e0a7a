package process

import (
	"cmp"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// job holds this process and all below it.
var job windows.Handle

// Adopt puts this process in a job object, whose members all end when it does.
func Adopt() (err error) {
	if job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// Start starts a command. The function that it returns reports the exit code,
// and waits until nothing that the command started is left.
func Start(c Command) (wait func(exited func(code int)), err error) {
	shell, err := os.StartProcess(c.Path, c.Args, &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: []*os.File{c.Input, c.Output, cmp.Or(c.Errors, c.Output)}})
	return func(exited func(int)) {
		if state, err := shell.Wait(); err == nil {
			exited(state.ExitCode())
		}
		for members() > 1 {
			time.Sleep(50 * time.Millisecond)
		}
	}, err
}

func members() uint32 {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_, _, Active, _ uint32
	}
	_ = windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil) // Then none is known.
	return accounts.Active
}

// Sweep ends the job, and so this process too.
func Sweep() { _ = windows.TerminateJobObject(job, 1) } // Or else the exit that follows does.
