// Package locate finds the data directory and its owner's socket. It is apart
// from home so that the desktop app can do so without linking the store.
package locate

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
)

// longestSocketPath is what a socket address holds on every system.
const longestSocketPath = 100

// Home returns the absolute path of KEEL_HOME, or else of ~/.keel. It need not exist.
func Home() (string, error) {
	path := cmp.Or(os.Getenv("KEEL_HOME"), "~/.keel")
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fault.Invalid.Mark(lang.Errorf("Keel has nowhere to keep its data; set KEEL_HOME to a directory."))
		}
		path = filepath.Join(user, rest)
	}
	return filepath.Abs(path)
}

// Dial connects to the owner of a data directory.
func Dial(home string) (conn net.Conn, err error) {
	err = Socket(home, func(path string) error {
		conn, err = net.Dial("unix", path)
		return err
	})
	return conn, err
}

// Socket calls use with a path to the owner's socket that is short enough.
func Socket(home string, use func(path string) error) error {
	path := filepath.Join(home, "run", "socket")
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
