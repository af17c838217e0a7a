package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// gitConfig stands in for ~/.gitconfig, which may hold tokens. It is in Scratch.
const gitConfig = "gitconfig"

// environment is all that a helper and its commands know of Keel's own. HOME is
// real so that "~" keeps its meaning; what tools would keep there goes to Scratch.
func environment(ws workspace.Workspace) []string {
	scratch := func(name string) string { return filepath.Join(ws.Scratch, name) }
	env := []string{
		"PATH=" + cmp.Or(os.Getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"),
		"HOME=" + workspace.Home(),
		"TERM=dumb",
		"TMPDIR=" + scratch("tmp"),
		"XDG_CACHE_HOME=" + scratch("cache"),
		"XDG_CONFIG_HOME=" + scratch("config"),
		"XDG_STATE_HOME=" + scratch("state"),
		"CARGO_HOME=" + scratch("cache/cargo"),
		"npm_config_cache=" + scratch("cache/npm"),
		"npm_config_userconfig=" + scratch("config/npmrc"),
		"GIT_CONFIG_GLOBAL=" + scratch(gitConfig),
		"PYTHONUNBUFFERED=1", // Or a script's progress shows only when it ends.
	}
	inherited := slices.Concat([]string{"LANG", "LANGUAGE", "TZ", "USER", "LOGNAME"}, toolchainVariables)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(inherited, name) || slices.Contains(localeVariables, name) {
			env = append(env, variable)
		}
	}
	return env
}

// localeVariables are named one by one, as people pass secrets over SSH in LC_*.
var localeVariables = []string{"LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME"}

// prepare makes the directories that a helper is granted, and identifies them.
func prepare(ws workspace.Workspace) (map[string]os.FileInfo, error) {
	// Besides applying Check, this notices a Dir that has become a link.
	if _, err := ws.Resolve(ws.Dir, workspace.Write); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(ws.Files, 0o700), os.MkdirAll(ws.Scratch, 0o700)); err != nil {
		return nil, err
	}
	granted := map[string]os.FileInfo{}
	for _, dir := range []string{ws.Dir, ws.Files, ws.Scratch} {
		info, err := os.Lstat(dir)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the working directory %s no longer exists. Ask the user to restore it, or to start a session elsewhere", dir)
		} else if err != nil {
			return nil, err
		}
		granted[dir] = info
	}
	return granted, lendGitIdentity(ws.Scratch)
}

// lendGitIdentity lets commands commit under the user's name and address.
func lendGitIdentity(scratch string) error {
	// O_EXCL keeps what a command has configured, and follows no link it left.
	file, err := os.OpenFile(filepath.Join(scratch, gitConfig), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(gitIdentity())
	return errors.Join(err, file.Close())
}

// gitIdentity copies the user's name and address from git's global settings.
// Asking git would mean running, unconfined, whatever PATH calls by that name.
func gitIdentity() string {
	var identity strings.Builder
	identity.WriteString("[user]\n")
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(workspace.Home(), ".config"))
	for _, path := range []string{filepath.Join(configHome, "git", "config"), filepath.Join(workspace.Home(), ".gitconfig")} {
		settings, _ := os.ReadFile(path) // Without it, git says what is missing.
		section := ""
		for line := range strings.Lines(string(settings)) {
			key, _, _ := strings.Cut(strings.ToLower(line), "=")
			switch key = strings.TrimSpace(key); {
			case strings.HasPrefix(key, "["):
				section = key
			case strings.HasPrefix(section, "[user]") && (key == "name" || key == "email"):
				identity.WriteString(strings.TrimSpace(line) + "\n")
			}
		}
	}
	return identity.String()
}
