// Package git keeps git from being a way out of the sandbox. A repository can
// name programs for git to run, and the user's git runs unconfined. So this
// package finds the files that can do so and notices when they change, and gives
// Keel a git that heeds none of them.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// programs are where a system keeps git. It runs unconfined, so it is never taken
// from PATH, which may lead through a workspace.
var programs = []string{
	"/usr/local/bin/git", "/opt/homebrew/bin/git", "/usr/bin/git", "/run/current-system/sw/bin/git", "/home/linuxbrew/.linuxbrew/bin/git",
}

// ErrMissing means that the system has no git.
var ErrMissing = errors.New("git is not installed in a system directory")

// inert are settings that outrank a repository's, so that it runs nothing.
var inert = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.alternateRefsCommand=", "credential.helper=",
	"commit.gpgSign=false", "tag.gpgSign=false", "log.showSignature=false", "merge.verifySignatures=false",
	"gpg.program=", "gpg.x509.program=", "gpg.ssh.program=", "gc.auto=0", "maintenance.auto=false",
	"safe.bareRepository=explicit", "submodule.recurse=false", "status.submoduleSummary=false", "diff.submodule=short",
}

// drivers matches the settings that name a program under a name of the
// repository's choosing.
const drivers = `^(filter\..*\.(clean|smudge|process|required)|(diff|merge)\..*\.(command|textconv|driver)|diff\.external|hook\..*\.command)$`

// Command returns a git for Keel's own use in dir. It runs no hook, and no program
// that a repository's settings name; it has no network, and does not look into
// submodules. The first argument is the subcommand.
func Command(ctx context.Context, ws workspace.Workspace, dir string, args ...string) (*exec.Cmd, error) {
	found := slices.IndexFunc(programs, func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil && !ws.Controls(path)
	})
	if found < 0 {
		return nil, ErrMissing
	}
	settings := slices.Clone(inert)
	if args[0] != "config" { // That runs no driver.
		list, err := Command(ctx, ws, dir, "config", "--null", "--name-only", "--get-regexp", drivers)
		if err != nil {
			return nil, err
		}
		names, err := matches(list)
		if err != nil {
			return nil, fmt.Errorf("git cannot read its settings in %s: %w", dir, err)
		}
		for _, name := range names {
			settings = append(settings, name+"=")
		}
	}

	git := exec.CommandContext(ctx, programs[found], slices.Concat([]string{"--no-pager", args[0]}, options[args[0]], args[1:])...)
	git.Dir = dir
	git.Env = []string{"HOME=" + workspace.Home(), "GIT_ALLOW_PROTOCOL=", "GIT_EDITOR=:", "GIT_SEQUENCE_EDITOR=:", "GIT_TERMINAL_PROMPT=0"}
	for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"} {
		if value, ok := os.LookupEnv(name); ok {
			git.Env = append(git.Env, name+"="+value)
		}
	}
	// Unlike -c, these take a name that holds an equals sign.
	git.Env = append(git.Env, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	for i, setting := range settings {
		cut := strings.LastIndexByte(setting, '=')
		git.Env = append(git.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[:cut]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[cut+1:]))
	}
	return git, nil
}

// options do for a subcommand what no setting can. A submodule has drivers of its own.
var options = map[string][]string{
	"status": {"--ignore-submodules=dirty"},
	"diff":   {"--ignore-submodules=dirty", "--no-ext-diff", "--no-textconv"},
	"log":    {"--no-textconv"},
	"show":   {"--no-textconv"},
}

// matches runs a search of "git config --null", and returns its fields.
func matches(search *exec.Cmd) ([]string, error) {
	output, err := search.Output()
	if err != nil && search.ProcessState.ExitCode() != 1 { // That one means that there is none.
		return nil, err
	}
	fields := strings.Split(string(output), "\x00")
	return fields[:len(fields)-1], nil
}
