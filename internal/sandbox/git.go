package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/workspace"
)

const (
	// These files in Scratch stand in for the user's own. The real settings may
	// hold tokens, so only those that match lentKeys are copied.
	gitConfig, gitIgnore = "gitconfig", "gitignore"
	lentKeys             = `^(user\.(name|email)|core\.(autocrlf|eol|excludesfile))$`
	excludesKey          = "core.excludesfile"

	// gitPatience bounds the wait for git, which a repository can make read a pipe.
	gitPatience = 3 * time.Second
	// maxIgnore bounds the copy of the ignore rules.
	maxIgnore = 1 << 20
)

// gitPrograms are where a system keeps git. It runs unconfined, so it is never
// taken from PATH, which may lead through a workspace.
var gitPrograms = []string{
	"/usr/local/bin/git", "/usr/bin/git", "/run/current-system/sw/bin/git", "/home/linuxbrew/.linuxbrew/bin/git",
}

// A gitSetting is a value, and the file that gave it.
type gitSetting struct{ value, origin string }

// lendGit lets commands commit as the user would: under the same name, with the
// same line endings, and without the files that the user ignores everywhere.
func lendGit(ws workspace.Workspace) error {
	settings, err := askGit(ws, ws.Dir)
	if err != nil { // A broken repository must not cost the user's settings.
		settings, _ = askGit(ws, "/") // Without them, git says what is missing.
	}
	rules := ignoreRules(ws, settings)
	settings[excludesKey] = gitSetting{value: filepath.Join(ws.Scratch, gitIgnore)}

	var config []byte
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		section, name, _ := strings.Cut(key, ".")
		config = fmt.Appendf(config, "[%s]\n\t%s = \"%s\"\n", section, name, escape.Replace(settings[key].value))
	}

	scratch, err := os.OpenRoot(ws.Scratch)
	if err != nil {
		return err
	}
	defer scratch.Close()
	return errors.Join(refresh(scratch, gitIgnore, rules), refresh(scratch, gitConfig, config))
}

// askGit returns the user's and the system's lentKeys as they apply in dir,
// includes and all. The repository there only decides which conditions hold:
// its own values are dropped, and git config runs nothing that they name.
func askGit(ws workspace.Workspace, dir string) (map[string]gitSetting, error) {
	settings := map[string]gitSetting{}
	found := slices.IndexFunc(gitPrograms, func(path string) bool { return exists(path) && !ws.Controls(path) })
	if found < 0 {
		return settings, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	git := exec.CommandContext(ctx, gitPrograms[found], "--no-pager", "config", "--null", "--show-scope", "--show-origin", "--get-regexp", lentKeys)
	git.Dir = dir
	git.Env = append(inherit("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"), "HOME="+workspace.Home())
	output, err := git.Output()
	if err != nil && git.ProcessState.ExitCode() != 1 { // That one means that none is set.
		return settings, err
	}
	for fields := strings.Split(string(output), "\x00"); len(fields) >= 3; fields = fields[3:] {
		scope, origin := fields[0], strings.TrimPrefix(fields[1], "file:")
		key, value, ok := strings.Cut(fields[2], "\n")
		if !ok {
			value = "true" // What a key on its own means.
		}
		if scope == "global" || scope == "system" {
			settings[key] = gitSetting{value, origin}
		}
	}
	return settings, nil
}

// ignoreRules returns the user's global ignore file, if there is one.
func ignoreRules(ws workspace.Workspace, settings map[string]gitSetting) []byte {
	excludes, ok := settings[excludesKey]
	if !ok {
		excludes.value = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "ignore")
	}
	// In a folder of dotfiles, a command can point the setting or a link at any
	// secret. Then only what it could read itself is copied, or what is plainly
	// an ignore file.
	path, open := ws.Expand(excludes.value), os.Open
	if !filepath.IsAbs(path) || ws.Controls(path) || ws.Controls(excludes.origin) && !strings.Contains(filepath.Base(path), "ignore") {
		open = ws.Open
	}
	file, err := open(path)
	if err != nil {
		return nil // Git does without it too.
	}
	defer file.Close()
	rules, _ := io.ReadAll(io.LimitReader(file, maxIgnore))
	return rules
}

// refresh puts a file in a directory that commands write to. A rename follows
// no link that they left, and shows helpers that start at once only whole files.
func refresh(dir *os.Root, name string, content []byte) error {
	switch old, err := dir.Lstat(name); {
	case err != nil:
	case old.IsDir():
		_ = dir.RemoveAll(name) // If it stays, the rename says so.
	case old.Mode().IsRegular() && holds(dir, name, content):
		return nil // So that a full disk does not stop the command that would clear it.
	}
	temp := name + "-" + rand.Text()
	err := dir.WriteFile(temp, content, 0o600)
	if err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		_ = dir.Remove(temp) // It may never have existed.
	}
	return err
}

func holds(dir *os.Root, name string, content []byte) bool {
	file, err := workspace.OpenIn(dir, name)
	if err != nil {
		return false
	}
	defer file.Close()
	found, err := io.ReadAll(io.LimitReader(file, int64(len(content))+1))
	return err == nil && bytes.Equal(found, content)
}
