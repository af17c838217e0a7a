//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops a Keel that runs as root from taking over the files that it
// edits. Other users may not give a file away, and then it stays theirs.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}

func syncDir(root *os.Root, name string) error {
	dir, err := root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
