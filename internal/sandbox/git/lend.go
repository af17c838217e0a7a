package git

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
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/workspace"
)

const (
	// These files in Scratch stand in for the user's own. The real settings may
	// hold tokens, so only those that match lentKeys are copied.
	configName, ignoreName = "gitconfig", "gitignore"
	lentKeys               = `^(user\.(name|email)|core\.(autocrlf|eol|excludesfile)|init\.defaultbranch)$`
	excludesKey            = "core.excludesfile"

	// patience bounds the wait for git, which a repository can make read a pipe.
	patience = 3 * time.Second
)

// LentConfig returns the file that is to be a command's GIT_CONFIG_GLOBAL.
func LentConfig(ws workspace.Workspace) string { return filepath.Join(ws.Scratch, configName) }

// Lend lets commands commit as the user would: under the same name, with the
// same line endings, and without the files that the user ignores everywhere.
func Lend(ws workspace.Workspace) error {
	settings, err := ask(ws, ws.Dir)
	if err != nil { // A broken repository must not cost the user's settings.
		settings, _ = ask(ws, "/") // Without them, git says what is missing.
	}
	rules := ignoreRules(ws, settings)
	settings[excludesKey] = filepath.Join(ws.Scratch, ignoreName)

	var config []byte
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		section, name, _ := strings.Cut(key, ".")
		config = fmt.Appendf(config, "[%s]\n\t%s = \"%s\"\n", section, name, escape.Replace(settings[key]))
	}

	scratch, err := os.OpenRoot(ws.Scratch)
	if err != nil {
		return err
	}
	defer scratch.Close()
	return errors.Join(refresh(scratch, ignoreName, rules), refresh(scratch, configName, config))
}

// ask returns the user's and the system's lentKeys as they apply in dir, includes
// and all. The repository there only decides which conditions hold: its own
// values are dropped.
func ask(ws workspace.Workspace, dir string) (map[string]string, error) {
	settings := map[string]string{}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	git, err := Command(ctx, ws, dir, "config", "--null", "--show-scope", "--get-regexp", lentKeys)
	if err != nil {
		return settings, err
	}
	fields, err := matches(git)
	for ; len(fields) >= 2; fields = fields[2:] {
		key, value, ok := strings.Cut(fields[1], "\n")
		if !ok {
			value = "true" // What a key on its own means.
		}
		if scope := fields[0]; scope == "global" || scope == "system" {
			settings[key] = value
		}
	}
	return settings, err
}

// ignoreRules returns the user's global ignore file, if there is one. A command in
// a folder of dotfiles can point the setting or a link at any secret, for a session
// in another folder to copy. So only what is plainly an ignore file is copied.
func ignoreRules(ws workspace.Workspace, settings map[string]string) []byte {
	named, ok := settings[excludesKey]
	if !ok {
		named = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "ignore")
	}
	path := ws.Follow(named)
	hidden := slices.ContainsFunc(ws.Hidden(), func(tree string) bool { return workspace.Contains(tree, path) })
	if name := strings.ToLower(filepath.Base(path)); hidden || !strings.Contains(name, "ignore") && !strings.Contains(name, "exclude") {
		return nil
	}
	return read(path)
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
