package mounts

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"keel/internal/workspace"
)

// stage is where the new root is built. It covers the one tree of the host's
// from which nothing is taken.
const stage = "/proc"

// An empty directory and an empty file, which nobody may open, cover what is hidden.
const blankDir, blankFile = "/.hidden", "/.hidden-file"

const (
	writable = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = writable | unix.MOUNT_ATTR_RDONLY
	device   = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_RDONLY // That stops chmod, not writing.
)

// A View is what commands are to see. All that it hides or freezes must exist.
type View struct {
	workspace.Policy
	Devices []string
	// Dir is there even if nothing in it is.
	Dir string
	// Temp is shown as /tmp too, unless that is the host's.
	Temp string
	// Listed are trees in which the directories on the way to a mount can be
	// listed. Elsewhere they cannot, as they would pass for nearly empty.
	Listed []string
	// Names are paths that are to lead where they do on the host, through links.
	Names []string
}

// Enter makes a view the root of this process, which must be the first of new
// user, mount and pid namespaces.
func Enter(v View) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("mount: %w", err)
	}
	if err := mountNew("tmpfs", "/", 0, "mode=0111"); err != nil {
		return err
	}
	trees := v.trees()
	for _, step := range []func() error{
		func() error { return v.outline(trees) },
		func() error { return unix.MountSetattr(unix.AT_FDCWD, stage, 0, &unix.MountAttr{Attr_set: readOnly}) },
		func() error { return mountNew("proc", "/proc", unix.MS_RDONLY|unix.MS_NODEV, "") },
		func() error { return mountNew("devpts", "/dev/pts", 0, "newinstance,ptmxmode=0666,mode=0600") },
		func() error { return mountNew("tmpfs", "/dev/shm", unix.MS_NODEV, "") },
		func() error { return v.mountTrees(trees) },
		v.hide,
		func() error { return v.mountTemp(trees) },
		pivot,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// trees returns the attributes with which to mount each path of the host's.
func (v View) trees() map[string]uint64 {
	trees := map[string]uint64{}
	mark := func(attributes uint64, paths ...string) {
		for _, path := range paths {
			if !workspace.InAny(v.Frozen, path) || attributes == readOnly {
				trees[path] = attributes
			}
		}
	}
	mark(readOnly, v.Read...)
	mark(device, v.Devices...)
	mark(writable, v.Write...)
	// A mount point cannot be renamed. If a directory above a closed path could
	// be, the next helper would close the wrong place.
	for _, path := range slices.Concat(v.Hidden, v.Frozen) {
		for dir := filepath.Dir(path); workspace.InAny(v.Write, dir); dir = filepath.Dir(dir) {
			mark(writable, dir)
		}
	}
	mark(readOnly, v.Frozen...)
	delete(trees, "/proc")
	return trees
}

func (v View) mountTrees(trees map[string]uint64) error {
	for _, path := range slices.Sorted(maps.Keys(trees)) { // Each after those above it.
		err := bind(path, stage+path, trees[path])
		if err != nil && (!errors.Is(err, unix.ENOENT) || workspace.InAny(v.Write, path)) { // What is only read may be missing.
			return err
		}
	}
	return nil
}

func (v View) hide() error {
	for _, path := range v.Hidden {
		blank := blankFile
		if isDir(path) {
			blank = blankDir
		}
		if slices.ContainsFunc(v.Hidden, func(other string) bool { return other != path && workspace.Contains(other, path) }) {
			continue
		}
		if err := bind(stage+blank, stage+path, readOnly); err != nil {
			return err
		}
	}
	return nil
}

// mountTemp mounts Temp on /tmp, and then brings back what the view has there.
func (v View) mountTemp(trees map[string]uint64) error {
	if _, granted := trees["/tmp"]; granted || workspace.InAny(v.Listed, "/tmp") {
		return nil
	}
	covered, err := os.Open(stage + "/tmp")
	if err != nil {
		return err
	}
	defer covered.Close()
	entries, err := covered.ReadDir(-1)
	if err != nil {
		return err
	}
	temp, err := os.OpenRoot(filepath.Dir(v.Temp)) // Commands may have left links in it.
	if err != nil {
		return err
	}
	defer temp.Close()
	if err := bind(v.Temp, stage+"/tmp", writable); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink != 0 {
			continue
		}
		if err := makeMountPoint(temp, filepath.Join(filepath.Base(v.Temp), entry.Name()), entry.IsDir()); err != nil {
			return err
		}
		if err := bindAt(int(covered.Fd()), entry.Name(), stage+"/tmp/"+entry.Name(), 0); err != nil {
			return err
		}
	}
	return nil
}

// makeMountPoint removes only what it has seen to be in the way. Another helper may be making the same
// one, and to remove that would take the mount from under its commands.
func makeMountPoint(root *os.Root, name string, dir bool) error {
	if info, err := root.Lstat(name); err == nil && (dir && info.IsDir() || !dir && info.Mode().IsRegular()) {
		return nil
	} else if err == nil {
		_ = root.RemoveAll(name) // If it stays, what follows fails.
	}
	if dir {
		return root.MkdirAll(name, 0o700)
	}
	return root.WriteFile(name, nil, 0o600)
}

func pivot() error {
	if err := unix.Chdir(stage); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return fmt.Errorf("pivot_root: %w", err)
	}
	return errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"))
}

func mountNew(kind, path string, flags uintptr, options string) error {
	if err := unix.Mount(kind, stage+path, kind, flags|unix.MS_NOSUID|unix.MS_NOEXEC, options); err != nil {
		return fmt.Errorf("mount %s: %w", kind, err)
	}
	return nil
}

func bind(source, target string, attributes uint64) error {
	return bindAt(unix.AT_FDCWD, source, target, attributes)
}

// bindAt mounts a tree, with the mounts in it. It follows no link, which a
// running job could have put on either path since the policy was made.
func bindAt(dir int, source, target string, attributes uint64) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("mount %s: %w", source, err)
		}
	}()
	exact := &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	from, err := unix.Openat2(dir, source, exact)
	if err != nil {
		return err
	}
	defer unix.Close(from)
	to, err := unix.Openat2(unix.AT_FDCWD, target, exact)
	if err != nil {
		return err
	}
	defer unix.Close(to)
	const whole = unix.AT_EMPTY_PATH | unix.AT_RECURSIVE
	tree, err := unix.OpenTree(from, "", whole|unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	if err := unix.MountSetattr(tree, "", whole, &unix.MountAttr{Attr_set: attributes}); err != nil {
		return err
	}
	return unix.MoveMount(tree, "", to, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
