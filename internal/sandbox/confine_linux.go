package sandbox

import (
	"fmt"
	"math"
	"os"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"keel/internal/lang"
)

// devices are those that hold nothing of anyone's.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

func landlockABI() int {
	abi, err := landlocksys.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return abi
}

func supported(abi int) error {
	switch {
	case abi == 0:
		return lang.Errorf("this kernel has no Landlock, so Keel cannot confine commands and runs none. Use Linux 6.2 or later with landlock in its lsm= boot option; in a container, allow the landlock system calls.")
	case abi < abiTruncate:
		return lang.Errorf("this kernel's Landlock (ABI %d) cannot stop a command from emptying files outside the workspace, so Keel runs none. Use Linux 6.2 or later.", abi)
	case auditArch() == 0:
		return lang.Errorf("Keel cannot filter system calls on %s, so it runs no commands. Use a build for amd64, arm64, arm, riscv64 or loong64.", runtime.GOARCH)
	}
	return nil
}

// confine puts the calling thread, and all that it starts, under a policy for good.
func confine(p policy) error {
	steps := []struct {
		name string
		do   func() error
	}{
		{"adopt orphans", func() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }},
		// That is the socket, and whatever Keel's own parent left open.
		{"withhold descriptors", func() error { return unix.CloseRange(socketFD, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) }},
		{"refuse new privileges", func() error { return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) }},
		{"apply Landlock", func() error { return restrictPaths(p) }},
		{"apply seccomp", restrictCalls},
		{"drop capabilities", dropCapabilities},
		// Commands cannot then trace the helper, or reopen its descriptors.
		{"refuse tracing", func() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }},
	}
	for _, step := range steps {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

// restrictPaths names an exact ABI: a best effort could quietly be none.
func restrictPaths(p policy) error {
	config, harmless := landlock.V3, landlock.RWFiles(devices...).IgnoreIfMissing()
	if p.ABI >= abiSignals {
		config, harmless = landlock.V6, harmless.WithIoctlDev()
	}
	rules := []landlock.Rule{harmless, landlock.RWDirs(p.Write...).WithRefer()}
	for _, path := range p.Read {
		switch info, err := os.Stat(path); {
		case err != nil: // It stays closed.
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path).IgnoreIfMissing())
		default:
			rules = append(rules, landlock.ROFiles(path).IgnoreIfMissing())
		}
	}
	return config.Restrict(rules...)
}

// dropCapabilities empties every set. With new privileges refused, not even
// root regains one by running a program.
func dropCapabilities() error {
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}
