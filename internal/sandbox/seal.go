package sandbox

import (
	"errors"
	"os"
	"os/exec"
)

// Sealed returns this program as a child that knows itself by a name, its argv[0],
// and has none of Keel's environment. It is to call [Seal] before it reads any input.
func Sealed(name string) *exec.Cmd {
	child := helperProcess([]string{})
	if zone, set := os.LookupEnv("TZ"); set {
		child.Env = append(child.Env, "TZ="+zone)
	}
	if child.Args = []string{name}; !mainCalled.Load() {
		child.Err = errors.New("sandbox.Main was not called, so this program cannot be its own child")
	}
	return child
}
