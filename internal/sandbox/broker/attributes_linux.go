package broker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"keel/internal/workspace"
)

// changeMode answers the calls of chmod's family. Landlock sees none of them, so
// without namespaces a command could open up any file that the user owns.
func (b *Broker) changeMode(c *call) error {
	var file, mode int
	var err error
	switch c.Number {
	case unix.SYS_FCHMOD:
		mode = c.int(1)
		file, err = c.descriptor(c.int(0))
	case unix.SYS_FCHMODAT:
		mode = c.int(2)
		file, err = c.file(c.int(0), c.Args[1], 0)
	case unix.SYS_FCHMODAT2:
		mode = c.int(2)
		file, err = c.file(c.int(0), c.Args[1], c.int(3))
	default: // The old chmod.
		mode = c.int(1)
		file, err = c.file(unix.AT_FDCWD, c.Args[0], 0)
	}
	if err != nil {
		return err
	}
	defer unix.Close(file)
	// Keel may be root, and has to refuse what the kernel would refuse the command.
	var stat unix.Stat_t
	if unix.Fstat(file, &stat) != nil || int(stat.Uid) != os.Geteuid() || stat.Mode&unix.S_IFMT == unix.S_IFCHR || !b.mayChange(file) {
		return unix.EPERM
	}
	return unix.Chmod(own(file), uint32(mode))
}

// changeTimes answers utimensat, which Landlock does not see either.
func (b *Broker) changeTimes(c *call) (err error) {
	var times []unix.Timespec // None means now.
	if c.Args[2] != 0 {
		times = make([]unix.Timespec, 2)
		raw, err := c.read(c.Args[2], binary.Size(times))
		if err != nil {
			return err
		}
		if _, err := binary.Decode(raw, binary.NativeEndian, times); err != nil {
			return unix.EFAULT
		}
	}
	var file int
	if c.Args[1] == 0 {
		file, err = c.descriptor(c.int(0))
	} else {
		file, err = c.file(c.int(0), c.Args[1], c.int(3))
	}
	if err != nil {
		return err
	}
	defer unix.Close(file)
	if !b.mayChange(file) {
		return unix.EACCES
	}
	return unix.UtimesNanoAt(unix.AT_FDCWD, own(file), times, 0)
}

// mayChange reports whether an open file lies where commands write, or nowhere.
func (b *Broker) mayChange(file int) bool {
	path, err := os.Readlink(own(file))
	return err == nil && (!filepath.IsAbs(path) || strings.HasPrefix(path, "/memfd:") ||
		slices.ContainsFunc(b.writable, func(tree string) bool { return workspace.Contains(tree, path) }))
}

// own names the very file that a descriptor of Keel's holds.
func own(file int) string { return fmt.Sprint("/proc/self/fd/", file) }

// descriptor opens what one of the caller's holds.
func (c *call) descriptor(number int) (int, error) {
	name := c.proc("fd/", number)
	if number == unix.AT_FDCWD {
		name = c.proc("cwd")
	}
	file, err := unix.Open(name, unix.O_PATH|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EBADF
	}
	return file, err
}

// file opens what a call names by a directory, a path in its memory and AT_ flags.
// It is for a caller that shares Keel's root.
func (c *call) file(dir int, address uint64, flags int) (int, error) {
	text, err := c.read(address, unix.PathMax)
	if err != nil {
		return 0, err
	}
	text, _, ended := bytes.Cut(text, []byte{0})
	path, how := string(text), unix.O_PATH|unix.O_CLOEXEC
	if flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		how |= unix.O_NOFOLLOW
	}
	if !ended {
		return 0, unix.ENAMETOOLONG
	}
	number, rest, named := descriptorIn(path)
	if named {
		dir, path = number, rest
	}
	if path == "" && (named || flags&unix.AT_EMPTY_PATH != 0) {
		return c.descriptor(dir)
	}
	start := unix.AT_FDCWD
	if !filepath.IsAbs(path) {
		if start, err = c.descriptor(dir); err != nil {
			return 0, err
		}
		defer unix.Close(start)
	}
	// Any other link of /proc's would be followed as Keel, to what Keel has open.
	return unix.Openat2(start, path, &unix.OpenHow{Flags: uint64(how), Resolve: unix.RESOLVE_NO_MAGICLINKS})
}

// descriptorIn splits a path that starts at one of the caller's own descriptors.
func descriptorIn(path string) (number int, rest string, ok bool) {
	for _, dir := range []string{"/dev/fd/", "/proc/self/fd/", "/proc/thread-self/fd/"} {
		if below, ok := strings.CutPrefix(path, dir); ok {
			name, rest, _ := strings.Cut(below, "/")
			number, err := strconv.Atoi(name)
			return number, strings.TrimLeft(rest, "/"), err == nil
		}
	}
	return 0, "", false
}
