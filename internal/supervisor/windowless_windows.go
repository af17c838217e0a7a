package supervisor

import "syscall"

// windowless keeps a console from opening for a program that a window starts.
func windowless() *syscall.SysProcAttr { return &syscall.SysProcAttr{HideWindow: true} }
