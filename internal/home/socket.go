package home

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// longestSocketPath is what a socket address holds on every system.
const longestSocketPath = 100

// Listen opens the private socket through which other commands reach the
// owner. Only the user who owns the data directory can connect to it.
func (l *Lock) Listen() (listener *net.UnixListener, err error) {
	if err := os.MkdirAll(l.dir.path("run"), 0o700); err != nil {
		return nil, err
	}
	err = l.dir.withSocket(func(path string) error {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err == nil {
			listener.SetUnlinkOnClose(false) // By then the name may be the next owner's.
		}
		return err
	})
	return listener, err
}

// Dial connects to the directory's owner.
func (d Dir) Dial() (conn net.Conn, err error) {
	err = d.withSocket(func(path string) error {
		conn, err = net.Dial("unix", path)
		return err
	})
	return conn, err
}

// withSocket calls use with a path to the socket that is short enough.
func (d Dir) withSocket(use func(path string) error) error {
	path := d.path("run", "socket")
	if len(path) <= longestSocketPath || runtime.GOOS != "linux" {
		return use(path)
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/socket", dir.Fd()))
}
