//go:build !windows

package supervisor

import "syscall"

func windowless() *syscall.SysProcAttr { return nil }
