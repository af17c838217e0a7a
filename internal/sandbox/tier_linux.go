package sandbox

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"keel/internal/lang"
	"keel/internal/sandbox/broker"
	"keel/internal/sandbox/mounts"
	"keel/internal/workspace"
)

// The versions of Landlock's ABI that matter.
const (
	// abiTruncate is the first that stops a command from emptying any file.
	abiTruncate = 3
	// abiSignals is the first that keeps signals inside the sandbox.
	abiSignals = 6
)

const namespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC

// A Network joins the helpers of one session. The zero value is ready.
type Network = broker.Group

// A tier is what a helper is confined with.
type tier struct {
	ABI        int
	Namespaces bool
}

var landlockABI = sync.OnceValue(func() int {
	abi, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return abi
})

// Available reports why this system has no sandbox, if it has none. It is cheap.
func Available() error { return supported(landlockABI()) }

func supported(abi int) error {
	switch {
	case abi == 0:
		return lang.Errorf("this kernel has no Landlock, so Keel cannot confine commands, and each needs your approval to run on the host. Use Linux 6.2 or later with landlock in its lsm= boot option; in a container, allow the landlock system calls.")
	case abi < abiTruncate:
		return lang.Errorf("this kernel's Landlock (ABI %d) cannot stop a command from emptying files outside the workspace, so each needs your approval to run on the host. Use Linux 6.2 or later.", abi)
	case auditArch() == 0:
		return lang.Errorf("Keel cannot filter system calls on %s, so each command needs your approval to run on the host. Use a build for amd64, arm64, arm, riscv64 or loong64.", runtime.GOARCH)
	}
	return nil
}

// What this process has learnt of namespaces: that they work, or why not.
var (
	namespacesWork    atomic.Bool
	namespacesRefused atomic.Pointer[error]
)

// startConfined starts a helper in the best tier that this system has. Nothing in
// a workspace has a say in that, or a command could choose the next one's tier.
func startConfined(ws workspace.Workspace, network *Network) (*Helper, error) {
	refusal := namespacesRefused.Load()
	if refusal == nil {
		h, err := tier{landlockABI(), true}.start(ws, network)
		if err == nil {
			namespacesWork.Store(true)
			return h, nil
		}
		if refusal = new(probeNamespaces()); *refusal == nil {
			return nil, lang.Errorf("namespaces work here, but failed for this workspace, and Keel does not settle for less. If a path is at fault, move or remove it on the host: %w", err)
		}
	}
	h, err := tier{landlockABI(), false}.start(ws, network)
	if err != nil {
		return nil, err
	}
	namespacesRefused.Store(refusal)
	h.lesser = *refusal
	return h, nil
}

// probeNamespaces reports why namespaces are refused, if they are. It tries them
// on a helper that has no workspace.
func probeNamespaces() error {
	if namespacesWork.Load() {
		return nil
	}
	t := tier{landlockABI(), true}
	h, line, err := t.launch(workspace.Workspace{}, []string{})
	if failure, ok := errors.AsType[*os.PathError](err); ok && failure.Op == "fork/exec" {
		return os.NewSyscallError("clone", failure.Err)
	} else if err != nil {
		return err
	}
	defer line.Close()
	defer h.Close()
	bare := mounts.View{Devices: devices, Dir: "/", Listed: []string{"/tmp"}}
	return h.sendPlan(&confinement{tier: t, View: bare, Write: devices})
}

func (t tier) start(ws workspace.Workspace, network *Network) (*Helper, error) {
	h, line, err := t.launch(ws, t.environment(ws))
	if err != nil {
		return nil, err
	}
	c, err := t.confine(h) // While the helper loads.
	if err == nil {
		err = h.setUp(c)
	}
	if err != nil {
		h.Close()
		line.Close()
		return nil, err
	}
	if b, err := network.Add(h.pid, line, c.Write); err == nil { // Else its filter allows no socket.
		h.link = b
	}
	return h, nil
}

// launch starts a helper's process, and returns Keel's end of its broker's line.
func (t tier) launch(ws workspace.Workspace, env []string) (*Helper, *net.UnixConn, error) {
	line, far, err := brokerLine()
	if err != nil {
		return nil, nil, err
	}
	defer far.Close()
	process := helperProcess(env)
	process.ExtraFiles = []*os.File{far}
	if t.Namespaces {
		isolate(process.SysProcAttr)
	}
	h, err := launch(ws, process)
	if err != nil {
		line.Close()
		return nil, nil, err
	}
	return h, line, nil
}

func (t tier) environment(ws workspace.Workspace) []string {
	// Those options send glibc's look-ups over TCP, where the broker answers them,
	// and with no search domain added, since it has an answer for every name.
	env := append(environment(ws, &url.URL{Scheme: "http", Host: broker.ProxyAddress}, "localhost", "127.0.0.1", "::1", "0.0.0.0"), "RES_OPTIONS=use-vc ndots:0")
	if _, err := os.Stat(workspace.Home() + "/.gitconfig"); err == nil && !t.Namespaces {
		env = append(env, "CARGO_CARGO_NEW_VCS=none") // Its git gives up on a file that it can see and not read.
	}
	return env
}

// brokerLine returns Keel's end and the helper's of the line that carries sockets.
func brokerLine() (*net.UnixConn, *os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	near, far := os.NewFile(uintptr(pair[0]), "helper"), os.NewFile(uintptr(pair[1]), "keel")
	defer near.Close()
	line, err := net.FileConn(near)
	if err != nil {
		return nil, nil, errors.Join(err, far.Close())
	}
	return line.(*net.UnixConn), far, nil
}

// isolate starts a process in namespaces of its own, as the same user, with the
// powers to furnish them.
func isolate(attr *syscall.SysProcAttr) {
	attr.Cloneflags = namespaces
	attr.UidMappings, attr.GidMappings = sameIDs(os.Geteuid(), "uid_map"), sameIDs(os.Getegid(), "gid_map")
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE}
}

// sameIDs maps an id to itself. Root maps every id that it has, so that other
// users' files keep their owners.
func sameIDs(own int, table string) (ids []syscall.SysProcIDMap) {
	if os.Geteuid() == 0 {
		ranges, _ := os.ReadFile("/proc/self/" + table) // Then it has only its own.
		for line := range strings.Lines(string(ranges)) {
			var first, outside, size int
			if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
				ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
			}
		}
	}
	if ids == nil {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	return ids
}

// describe says what confines a helper, and what does not.
func describe(h *Helper) string { return tier{landlockABI(), h.lesser == nil}.describe(h) }

func (t tier) describe(h *Helper) string {
	var parts []string
	if t.Namespaces {
		parts = append(parts, lang.T("Namespaces, Landlock (ABI %d) and seccomp: commands see only the system and the workspace, and reach the network only through Keel's proxy.", t.ABI))
	} else {
		parts = append(parts, lang.T("Landlock (ABI %d) and seccomp: commands read only the system and the workspace, and reach the network only through Keel's proxy. Namespaces are refused here (%v). Not enforced: seeing that files outside the workspace exist, changing their group, and listing your processes. A change to git's hooks or settings is reported, not blocked. Commands have no /tmp, /dev/shm or terminals.", t.ABI, h.lesser))
	}
	if h.Offline() {
		parts = append(parts, lang.T("Commands have no network at all, because something else already supervises Keel's system calls."))
		if !t.Namespaces {
			parts = append(parts, lang.T("They can also change the modes and times of your files and, before Linux 6.12, send signals to your other processes."))
		}
	}
	return strings.Join(parts, " ")
}
