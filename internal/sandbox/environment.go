package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"keel/internal/workspace"
)

// environment is all that a helper and its commands know of Keel's own. HOME is
// real so that "~" keeps its meaning; what tools would keep there goes to Scratch.
func environment(ws workspace.Workspace) []string {
	scratch := func(name string) string { return filepath.Join(ws.Scratch, name) }
	env := []string{
		"PATH=" + cmp.Or(os.Getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"),
		"HOME=" + workspace.Home(),
		"TERM=dumb",
		"TMPDIR=" + ws.Temp(),
		"XDG_CACHE_HOME=" + scratch("cache"),
		"XDG_CONFIG_HOME=" + scratch("config"),
		"XDG_STATE_HOME=" + scratch("state"),
		"CARGO_HOME=" + scratch("cache/cargo"),
		"npm_config_cache=" + scratch("cache/npm"),
		"npm_config_userconfig=" + scratch("config/npmrc"),
		"GIT_CONFIG_GLOBAL=" + scratch(gitConfig),
		"PYTHONUNBUFFERED=1", // Or a script's progress shows only when it ends.
	}
	return slices.Concat(env, inherit("LANG", "LANGUAGE", "TZ", "USER", "LOGNAME"), inherit(localeVariables...), inherit(workspace.ToolchainVariables...))
}

// inherit returns those of Keel's own variables that are named and set.
func inherit(names ...string) (env []string) {
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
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
	return granted, nil
}
