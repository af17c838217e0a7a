package sandbox

import (
	"os"

	"keel/internal/workspace"
)

// A policy is all that a helper's commands may touch. It is fixed at the start.
type policy struct {
	workspace.Policy
	ABI int
	// Dir is where commands start.
	Dir string
}

// kernelPaths are readable. That includes /proc, since Landlock itself closes
// the environment, memory and descriptors of every process outside the sandbox.
var kernelPaths = []string{"/proc", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm"}

func policyFor(ws workspace.Workspace, abi int) policy {
	p := policy{Policy: ws.Policy(), ABI: abi, Dir: ws.Dir}
	p.Read = append(p.Read, kernelPaths...)
	return p
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
