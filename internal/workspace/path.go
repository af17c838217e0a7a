package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is the number of symbolic links that Linux follows in one path.
const maxLinks = 40

// Resolve returns the absolute path, free of links, that a shell in Dir would
// reach by path. It need not exist. A path that the session may not use in
// that way is refused with [ErrOutside].
func (w Workspace) Resolve(path string, a Access) (string, error) {
	abs, _, err := w.locate(path, a)
	return abs, err
}

// locate resolves a path, and names the directory that permits its use.
func (w Workspace) locate(path string, a Access) (abs, top string, err error) {
	abs, failure := follow(w.Dir, w.Expand(path), func(string) {})
	// The refusal comes first, since a failure would tell what exists outside.
	if top, err = w.permit(abs, a); err != nil {
		return "", "", err
	}
	if failure != nil {
		return "", "", fmt.Errorf("%s: %w", path, cause(failure))
	}
	return abs, top, nil
}

// Show returns a resolved path as people and models see it: relative inside
// Dir, and absolute elsewhere. [Workspace.Resolve] accepts it as it stands.
func (w Workspace) Show(abs string) string {
	if !Contains(w.Dir, abs) {
		return abs
	}
	shown := filepath.ToSlash(relative(w.Dir, abs))
	if Expands(shown) {
		return "./" + shown
	}
	return shown
}

// Follow is [Workspace.Resolve] for any path, allowed or not, as far as it can
// be followed.
func (w Workspace) Follow(path string) string {
	abs, _ := follow(w.Dir, w.Expand(path), func(string) {})
	return abs
}

// Controls reports whether the session's commands could change what a path
// holds or where it leads: whether the way there enters a tree that they write.
func (w Workspace) Controls(path string) (controls bool) {
	w.ReadOnly = false // They may have written before.
	writable := w.writable()
	_, _ = follow(w.Dir, w.Expand(path), func(place string) { // As far as it can be followed.
		controls = controls || InAny(writable, place)
	})
	return controls
}

// relative names path from a dir that contains it.
func relative(dir, path string) string {
	return filepath.Join(".", path[len(dir):])
}

// follow walks a slash-separated path from dir a name at a time, as the kernel
// does. Cleaning it first would be wrong: "link/.." is the parent of the link's
// target. It visits each place on the way, and on failure returns the last.
func follow(dir, path string, visit func(place string)) (string, error) {
	here, rest := startOf(dir, path)
	for links := 0; rest != ""; {
		name, after, more := strings.Cut(rest, "/")
		here, rest = filepath.Join(here, name), after
		visit(here)
		info, err := os.Lstat(here)
		switch {
		case errors.Is(err, fs.ErrNotExist) && !strings.Contains("/"+rest+"/", "/../"):
			return filepath.Join(here, rest), nil
		case err != nil:
			return here, err
		case info.Mode()&fs.ModeSymlink != 0:
			if links++; links > maxLinks {
				return here, syscall.ELOOP
			}
			target, err := os.Readlink(here)
			if err != nil {
				return here, err
			}
			if more {
				target += "/" + rest
			}
			here, rest = startOf(filepath.Dir(here), filepath.ToSlash(target))
		case more && !info.IsDir():
			return here, syscall.ENOTDIR
		}
	}
	return here, nil
}

// startOf splits a path into the directory where it starts and what follows.
func startOf(dir, path string) (start, rest string) {
	if !filepath.IsAbs(path) {
		return dir, path
	}
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), path[len(volume):]
}

// Expand replaces a leading "~", "~name", $HOME or $TMPDIR as the session's
// shell does. The result is slash-separated.
func (w Workspace) Expand(path string) string {
	path = filepath.ToSlash(path)
	switch name, rest := cutVariable(path); name {
	case "HOME":
		return filepath.ToSlash(Home()) + rest
	case "TMPDIR":
		return filepath.ToSlash(w.Temp()) + rest
	}
	return expandTilde(path)
}

// Expands reports whether a slash-separated path starts with something that
// [Workspace.Expand] replaces.
func Expands(path string) bool {
	return Workspace{}.Expand(path) != path
}

// cutVariable splits off a leading $name or ${name}. Without one, name is empty.
func cutVariable(path string) (name, rest string) {
	if braced, ok := strings.CutPrefix(path, "${"); ok {
		if name, rest, ok = strings.Cut(braced, "}"); ok {
			return name, rest
		}
	} else if bare, ok := strings.CutPrefix(path, "$"); ok {
		rest = strings.TrimLeft(bare, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
		return bare[:len(bare)-len(rest)], rest
	}
	return "", path
}

// expandTilde replaces a leading "~" or "~name" as a shell does.
func expandTilde(path string) string {
	first, _, _ := strings.Cut(path, "/")
	name, ok := strings.CutPrefix(first, "~")
	if !ok {
		return path
	}
	home := Home()
	if name != "" {
		account, err := user.Lookup(name)
		if err != nil {
			return path
		}
		home = account.HomeDir
	}
	return filepath.ToSlash(home) + path[len(first):]
}

// Home returns the directory that "~" names.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	if account, err := user.Current(); err == nil { // Service managers often set no HOME.
		return account.HomeDir
	}
	return string(filepath.Separator)
}

// ExpandHome replaces a leading "~" that stands alone, in a path from a file of settings.
func ExpandHome(path string) string {
	if strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return Home() + path[1:]
	}
	return path
}

// Exists reports whether anything has a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func realHome() string {
	home, _ := follow(string(filepath.Separator), filepath.ToSlash(Home()), func(string) {}) // As far as it can be followed.
	return home
}

// cause strips an error of the system call and the internal path in it.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// Referred returns the path that a name in an @ reference stands for, and whether anything
// is there. What the session's directory lacks is looked for at the top of its project.
func (w Workspace) Referred(name string) (path string, exists bool) {
	paths := []string{name}
	if w.readsRoot() && !filepath.IsAbs(w.Expand(name)) {
		paths = append(paths, filepath.ToSlash(w.Root)+"/"+name)
	}
	for _, path := range paths {
		whole := w.Expand(path)
		if !filepath.IsAbs(whole) {
			whole = w.Dir + "/" + whole // Joining would clean it.
		}
		if _, err := os.Lstat(whole); err == nil {
			return path, true
		}
	}
	return name, false
}
