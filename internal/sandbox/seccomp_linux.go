package sandbox

import (
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data.
const (
	callNumber   = 0
	architecture = 4
	arguments    = 16
)

const (
	// x32Call marks the calls of a second numbering that amd64 also accepts.
	x32Call = 0x40000000
	// socketType masks the flags out of a socket's type.
	socketType = 0xf

	allow   = unix.SECCOMP_RET_ALLOW
	ask     = unix.SECCOMP_RET_USER_NOTIF // Of the broker.
	ignore  = unix.SECCOMP_RET_ERRNO      // With none, the call seems to succeed.
	deny    = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	unknown = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	// Programs do without a protocol or an option that the kernel seems to lack.
	noProtocol = unix.SECCOMP_RET_ERRNO | uint32(unix.EPROTONOSUPPORT)
	noOption   = unix.SECCOMP_RET_ERRNO | uint32(unix.EOPNOTSUPP)

	// fioSetOwn is FIOSETOWN.
	fioSetOwn = 0x8901
	// ioprioProcess is IOPRIO_WHO_PROCESS.
	ioprioProcess = 1
)

// auditArch is the kernel's name for this architecture. It is zero for those
// that are big-endian or reach sockets through socketcall, which no filter sees into.
func auditArch() uint32 {
	return map[string]uint32{
		"amd64":   unix.AUDIT_ARCH_X86_64,
		"arm":     unix.AUDIT_ARCH_ARM,
		"arm64":   unix.AUDIT_ARCH_AARCH64,
		"loong64": unix.AUDIT_ARCH_LOONGARCH64,
		"riscv64": unix.AUDIT_ARCH_RISCV64,
	}[runtime.GOARCH]
}

// filter closes the ways out that Landlock and the mounts do not see.
func (t tier) filter(brokered bool) program {
	rules := slices.Concat(
		// Under another numbering, the rules below would name other calls.
		load(architecture),
		when(bpf.JumpNotEqual, auditArch(), verdict(unknown)),
		load(callNumber),
		when(bpf.JumpBitsSet, x32Call, verdict(unknown)),

		socketRules(brokered),
		// A ring makes calls that no filter sees, and clone3 keeps its flags where
		// none can. Programs do without them.
		among(verdict(unknown), unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_CLONE3),
		// Only a new user namespace would bring back the power to change mounts.
		among(unless(0, unix.CLONE_NEWUSER, deny), unix.SYS_CLONE, unix.SYS_UNSHARE),
		// A listener of the command's own could answer in a dead broker's place.
		among(unless(1, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, deny), unix.SYS_SECCOMP),
		among(verdict(deny), unix.SYS_SETNS, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN),
		// Keyrings hold other programs' data, under no path.
		among(verdict(deny), unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY),
	)
	if t.Namespaces {
		return slices.Concat(rules, among(signalRule(0, allow), unix.SYS_KILL), verdict(allow))
	}
	signals, priorities := uint32(allow), deny
	if brokered {
		rules, priorities = slices.Concat(rules, attributeRules()), ask
	}
	if brokered && t.ABI < abiSignals {
		signals = ask
	}
	return slices.Concat(rules,
		// Shared memory, semaphores and queues are the whole machine's, under no path.
		among(verdict(deny), unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
			unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK),
		among(verdict(unknown), map[string][]int{"arm": {420}}[runtime.GOARCH]...), // A second semtimedop.
		signalRules(signals),
		priorityRules(priorities),
		verdict(allow),
	)
}

// socketRules allow only streams, whose every connection the broker sees. A
// datagram can be sent anywhere.
func socketRules(brokered bool) program {
	types := func(then uint32, allowed ...int) program {
		return slices.Concat(
			argument(1),
			program{bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketType}},
			among(verdict(then), allowed...),
			verdict(deny),
		)
	}
	// A connected pair is only a pipe.
	pairs := among(slices.Concat(argument(0), among(types(allow, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), unix.AF_UNIX), verdict(deny)), unix.SYS_SOCKETPAIR)
	if !brokered {
		return slices.Concat(pairs, among(verdict(deny), unix.SYS_SOCKET))
	}
	return slices.Concat(
		pairs,
		among(slices.Concat(
			argument(0),
			among(types(ask, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), unix.AF_UNIX),
			among(slices.Concat(argument(2), among(types(ask, unix.SOCK_STREAM), 0, unix.IPPROTO_TCP), verdict(noProtocol)), unix.AF_INET, unix.AF_INET6),
			// Servers list the interfaces. To change one takes a capability.
			among(slices.Concat(argument(2), among(verdict(allow), unix.NETLINK_ROUTE), verdict(noProtocol)), unix.AF_NETLINK),
			verdict(deny),
		), unix.SYS_SOCKET),
		among(verdict(ask), unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_LISTEN),
		// The broker could not read the calls of a program that made itself
		// undumpable, as ssh-agent does.
		among(slices.Concat(argument(0), among(verdict(ignore), unix.PR_SET_DUMPABLE), verdict(allow)), unix.SYS_PRCTL),
		// TCP Fast Open connects without connect.
		among(unless(3, unix.MSG_FASTOPEN, noOption), unix.SYS_SENDTO, unix.SYS_SENDMMSG),
		among(unless(2, unix.MSG_FASTOPEN, noOption), unix.SYS_SENDMSG),
		among(slices.Concat(
			argument(1),
			among(slices.Concat(argument(2), among(verdict(noOption), unix.TCP_FASTOPEN_CONNECT), verdict(allow)), unix.IPPROTO_TCP),
			verdict(allow),
		), unix.SYS_SETSOCKOPT),
	)
}

// signalRule keeps a signal from the helper, which has to sweep, and from Keel.
// An argument names the target.
func signalRule(i, others uint32) program {
	helper := os.Getpid()
	return slices.Concat(argument(i), among(verdict(allow), 0), among(verdict(deny), helper, -helper, unix.Gettid(), os.Getppid(), -1), verdict(others))
}

// signalRules apply signalRule to every way of sending a signal.
func signalRules(others uint32) program {
	return slices.Concat(
		among(signalRule(0, others), unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO),
		among(slices.Concat(argument(1), among(signalRule(2, others), unix.F_SETOWN), among(verdict(deny), unix.F_SETOWN_EX), verdict(allow)), unix.SYS_FCNTL),
		// These name their target where no filter sees it.
		among(verdict(unknown), unix.SYS_PIDFD_SEND_SIGNAL),
		among(slices.Concat(argument(1), among(verdict(deny), fioSetOwn, unix.SIOCSPGRP), verdict(allow)), unix.SYS_IOCTL),
		// To lower another process's limits is a way to kill it.
		among(slices.Concat(argument(0), among(verdict(allow), 0), verdict(deny)), unix.SYS_PRLIMIT64),
	)
}

// priorityRules let a command change how a process is scheduled, one at a time
// and only if it may signal it. Landlock sees none of these.
func priorityRules(others uint32) program {
	ofProcess := func(kind int) program {
		return slices.Concat(argument(0), among(signalRule(1, others), kind), verdict(deny))
	}
	return slices.Concat(
		among(ofProcess(unix.PRIO_PROCESS), unix.SYS_SETPRIORITY),
		among(ofProcess(ioprioProcess), unix.SYS_IOPRIO_SET),
		among(signalRule(0, others), unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR),
	)
}

// attributeRules leave a file's mode and times to the broker.
func attributeRules() program {
	// Only older architectures have chmod, and calls for times that libraries do without.
	chmod := map[string][]int{"amd64": {90}, "arm": {15}}[runtime.GOARCH]
	times := map[string][]int{"amd64": {132, 235, 261}, "arm": {269, 326, 412}}[runtime.GOARCH]
	return slices.Concat(
		among(verdict(ask), append(chmod, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_UTIMENSAT)...),
		among(verdict(unknown), times...),
		// An access list, which is an extended attribute, sets the mode too.
		among(verdict(noOption), unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
			unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT),
	)
}

type program = []bpf.Instruction

func load(offset uint32) program    { return program{bpf.LoadAbsolute{Off: offset, Size: 4}} }
func verdict(action uint32) program { return program{bpf.RetConstant{Val: action}} }

// argument loads the low half of one, which is all that the kernel reads of an int.
func argument(i uint32) program { return load(arguments + 8*i) }

// unless allows a call unless an argument has a flag.
func unless(i, flag, action uint32) program {
	return slices.Concat(argument(i), when(bpf.JumpBitsSet, flag, verdict(action)), verdict(allow))
}

// when runs then, which must end in a verdict, if the loaded word passes a test.
func when(test bpf.JumpTest, value uint32, then program) program {
	return append(program{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(then))}}, then...)
}

// among runs then if the loaded word is one of values.
func among(then program, values ...int) (p program) {
	for _, value := range values {
		p = append(p, when(bpf.JumpEqual, uint32(value), then)...)
	}
	return p
}

// install puts the calling thread under a filter, and returns its listener if the
// flags ask for one.
func install(filter program, flags uintptr) (listener int, err error) {
	assembled, err := bpf.Assemble(filter)
	if err != nil {
		return 0, err
	}
	code := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		code[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	compiled := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&compiled)))
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}
