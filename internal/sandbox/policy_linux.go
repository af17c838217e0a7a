package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"keel/internal/sandbox/git"
	"keel/internal/sandbox/mounts"
	"keel/internal/workspace"
)

var (
	// kernelPaths are readable. That includes /proc, since Landlock itself closes
	// the environment, memory and descriptors of every process outside the sandbox.
	kernelPaths = []string{"/proc", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm"}
	// devices are those that hold nothing of anyone's.
	devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}
)

// A confinement is all that a helper's commands may touch. It is fixed at the start.
type confinement struct {
	tier
	View mounts.View
	// These are Landlock's rules. List is for names alone.
	List, Read, Write []string
}

// confine works out a helper's confinement, and notes what that rests on.
func (t tier) confine(h *Helper) *confinement {
	ws, c := h.workspace, &confinement{tier: t}
	p := ws.Policy()
	p.Read = append(p.Read, kernelPaths...)
	c.List = []string{"/etc"} // Under root it is granted entry by entry.
	// These fall to Landlock. What is not there has nothing to hide, and a helper
	// is replaced once it is.
	hidden, frozen := slices.DeleteFunc(slices.Clone(p.Hidden), missing), p.Frozen

	if t.Namespaces {
		var controls []string
		controls, h.redirects = freezeGit(ws, p.Write)
		p.Frozen = append(p.Frozen, controls...)
		c.View = view(ws, p)
		// A mount covers only what exists.
		hidden, frozen = nil, slices.DeleteFunc(slices.Clone(frozen), mountable)
	}
	closed := slices.Concat(hidden, frozen)
	for _, tree := range p.Write {
		c.List = append(c.List, workspace.Without(tree, slices.DeleteFunc(slices.Clone(hidden), notDir))...)
		c.Read = append(c.Read, workspace.Without(tree, hidden)...)
		c.Write = append(c.Write, workspace.Without(tree, closed)...)
	}
	if t.Namespaces {
		c.List = append(c.List, c.View.Listed...)
		c.Write = append(c.Write, "/dev")
		// That is /tmp, where the rule would also open whatever is mounted in it.
		if !slices.ContainsFunc(closed, func(path string) bool { return workspace.Contains("/tmp", path) }) {
			c.Write = append(c.Write, ws.Temp())
		}
	}
	c.Read, c.Write = append(c.Read, p.Read...), append(c.Write, devices...)
	h.footing = footingOf(ws, p, closed)
	return c
}

func view(ws workspace.Workspace, p workspace.Policy) mounts.View {
	p.Hidden, p.Frozen = slices.DeleteFunc(slices.Clone(p.Hidden), missing), slices.DeleteFunc(slices.Clone(p.Frozen), missing)
	v := mounts.View{
		Policy: p, Devices: append(slices.Clone(devices), "/dev/tty"), Dir: ws.Dir, Temp: ws.Temp(),
		Listed: []string{"/dev", "/etc"}, Names: workspace.SystemNames(),
	}
	for _, place := range ws.Opened {
		v.Listed = append(v.Listed, place.Path)
	}
	return v
}

// freezeGit returns the controls of the repositories at the top of a workspace's
// trees: those to freeze, and those that do not exist and must not come to.
func freezeGit(ws workspace.Workspace, writable []string) (frozen, redirects []string) {
	for _, tree := range git.Trees(ws) {
		for _, path := range git.Controls(tree) {
			if !inAny(writable, path) || slices.Contains(writable, path) || !mountable(filepath.Dir(path)) {
				continue
			}
			switch filepath.Base(path) {
			case "hooks":
				_ = os.Mkdir(path, 0o777) // Mostly it is there.
			case "commondir", "config.worktree":
				if _, err := os.Lstat(path); err != nil {
					redirects = append(redirects, path)
				}
			}
			if mountable(path) {
				frozen = append(frozen, path)
			}
		}
	}
	return frozen, redirects
}

// mountable reports whether a path exists, and leads through no link.
func mountable(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && target == path
}

func missing(path string) bool { return !mountable(path) }

func notDir(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.IsDir()
}
