//go:build !linux && !darwin

package stamp

import (
	"io/fs"
	"time"
)

// MarkOf has only the time of writing to go by, which a program can set back.
func MarkOf(info fs.FileInfo) Mark {
	return Mark{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
}

// BornBefore cannot tell.
func BornBefore(string, time.Time) bool { return false }
