//go:build linux && amd64

package confinement

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A host is a kind of machine, which the launcher makes of this one by taking things away.
type host struct {
	name                       string
	docker, ubuntu, noLandlock bool
}

var (
	native         = host{name: "native"}
	docker         = host{name: "docker", docker: true}
	ubuntu         = host{name: "ubuntu", ubuntu: true}
	dockerOnUbuntu = host{name: "docker-on-ubuntu", docker: true, ubuntu: true}
	noLandlock     = host{name: "no-landlock", noLandlock: true}

	hosts = []host{native, docker, ubuntu, dockerOnUbuntu, noLandlock}
)

const (
	// ubuntuABI is the Landlock of Ubuntu 24.04, and ubuntuRights its rights to files.
	ubuntuABI, ubuntuRights = 4, 1<<15 - 1
	// nobody is the ordinary user that tests become when they are root.
	nobody = 65534

	namespaceFlags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
)

var mountCalls = []uint32{
	unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_MOUNT_SETATTR,
	unix.SYS_FSOPEN, unix.SYS_FSCONFIG, unix.SYS_FSMOUNT, unix.SYS_FSPICK, unix.SYS_SETHOSTNAME,
}

// dockerCapabilities are those that root keeps in a container.
var dockerCapabilities = []int{
	unix.CAP_AUDIT_WRITE, unix.CAP_CHOWN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID, unix.CAP_KILL, unix.CAP_MKNOD,
	unix.CAP_NET_BIND_SERVICE, unix.CAP_NET_RAW, unix.CAP_SETFCAP, unix.CAP_SETGID, unix.CAP_SETPCAP, unix.CAP_SETUID, unix.CAP_SYS_CHROOT,
}

// launch is the program "launch HOST root|user PATH ARG…". It returns the exit code.
func launch(args []string) int {
	runtime.LockOSThread() // The filter, the tracing and the signal at death all belong to a thread.
	h := hosts[slices.IndexFunc(hosts, func(h host) bool { return h.name == args[0] })]
	attributes := &syscall.SysProcAttr{Ptrace: h.ubuntu, Pdeathsig: syscall.SIGKILL}
	if args[1] == "user" && os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	h.impose()
	pid := must(syscall.ForkExec(args[2], args[2:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: attributes}))
	return supervise(pid, must(os.Stat(args[2])))
}

func (h host) impose() {
	if h == native {
		return
	}
	if os.Geteuid() != 0 {
		check(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	} else if h.docker {
		for capability := range unix.CAP_LAST_CAP + 1 {
			if !slices.Contains(dockerCapabilities, capability) {
				_ = unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(capability), 0, 0, 0) // An older kernel lacks the last few.
			}
		}
	}
	var code []unix.SockFilter
	for _, raw := range must(bpf.Assemble(h.filter())) {
		code = append(code, unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K})
	}
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
}

func (h host) filter() (program []bpf.Instruction) {
	const number, firstArgument, secondArgument = 0, 16, 24 // Offsets in seccomp_data.
	answer := func(action uint32, calls ...uint32) {
		for _, call := range calls {
			program = append(program, bpf.LoadAbsolute{Off: number, Size: 4}, bpf.JumpIf{Val: call, SkipFalse: 1}, bpf.RetConstant{Val: action})
		}
	}
	answerIf := func(action, call, argument uint32, test bpf.JumpTest, value uint32) {
		program = append(program, bpf.LoadAbsolute{Off: number, Size: 4}, bpf.JumpIf{Val: call, SkipFalse: 3},
			bpf.LoadAbsolute{Off: argument, Size: 4}, bpf.JumpIf{Cond: test, Val: value, SkipFalse: 1}, bpf.RetConstant{Val: action})
	}
	fail := func(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

	if h.docker {
		answer(fail(unix.EPERM), mountCalls...)
		answer(fail(unix.EPERM), unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_PIDFD_GETFD, unix.SYS_KCMP)
		answerIf(fail(unix.EPERM), unix.SYS_CLONE, firstArgument, bpf.JumpBitsSet, namespaceFlags)
		answer(fail(unix.ENOSYS), unix.SYS_CLONE3)
	}
	if h.ubuntu { // AppArmor lets a user namespace be made, and denies its capabilities.
		answer(fail(unix.EACCES), mountCalls...)
		answerIf(fail(unix.EPERM), unix.SYS_IOCTL, secondArgument, bpf.JumpEqual, unix.SIOCSIFFLAGS)
		answerIf(fail(unix.EINVAL), unix.SYS_LANDLOCK_RESTRICT_SELF, secondArgument, bpf.JumpNotEqual, 0)
		// A filter cannot return a version. Nor can a listener here, as Keel needs the only one.
		answer(unix.SECCOMP_RET_TRACE, unix.SYS_LANDLOCK_CREATE_RULESET)
	}
	if h.noLandlock {
		answer(fail(unix.ENOSYS), unix.SYS_LANDLOCK_CREATE_RULESET, unix.SYS_LANDLOCK_ADD_RULE, unix.SYS_LANDLOCK_RESTRICT_SELF)
	}
	return append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW})
}

// supervise waits for a child. If that is traced, it follows every process that
// runs the same program, and lets the others go so that they run at full speed.
// A traced process can be killed at any point, so errors from ptrace mean nothing.
func supervise(child int, program os.FileInfo) int {
	const options = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			panic(err)
		case !status.Stopped():
			if pid == child {
				return status.ExitStatus()
			}
		case status.TrapCause() == unix.PTRACE_EVENT_EXEC && !runs(pid, program):
			_ = unix.PtraceDetach(pid)
		case status.TrapCause() == unix.PTRACE_EVENT_SECCOMP:
			ageLandlock(pid)
			_ = unix.PtraceCont(pid, 0)
		case status.StopSignal() == unix.SIGTRAP, status.StopSignal() == unix.SIGSTOP: // Tracing itself sends these.
			_ = unix.PtraceSetOptions(pid, options)
			_ = unix.PtraceCont(pid, 0)
		default:
			_ = unix.PtraceCont(pid, int(status.StopSignal()))
		}
	}
}

func runs(pid int, program os.FileInfo) bool {
	running, err := os.Stat(proc(pid, "exe"))
	return err != nil || os.SameFile(running, program)
}

// ageLandlock answers landlock_create_ruleset as Ubuntu's kernel does: with its
// version, and with an error for rights and scopes that came later.
func ageLandlock(pid int) {
	var registers unix.PtraceRegs
	if unix.PtraceGetRegs(pid, &registers) != nil {
		return
	}
	var ruleset [24]byte // Rights to files, rights to ports, scopes.
	_, _ = unix.PtracePeekData(pid, uintptr(registers.Rdi), ruleset[:min(registers.Rsi, 24)])
	result := -int64(unix.EINVAL)
	switch flags := registers.Rdx; {
	case flags == unix.LANDLOCK_CREATE_RULESET_VERSION:
		result = ubuntuABI
	case flags == 0 && binary.NativeEndian.Uint64(ruleset[:]) <= ubuntuRights && binary.NativeEndian.Uint64(ruleset[16:]) == 0:
		return
	}
	registers.Orig_rax, registers.Rax = ^uint64(0), uint64(result) // No call has that number, so the result stands.
	_ = unix.PtraceSetRegs(pid, &registers)
}
