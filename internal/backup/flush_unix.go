//go:build unix

package backup

import "syscall"

// flush puts all that has been written on disk, far sooner than a sync of each file would.
func flush() { syscall.Sync() }
