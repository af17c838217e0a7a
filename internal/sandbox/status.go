package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/lang"
	"keel/internal/workspace"
)

// The versions of Landlock's ABI that matter.
const (
	// abiTruncate is the first that stops a command from emptying any file.
	abiTruncate = 3
	// abiSignals is the first that keeps signals inside the sandbox.
	abiSignals = 6
)

// Status runs a command in a real sandbox, and says what is in force and what
// this kernel cannot enforce. An error means that no command will run.
func Status() (inForce string, err error) {
	return status(landlockABI())
}

func status(abi int) (string, error) {
	if err := probe(abi); err != nil {
		return "", err
	}
	if abi < abiSignals {
		return lang.T("Landlock (ABI %d) and seccomp: commands write only in the workspace and have no network. Not enforced: seeing and changing the modes and times of files outside it, and signals to your other processes (needs Linux 6.12).", abi), nil
	}
	return lang.T("Landlock (ABI %d) and seccomp: commands write only in the workspace and have no network. Not enforced: seeing and changing the modes and times of files outside it.", abi), nil
}

// probe checks that a command can write in its workspace, and not beside it.
func probe(abi int) error {
	top, err := os.MkdirTemp("", "keel-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	dir, err := filepath.EvalSymlinks(top)
	if err != nil {
		return err
	}
	ws := workspace.Workspace{Dir: filepath.Join(dir, "workspace"), Files: filepath.Join(dir, "files"), Scratch: filepath.Join(dir, "scratch"), Data: dir}
	if err := os.Mkdir(ws.Dir, 0o700); err != nil {
		return err
	}
	helper, err := start(ws, abi)
	if err != nil {
		return err
	}
	defer helper.Close()

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var output strings.Builder
	var code int
	if err := helper.Run(ctx, "echo >inside && ! echo >../outside", &output, func(c int) { code = c }); err != nil {
		return err
	}
	if code != 0 {
		return lang.Errorf("the sandbox failed its self-test (exit code %d): %s", code, output.String())
	}
	return nil
}
