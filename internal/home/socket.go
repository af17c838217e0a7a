package home

import (
	"errors"
	"io/fs"
	"net"
	"os"

	"keel/internal/home/locate"
)

// Listen opens the private socket through which other commands reach the
// owner. Only the user who owns the data directory can connect to it.
func (l *Lock) Listen() (listener *net.UnixListener, err error) {
	if err := os.MkdirAll(l.dir.path("run"), 0o700); err != nil {
		return nil, err
	}
	err = locate.Socket(string(l.dir), func(path string) error {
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
func (d Dir) Dial() (net.Conn, error) { return locate.Dial(string(d)) }
