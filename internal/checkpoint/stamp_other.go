//go:build !linux && !darwin

package checkpoint

import "io/fs"

// stampOf has only the time of writing to go by, which a program can set back.
func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
}
