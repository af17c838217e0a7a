//go:build linux && amd64

package confinement

import (
	"flag"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownAddress stands for the machine's address on its local network.
const ownAddress = "192.0.2.1"

// goOffline runs the tests again in a network of their own, so that not even a
// look-up of Keel's leaves the machine. It returns only if that is refused.
func goOffline() {
	runtime.LockOSThread() // The signal at death belongs to a thread.
	attributes := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		attributes.Cloneflags |= unix.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attributes.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	offline := func(args ...string) *exec.Cmd {
		return &exec.Cmd{Path: "/proc/self/exe", Args: append([]string{"offline"}, args...), SysProcAttr: attributes}
	}
	if err := offline().Run(); err != nil {
		fmt.Println("The tests share this machine's network:", err)
		return
	}

	dir, keel := must(os.MkdirTemp("", "keel-bin")), flag.Lookup("keel").Value.String()
	if keel == "" { // To build may take the network.
		keel = filepath.Join(dir, "keel")
		if out, err := exec.Command("go", "build", "-o", keel, "keel/cmd/keel").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, out))
		}
	}
	tests := offline(slices.Concat(os.Args[1:], []string{"-keel", keel})...)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	_ = tests.Run() // The exit code says it all.
	check(os.RemoveAll(dir))
	os.Exit(tests.ProcessState.ExitCode())
}

// furnish is the program "offline ARG…". It brings up a new network's loopback,
// gives up the power to do so, and becomes the tests if it has arguments for them.
func furnish(args []string) {
	runtime.LockOSThread() // Capabilities belong to a thread.
	socket := must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0))
	loopback, alias := must(unix.NewIfreq("lo")), must(unix.NewIfreq("lo:1"))
	loopback.SetUint16(unix.IFF_UP)
	check(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
	check(alias.SetInet4Addr(netip.MustParseAddr(ownAddress).AsSlice()))
	check(unix.IoctlIfreq(socket, unix.SIOCSIFADDR, alias))
	check(unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &new([2]unix.CapUserData)[0]))
	if len(args) == 0 {
		os.Exit(0)
	}
	check(unix.Exec("/proc/self/exe", append([]string{"tests"}, args...), os.Environ()))
}
