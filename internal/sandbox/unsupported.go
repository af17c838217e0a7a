//go:build !linux && !darwin

package sandbox

import (
	"runtime"

	"keel/internal/lang"
	"keel/internal/workspace"
)

// Available reports why this system has no sandbox.
func Available() error {
	return lang.Errorf("Keel cannot confine commands on %s, so each needs your approval to run on the host. For a sandbox, run Keel on Linux, in a container or in WSL 2.", runtime.GOOS)
}

// A Network joins nothing here.
type Network struct{}

type confinement struct{}

func (*confinement) enter() error                { return Available() }
func (*confinement) wrap(args []string) []string { return args }

func startConfined(workspace.Workspace, *Network) (*Helper, error) { return nil, Available() }

func describe(*Helper) string { return "" }
