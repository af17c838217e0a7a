package sandbox

import (
	"fmt"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"keel/internal/sandbox/broker"
	"keel/internal/sandbox/mounts"
)

// brokerFD is the helper's end of its line to the broker: the first of ExtraFiles.
const brokerFD = 3

// What Landlock's rules allow. No device can be made.
const (
	listing = landlock.AccessFSReadDir
	reading = listing | landlock.AccessFSReadFile | landlock.AccessFSExecute
	onFiles = landlock.AccessFSReadFile | landlock.AccessFSExecute | landlock.AccessFSWriteFile | landlock.AccessFSTruncate
	writing = handled &^ (landlock.AccessFSMakeChar | landlock.AccessFSMakeBlock)
	handled = landlock.AccessFSTruncate<<1 - 1 // All that ABI 3 knows.
)

func (*confinement) wrap(args []string) []string { return args }

// enter confines the calling thread, and all that it starts, for good.
func (c *confinement) enter() error {
	if c.Namespaces {
		if err := mounts.Enter(c.View); err != nil {
			return err
		}
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("raise the loopback device: %w", err)
		}
	}
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"refuse new privileges", func() error { return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) }},
		{"apply Landlock", c.restrictPaths},
		{"drop capabilities", dropCapabilities},
		// Commands cannot then trace the helper, or reopen its descriptors.
		{"refuse tracing", func() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }},
		{"apply seccomp", c.restrictCalls},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, _ := unix.NewIfreq("lo") // The name is short enough.
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

func (c *confinement) restrictPaths() error {
	attr := landlock.RulesetAttr{HandledAccessFS: handled}
	if c.ABI >= abiSignals {
		attr.Scoped = landlock.ScopeSignal
	}
	ruleset, err := landlock.LandlockCreateRuleset(&attr, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	for access, paths := range map[uint64][]string{listing: c.List, reading: c.Read, writing: c.Write} {
		for _, path := range paths {
			if err := allowPath(ruleset, path, access); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return landlock.LandlockRestrictSelf(ruleset, 0)
}

// allowPath follows no link, which a running job could have put on the path since
// the policy was made. What cannot be found stays closed.
func allowPath(ruleset int, path string, access uint64) error {
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= onFiles
	}
	if access == 0 {
		return nil
	}
	return landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{AllowedAccess: access, ParentFd: fd}, 0)
}

// dropCapabilities empties every set. With new privileges refused, not even
// root regains one by running a program.
func dropCapabilities() error {
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// restrictCalls installs the filter, and hands its listener to Keel. A process
// can have only one, so under another supervisor commands get no sockets.
func (c *confinement) restrictCalls() error {
	listener, err := install(c.filter(true), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if err == nil {
		go broker.Offer(brokerFD, listener) // No other goroutine runs on this thread.
		return nil
	}
	unix.Close(brokerFD)
	_, err = install(c.filter(false), 0)
	return err
}
