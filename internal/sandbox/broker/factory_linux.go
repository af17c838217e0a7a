package broker

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"

	"golang.org/x/sys/unix"
)

// An order is the arguments of socket(2).
type order struct{ Domain, Type, Protocol int32 }

// Offer is the helper's side of [Group.Add]. It hands over a seccomp listener,
// and then makes sockets until Keel hangs up: only the helper can make one in its
// network namespace. Its thread must not be under the listener's filter.
func Offer(line, listener int) {
	send(line, listener, nil)
	message := make([]byte, binary.Size(order{}))
	for {
		n, err := unix.Read(line, message)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		var o order
		if _, err := binary.Decode(message[:max(n, 0)], binary.NativeEndian, &o); err != nil {
			return
		}
		fd, err := unix.Socket(int(o.Domain), int(o.Type)|unix.SOCK_CLOEXEC, int(o.Protocol))
		send(line, fd, err)
	}
}

// send passes on a descriptor and closes it, or passes on why there is none.
func send(line, fd int, failure error) {
	errno, _ := errors.AsType[unix.Errno](failure)
	var rights []byte
	if failure == nil {
		defer unix.Close(fd)
		rights = unix.UnixRights(fd)
	}
	_ = unix.Sendmsg(line, []byte{byte(errno)}, rights, nil, unix.MSG_NOSIGNAL) // If Keel is gone, the next read says so.
}

func receive(line *net.UnixConn) (fd int, err error) {
	errno, control := make([]byte, 1), make([]byte, unix.CmsgSpace(4))
	n, size, _, _, err := line.ReadMsgUnix(errno, control)
	switch {
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	case errno[0] != 0:
		return 0, unix.Errno(errno[0])
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:size]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return 0, unix.EMFILE // That is when the kernel drops a descriptor on its way.
}

// A factory makes sockets in a helper's network.
type factory struct {
	mu   sync.Mutex
	line *net.UnixConn
}

// socket is socket(2).
func (f *factory) socket(domain, kind, protocol int) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := binary.Write(f.line, binary.NativeEndian, order{int32(domain), int32(kind), int32(protocol)}); err != nil {
		return 0, err
	}
	return receive(f.line)
}

// open makes a socket that is fit to give to a command.
func (f *factory) open(domain, kind int) (*socket, error) {
	fd, err := f.socket(domain, kind, 0)
	if err != nil {
		return nil, err
	}
	s := &socket{fd: fd, domain: domain, kind: kind &^ unix.SOCK_NONBLOCK}
	if domain != unix.AF_UNIX {
		// Whatever address it binds, it hears only this machine. To undo that takes
		// a capability.
		err = unix.BindToDevice(fd, "lo")
	}
	var stat unix.Stat_t
	var noCookie error
	s.cookie, noCookie = unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE)
	if err := errors.Join(err, noCookie, unix.Fstat(fd, &stat)); err != nil {
		s.release()
		return nil, err
	}
	s.inode = stat.Ino
	return s, nil
}
