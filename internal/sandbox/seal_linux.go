package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Seal leaves all of this process nothing but its memory, its threads, the clock
// and the descriptors that it has. It can open no file or socket, and start nothing.
func Seal() error { return seal() }

// SealWithFiles is [Seal] for a process that must go on changing and syncing the files that it has open.
func SealWithFiles() error {
	stat := map[string][]int{"amd64": {5}, "arm": {194, 197}, "arm64": {80}, "loong64": {80}, "riscv64": {80}}[runtime.GOARCH]
	return seal(append(stat, unix.SYS_PWRITE64, unix.SYS_LSEEK, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FTRUNCATE)...)
}

func seal(more ...int) error {
	_ = time.Local.String() // That reads a file, which it soon cannot.
	runtime.LockOSThread()  // The thread that refuses privileges must be the one to install the filter.
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	// The calls for memory, and on arm for time, have no name that all architectures share.
	own := map[string][]int{"amd64": {9}, "arm": {192, 403, 407, 422}, "arm64": {222}, "loong64": {222}, "riscv64": {222}}[runtime.GOARCH]
	_, err := install(slices.Concat(
		load(architecture),
		when(bpf.JumpNotEqual, auditArch(), verdict(unknown)),
		load(callNumber),
		among(verdict(allow), append(slices.Concat(own, more),
			unix.SYS_READ, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_CLOSE, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
			unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_BRK,
			unix.SYS_FUTEX, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
			unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
			unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_GETRANDOM,
			unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EVENTFD2)...),
		among(slices.Concat(argument(0), when(bpf.JumpBitsSet, unix.CLONE_THREAD, verdict(allow)), verdict(deny)), unix.SYS_CLONE),
		among(slices.Concat(argument(0), among(verdict(allow), os.Getpid()), verdict(deny)), unix.SYS_TGKILL),
		verdict(unknown),
	), unix.SECCOMP_FILTER_FLAG_TSYNC)
	return err
}

// LimitMemory has the kernel refuse this process more than so many bytes beyond what it has. It must come before [Seal].
func LimitMemory(more uint64) error {
	sizes, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var other, dataPages uint64
	if _, err := fmt.Sscan(string(sizes), &other, &other, &other, &other, &other, &dataPages); err != nil {
		return err
	}
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	most := min(limit.Cur, dataPages*uint64(os.Getpagesize())+more)
	return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most})
}
