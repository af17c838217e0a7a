//go:build !linux

package sandbox

import (
	"errors"
	"net"
	"os/exec"
	"runtime"

	"keel/internal/lang"
)

func landlockABI() int { return 0 }

func supported(int) error {
	return lang.Errorf("Keel cannot confine commands on %s, so it runs none. Run Keel on Linux, in a container or in WSL 2.", runtime.GOOS)
}

func launch([]string) (*exec.Cmd, *net.UnixConn, error) { return nil, nil, errors.ErrUnsupported }

func serve() {}
