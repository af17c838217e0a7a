package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/lang"
	"keel/internal/sandbox/proxy"
	"keel/internal/workspace"
)

// Status runs a command in a real sandbox, and says what is in force, why nothing
// better is, and what is not enforced. An error means that there is no sandbox.
func Status() (inForce string, err error) {
	top, err := os.MkdirTemp("", "keel-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(top)
	dir, err := filepath.EvalSymlinks(top)
	if err != nil {
		return "", err
	}
	ws := workspace.Workspace{Dir: filepath.Join(dir, "workspace"), Files: filepath.Join(dir, "files"), Scratch: filepath.Join(dir, "scratch"), Data: dir}
	if err := os.Mkdir(ws.Dir, 0o700); err != nil {
		return "", err
	}
	helper, err := Start(ws, new(Network))
	if err != nil {
		return "", err
	}
	defer helper.Close()

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var output strings.Builder
	var code int
	probe := Command{Line: "echo >inside && ! echo >../outside", Output: &output, Exited: func(c int) { code = c }}
	probe.Proxy.Refused = func(proxy.Refusal) {}
	if err := helper.Run(ctx, probe); err != nil {
		return "", err
	}
	if code != 0 {
		return "", lang.Errorf("the sandbox failed its self-test (exit code %d): %s", code, output.String())
	}
	return describe(helper), nil
}
