package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// maxArgument is a size that every system takes as a single argument.
const maxArgument = 16 << 10

// A shell is the program that runs commands.
type shell struct {
	path       string
	powerShell bool
}

func findShell() shell {
	// The bash among Windows's own programs leads into WSL, and another file system.
	if path, err := exec.LookPath("bash"); err == nil && !strings.Contains(strings.ToLower(path), `\windows`) {
		return shell{path: path}
	}
	if runtime.GOOS != "windows" {
		return shell{path: "/bin/sh"}
	}
	path, err := exec.LookPath("pwsh")
	if err != nil {
		path = os.Getenv("SystemRoot") + `\System32\WindowsPowerShell\v1.0\powershell.exe`
	}
	return shell{path, true}
}

// arguments is the shell's command line. A command too long for one goes into
// a file, which removes itself.
func (s shell) arguments(command string) ([]string, error) {
	if s.powerShell {
		return []string{s.path, "-NoProfile", "-NonInteractive", "-Command", "[Console]::OutputEncoding = [Text.Encoding]::UTF8; " + command}, nil
	}
	if len(command) < maxArgument {
		return []string{s.path, "-c", "--", command, "bash"}, nil
	}
	script, err := os.CreateTemp("", "command-")
	if err != nil {
		return nil, err
	}
	_, err = script.WriteString(`rm -f -- "$0"; ` + command)
	return []string{s.path, script.Name()}, errors.Join(err, script.Close())
}
