package broker

import (
	"golang.org/x/sys/unix"

	"keel/internal/sandbox/process"
)

// signal judges the target of a signal, on a kernel whose Landlock cannot, or of a
// change of priority: it must be a process or thread below the helper or, if
// negative, a group there.
func (b *Broker) signal(target int) error {
	if target < 0 {
		// A group lies within one session, and commands have their own. So any
		// member speaks for all.
		for p := range process.All() {
			if p.Group == -target {
				return b.signal(p.ID)
			}
		}
		return unix.ESRCH
	}
	p, ok := process.Find(target)
	if !ok {
		return unix.ESRCH
	}
	for ok && p.Parent != b.helper {
		p, ok = process.Find(p.Parent)
	}
	if !ok {
		return unix.EPERM
	}
	return errProceed
}
