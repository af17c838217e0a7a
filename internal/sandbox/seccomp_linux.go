package sandbox

import (
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data. Each argument is read by its low half,
// which is all that the kernel itself reads of an int.
const (
	callNumber     = 0
	architecture   = 4
	firstArgument  = 16
	secondArgument = 24
)

const (
	// x32Call marks the calls of a second numbering that amd64 also accepts.
	x32Call = 0x40000000
	// socketType masks the flags out of a socket's type.
	socketType = 0xf

	allow   = unix.SECCOMP_RET_ALLOW
	deny    = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	unknown = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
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

// filter closes the ways out that Landlock does not see.
func filter() program {
	helper, keel := os.Getpid(), os.Getppid()
	return slices.Concat(
		// Under another numbering, the rules below would name other calls.
		load(architecture),
		when(bpf.JumpNotEqual, auditArch(), verdict(unknown)),
		load(callNumber),
		when(bpf.JumpBitsSet, x32Call, verdict(unknown)),

		// No socket means no network, and none of the host's Unix sockets.
		among(verdict(deny), unix.SYS_SOCKET),
		// A connected pair is only a pipe, but a datagram pair can send anywhere.
		among(slices.Concat(
			load(firstArgument),
			when(bpf.JumpNotEqual, unix.AF_UNIX, verdict(deny)),
			load(secondArgument),
			program{bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketType}},
			among(verdict(allow), unix.SOCK_STREAM, unix.SOCK_SEQPACKET),
			verdict(deny),
		), unix.SYS_SOCKETPAIR),
		// A ring makes calls that no filter sees. Programs do without one.
		among(verdict(unknown), unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER),
		// Keyrings and System V objects hold other programs' data, under no path.
		among(verdict(deny), unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_SHMAT, unix.SYS_MSGSND, unix.SYS_MSGRCV),
		among(verdict(deny), unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN),
		// A careless kill must not take the helper, which has to sweep, or Keel.
		among(slices.Concat(
			load(firstArgument),
			among(verdict(deny), helper, -helper, keel, -1),
			verdict(allow),
		), unix.SYS_KILL),

		verdict(allow),
	)
}

type program = []bpf.Instruction

func load(offset uint32) program    { return program{bpf.LoadAbsolute{Off: offset, Size: 4}} }
func verdict(action uint32) program { return program{bpf.RetConstant{Val: action}} }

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

func restrictCalls() error {
	assembled, err := bpf.Assemble(filter())
	if err != nil {
		return err
	}
	code := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		code[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	compiled := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	const everyThread = unix.SECCOMP_FILTER_FLAG_TSYNC | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, everyThread, uintptr(unsafe.Pointer(&compiled))); errno != 0 {
		return errno
	}
	return nil
}
