package stamp

import (
	"io/fs"
	"syscall"
	"time"
)

// MarkOf returns a file's mark.
func MarkOf(info fs.FileInfo) Mark {
	stat := info.Sys().(*syscall.Stat_t)
	return Mark{info.Size(), info.ModTime().UnixNano(), stat.Ctimespec.Nano(), stat.Ino}
}

// BornBefore cannot tell: here a copy that keeps a file's times gets its time of birth too.
func BornBefore(string, time.Time) bool { return false }
