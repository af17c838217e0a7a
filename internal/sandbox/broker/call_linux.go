package broker

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// errProceed answers a call by letting the kernel make it.
var errProceed = errors.New("proceed")

// anyNumber asks for the lowest descriptor that is free.
const anyNumber = -1

// A call is a system call that waits for its answer.
type call struct {
	notification
	listener *os.File
}

// These are the kernel's seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	notification struct {
		ID        uint64
		Thread, _ uint32
		Number, _ uint32
		_         uint64
		Args      [6]uint64
	}
	response struct {
		ID    uint64
		Value int64
		Error int32
		Flags uint32
	}
	addition struct {
		ID                             uint64
		Flags, Source, Target, FDFlags uint32
	}
)

// calls yields each call, until the listener is closed or has no process left.
func calls(listener *os.File) iter.Seq[*call] {
	return func(yield func(*call) bool) {
		raw, err := listener.SyscallConn()
		for err == nil {
			// To receive would block whatever the descriptor's mode, so it asks first.
			state := []unix.PollFd{{Events: unix.POLLIN}}
			err = raw.Read(func(fd uintptr) bool {
				state[0].Fd = int32(fd)
				for {
					if n, err := unix.Poll(state, 0); !errors.Is(err, unix.EINTR) {
						return n > 0
					}
				}
			})
			if err != nil || state[0].Revents&unix.POLLHUP != 0 {
				return
			}
			c := &call{listener: listener}
			// A failure means that the caller has died, or was interrupted and will call again.
			if _, err := c.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c.notification)); err == nil && !yield(c) {
				return
			}
		}
	}
}

func (c *call) ioctl(request uintptr, argument unsafe.Pointer) (int, error) {
	raw, err := c.listener.SyscallConn()
	if err != nil {
		return 0, err
	}
	result, errno := uintptr(0), unix.EINTR
	err = raw.Control(func(fd uintptr) {
		for errno == unix.EINTR {
			result, _, errno = unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument))
		}
	})
	if err == nil && errno != 0 {
		err = errno
	}
	return int(result), err
}

func (c *call) reply(value int, err error) {
	r := response{ID: c.ID}
	switch errno, ok := errors.AsType[unix.Errno](err); {
	case err == nil:
		r.Value = int64(value)
	case errors.Is(err, errProceed):
		r.Flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case ok:
		r.Error = -int32(errno)
	default:
		r.Error = -int32(unix.EHOSTUNREACH)
	}
	_, _ = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)) // The caller may have died.
}

// install gives the caller a descriptor under a number, and returns the number.
func (c *call) install(fd, number int, closeOnExec bool) (int, error) {
	a := addition{ID: c.ID, Source: uint32(fd)}
	if number != anyNumber {
		a.Flags, a.Target = unix.SECCOMP_ADDFD_FLAG_SETFD, uint32(number)
	}
	if closeOnExec {
		a.FDFlags = unix.O_CLOEXEC
	}
	return c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&a))
}

// int returns an argument as the kernel reads an int.
func (c *call) int(i int) int { return int(int32(c.Args[i])) }

// proc names a file about the caller.
func (c *call) proc(name ...any) string {
	return fmt.Sprintf("/proc/%d/%s", c.Thread, fmt.Sprint(name...))
}

// socket returns the inode of the socket that is the first argument.
func (c *call) socket() (inode uint64, err error) {
	target, err := os.Readlink(c.proc("fd/", c.int(0)))
	if errors.Is(err, unix.ENOENT) {
		return 0, unix.EBADF
	} else if err != nil {
		return 0, err
	}
	if _, err := fmt.Sscanf(target, "socket:[%d]", &inode); err != nil {
		return 0, unix.ENOTSOCK
	}
	return inode, nil
}

// flags returns the open flags of the first argument.
func (c *call) flags() (flags int, err error) {
	info, err := os.ReadFile(c.proc("fdinfo/", c.int(0)))
	if err == nil {
		_, rest, _ := strings.Cut(string(info), "flags:")
		_, err = fmt.Sscanf(rest, "%o", &flags)
	}
	return flags, err
}

// read copies some of the caller's memory: less, if that ends sooner.
func (c *call) read(address uint64, size int) ([]byte, error) {
	memory, err := os.Open(c.proc("mem"))
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	// While the call stands, its thread's id has not passed to a stranger.
	if _, err := c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&c.ID)); err != nil {
		return nil, err
	}
	copied := make([]byte, size)
	if size, _ = memory.ReadAt(copied, int64(address)); size == 0 {
		return nil, unix.EFAULT
	}
	return copied[:size], nil
}
