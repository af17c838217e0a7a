package broker

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
)

// These are the kernel's unix_diag_req, and its unix_diag_msg with the one
// attribute that was asked for.
type (
	unixQuery struct {
		Family, _, _, _ uint8
		States, _, Show uint32
		_               uint64
	}
	unixAnswer struct {
		_       uint64
		Cookie  uint64
		Size    uint16
		Subject uint16
	}
)

// The subjects of attributes: a socket's name, and its file's inode and device.
const (
	subjectName = 0
	subjectFile = 1
)

// ambient are the sockets that libraries try in passing, and do without.
var ambient = []string{"/nscd/", "/run/systemd/", "/sss/", "/dbus/", "/winbindd/", "/avahi-daemon/"}

// connectUnix connects to a Unix socket if a command of the session listens on it.
func (b *Broker) connectUnix(c *call, s *socket, address []byte, command command) error {
	name := string(address[2:])
	if abstract, ok := strings.CutPrefix(name, "\x00"); ok {
		if b.servesUnix(subjectName, name, s.kind) {
			return connectTo(s.fd, address)
		}
		command.proxy.Refused(proxy.Refusal{Host: "@" + strings.TrimRight(abstract, "\x00")})
		return unix.ECONNREFUSED
	}

	path, _, _ := strings.Cut(name, "\x00")
	if dir, err := os.Readlink(c.proc("cwd")); err == nil && !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	file, err := c.open(path)
	if err == nil {
		defer unix.Close(file)
		id := c.identify(file)
		if slices.ContainsFunc(b.session(), func(owner *Broker) bool { return owner.servesUnix(subjectFile, id, s.kind) }) {
			// The descriptor holds the file that was judged, wherever the path now leads.
			return unix.Connect(s.fd, &unix.SockaddrUnix{Name: own(file)})
		}
		err = unix.ECONNREFUSED
	}
	info, missing := os.Stat(path)
	if missing == nil && info.Mode()&os.ModeSocket != 0 && !slices.ContainsFunc(ambient, func(part string) bool { return strings.Contains(path, part) }) {
		command.proxy.Refused(proxy.Refusal{Host: path})
	}
	return err
}

// servesUnix reports whether the helper's command listens on the socket that has
// a name or a file. An abstract name may have a socket of each kind.
func (b *Broker) servesUnix(subject uint16, value string, kind int) bool {
	answers, _ := network(b.factory.socket).ask(unixQuery{Family: unix.AF_UNIX, States: listening, Show: 1 << subject}) // Then it does not.
	return slices.ContainsFunc(answers, func(answer []byte) bool {
		var a unixAnswer
		start, err := binary.Decode(answer, binary.NativeEndian, &a)
		return err == nil && int(answer[1]) == kind && a.Subject == subject && int(a.Size) == unix.SizeofRtAttr+len(value) &&
			strings.HasPrefix(string(answer[start:]), value) && b.sockets.isServer(a.Cookie)
	})
}

// open finds a path as the caller would.
func (c *call) open(path string) (int, error) {
	root, err := unix.Open(c.proc("root"), unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(root)
	return unix.Openat2(root, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT})
}

// identify returns a file's inode and device as sock_diag gives them. That is the
// device of its mount, which on btrfs and overlayfs is not the one in its status.
func (c *call) identify(file int) string {
	var stat unix.Statx_t
	if unix.Statx(file, "", unix.AT_EMPTY_PATH, unix.STATX_INO|unix.STATX_MNT_ID, &stat) != nil {
		return ""
	}
	mounts, _ := os.ReadFile(c.proc("mountinfo")) // Then it has no identity.
	for line := range strings.Lines(string(mounts)) {
		var id, parent uint64
		var major, minor uint32
		if _, err := fmt.Sscanf(line, "%d %d %d:%d", &id, &parent, &major, &minor); err == nil && id == stat.Mnt_id {
			return string(binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(stat.Ino)), major<<20|minor))
		}
	}
	return ""
}
