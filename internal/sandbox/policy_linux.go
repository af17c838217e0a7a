package sandbox

import (
	"os"
	"slices"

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
func (t tier) confine(h *Helper) (*confinement, error) {
	p := h.workspace.Policy()
	c := &confinement{
		tier: t, Read: slices.Concat(p.Read, kernelPaths), Write: slices.Clone(devices),
		List: []string{"/etc"}, // Under root it is granted entry by entry.
	}
	if t.Namespaces {
		return c, c.withMounts(h, p)
	}
	c.withLandlock(h, p)
	return c, nil
}

// withLandlock closes paths by granting all that lies around them. What is not
// there has nothing to hide, and a helper is replaced once it is.
func (c *confinement) withLandlock(h *Helper, p workspace.Policy) {
	hidden := existing(p.Hidden)
	closed := slices.Concat(hidden, p.Frozen)
	for _, tree := range p.Write {
		c.List = append(c.List, workspace.Without(tree, slices.DeleteFunc(slices.Clone(hidden), notDir))...)
		c.Read = append(c.Read, workspace.Without(tree, hidden)...)
		c.Write = append(c.Write, workspace.Without(tree, closed)...)
	}
	h.footing = footingOf(h.workspace, p, closed)
}

// withMounts closes paths by covering them. A mount covers only what exists, so
// a frozen path that does not is left to Landlock.
func (c *confinement) withMounts(h *Helper, p workspace.Policy) error {
	ws, absent := h.workspace, slices.DeleteFunc(slices.Clone(p.Frozen), workspace.Unlinked)
	p.Frozen = append(p.Frozen, p.Guarded...)
	if err := h.freezeGit(&p); err != nil {
		return err
	}
	c.View = mounts.View{
		Policy:  workspace.Policy{Read: c.Read, Write: p.Write, Hidden: existing(p.Hidden), Frozen: existing(p.Frozen)},
		Devices: append(slices.Clone(devices), "/dev/tty"), Dir: ws.Dir, Temp: ws.Temp(),
		Listed: []string{"/dev", "/etc"}, Names: workspace.SystemNames(),
	}
	for _, place := range ws.Opened {
		c.View.Listed = append(c.View.Listed, place.Path)
	}

	c.List, c.Read, c.Write = c.View.Listed, slices.Concat(c.Read, p.Write), append(c.Write, "/dev")
	for _, tree := range p.Write {
		c.Write = append(c.Write, workspace.Without(tree, absent)...)
	}
	// That is /tmp, where the rule would also open whatever is mounted in it.
	if !slices.ContainsFunc(absent, func(path string) bool { return workspace.Contains("/tmp", path) }) {
		c.Write = append(c.Write, ws.Temp())
	}
	h.footing = footingOf(ws, p, absent)
	return nil
}

// existing returns the paths that exist, and lead through no link.
func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !workspace.Unlinked(path) })
}

func notDir(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.IsDir()
}
