package stamp

import (
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// MarkOf returns a file's mark.
func MarkOf(info fs.FileInfo) Mark {
	stat := info.Sys().(*syscall.Stat_t)
	return Mark{info.Size(), info.ModTime().UnixNano(), stat.Ctim.Nano(), stat.Ino}
}

// BornBefore reports whether a file or a link is known to have been made before a time. A rename changes nothing.
func BornBefore(path string, t time.Time) bool {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	return err == nil && stat.Mask&unix.STATX_BTIME != 0 && stat.Btime.Sec != 0 && t.Sub(time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))) > tick
}
