package mounts

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"keel/internal/workspace"
)

// deviceLinks complete /dev.
var deviceLinks = map[string]string{
	"/dev/fd": "/proc/self/fd", "/dev/ptmx": "pts/ptmx",
	"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2",
}

// outline makes the mount points in the new root, the directories above them, and
// the links between. It is done before anything of the host's is mounted there,
// so that nothing can be made on the host by mistake.
func (v View) outline(trees map[string]uint64) error {
	o := outline{listed: v.Listed, made: map[string]bool{"/": true}}
	for _, dir := range []string{"/proc", "/tmp", "/dev/pts", "/dev/shm", v.Dir} {
		o.dir(dir)
	}
	o.note(unix.Mkdir(stage+blankDir, 0))
	o.file(blankFile)
	for path := range trees {
		if isDir(path) {
			o.dir(path)
		} else {
			o.file(path)
		}
	}
	for path, target := range deviceLinks {
		o.link(path, target)
	}

	// Such links as /bin and /etc/localtime lie beside the mounts.
	for _, dir := range slices.Collect(maps.Keys(o.made)) {
		if _, covered := trees[dir]; !covered && (dir == "/" || workspace.InAny(v.Listed, dir)) {
			o.copyLinks(dir)
		}
	}
	for _, name := range v.Names {
		o.copyWay(name)
	}
	return o.err
}

// An outline is the new root while it holds only names.
type outline struct {
	listed []string
	made   map[string]bool // Its directories.
	err    error
}

func (o *outline) note(err error) {
	if o.err == nil && !errors.Is(err, unix.EEXIST) {
		o.err = err
	}
}

func (o *outline) dir(path string) {
	if o.made[path] {
		return
	}
	o.dir(filepath.Dir(path))
	mode := uint32(0o111)
	if workspace.InAny(o.listed, path) {
		mode = 0o555
	}
	o.made[path] = true
	o.note(unix.Mkdir(stage+path, mode))
}

func (o *outline) file(path string) {
	o.dir(filepath.Dir(path))
	o.note(unix.Mknod(stage+path, unix.S_IFREG, 0))
}

func (o *outline) link(path, target string) {
	o.dir(filepath.Dir(path))
	o.note(unix.Symlink(target, stage+path))
}

// copyLinks copies the links in a directory of the host's. One that leads out of
// the view leads nowhere.
func (o *outline) copyLinks(dir string) {
	entries, _ := os.ReadDir(dir) // What cannot be listed has none to copy.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); entry.Type()&os.ModeSymlink != 0 {
			if target, err := os.Readlink(path); err == nil {
				o.link(path, target)
			}
		}
	}
}

// copyWay makes each link on the way to a path lead straight to where it ends.
func (o *outline) copyWay(path string) {
	for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink == 0 {
			continue
		}
		dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // It resolves if the whole does.
		if target, err := filepath.EvalSymlinks(path); err == nil {
			o.link(filepath.Join(dir, filepath.Base(path)), target)
		}
	}
}
