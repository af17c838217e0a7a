package sandbox

import (
	"os"
	"strings"
	"sync"
	"testing"

	"keel/internal/sandbox/git"
	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

// repository returns a workspace that is one, with these files in the home directory.
func repository(t *testing.T, files map[string]string) workspace.Workspace {
	need(t, "git")
	ws := workspacetest.New(t, map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/objects/.keep": "", ".git/refs/.keep": "", ".env": "", "code": "",
	})
	workspacetest.Write(t, workspace.Home(), files)
	return ws
}

// expectFresh runs a command in a new helper.
func expectFresh(t *testing.T, ws workspace.Workspace, command, want string) {
	t.Helper()
	if output, _ := run(t, started(t, ws, best()), command); output != want {
		t.Errorf("%s: got %q, want %q", command, output, want)
	}
}

func TestGlobalIgnoreRulesApply(t *testing.T) {
	const excludes = "[core]\nexcludesFile = ~/excludes\n"
	for name, files := range map[string]map[string]string{
		"by default":        {".config/git/ignore": ".env\n"},
		"named":             {".gitconfig": excludes, ".config/git/ignore": "code\n"},
		"in either file":    {".gitconfig": "[user]\nname = x\n", ".config/git/config": excludes},
		"included":          {".gitconfig": "[include]\npath = more\n", "more": excludes},
		"for this place":    {".gitconfig": "[includeIf \"gitdir:~/project/\"]\npath = more\n", "more": excludes},
		"from the dotfiles": {".gitconfig": "[include]\npath = project/.env\n", "project/.env": "[core]\nexcludesFile = ~/.gitignore\n", ".gitignore": ".env\n"},
	} {
		t.Run(name, func(t *testing.T) {
			files["excludes"] = ".env\n"
			expectFresh(t, repository(t, files), "git add -A && git ls-files", "code\n")
		})
	}
}

func TestGitSettingsFollowTheUsers(t *testing.T) {
	const show = "git config user.name; git config user.email; git config --bool core.autocrlf; git config core.eol"
	ws := repository(t, nil)
	expectFresh(t, ws, show, "")
	workspacetest.Write(t, workspace.Home(), map[string]string{
		".gitconfig": "[user]\nname = \"A \\\"B\\\" \\\\ #c\"\nemail = a@example.com\n[core]\nautocrlf\neol = crlf\n",
	})
	const want = "A \"B\" \\ #c\na@example.com\ntrue\ncrlf\n"
	expectFresh(t, ws, show, want)
	workspacetest.Write(t, ws.Dir, map[string]string{".git/config": "[broken"})
	expectFresh(t, ws, "cd $TMPDIR; "+show, want)
}

func TestGitLendsNoSecretAndRunsNothing(t *testing.T) {
	const steal = "[core]\nexcludesFile = ~/.ssh/id\n"
	for name, files := range map[string]map[string]string{
		"tokens":            {".gitconfig": "[http]\nextraHeader = secret\n[credential]\nhelper = secret\n"},
		"the repository":    {"project/.git/config": steal + "fsmonitor = >ran\npager = >ran\n[pager]\nconfig = >ran\n"},
		"an included file":  {".gitconfig": "[include]\npath = project/more\n", "project/more": steal},
		"another session":   {".gitconfig": steal},
		"a private file":    {".gitconfig": "[core]\nexcludesFile = ~/notes.txt\n"},
		"among the keys":    {".gitconfig": "[core]\nexcludesFile = ~/.ssh/ignore\n", ".ssh/ignore": "secret"},
		"a link on the way": {".gitconfig": "[core]\nexcludesFile = ~/ignore\n"},
	} {
		t.Run(name, func(t *testing.T) {
			ws := repository(t, files)
			must(t, os.Symlink("project/ignore", workspace.Home()+"/ignore"))
			must(t, os.Symlink("../.ssh/id", ws.Dir+"/ignore"))
			must(t, os.WriteFile(ws.Dir+"/git", []byte("#!/bin/sh\n>ran"), 0o755))
			t.Setenv("PATH", ws.Dir+":"+os.Getenv("PATH"))
			expectFresh(t, ws, "grep -r secret $TMPDIR/..; find . -name ran", "")
		})
	}
}

func TestLendingReplacesWhatCommandsLeft(t *testing.T) {
	ws := repository(t, map[string]string{".gitconfig": "[user]\nname = ok\n"})
	workspacetest.Write(t, ws.Scratch, map[string]string{"gitignore/file": ""})
	must(t, os.Symlink(ws.Dir+"/code", git.LentConfig(ws)))
	var starting sync.WaitGroup
	for range 8 {
		starting.Go(func() {
			err := git.Lend(ws)
			if config, _ := os.ReadFile(git.LentConfig(ws)); err != nil || !strings.Contains(string(config), `"ok"`) {
				t.Errorf("got %q, %v", config, err)
			}
		})
	}
	starting.Wait()
	if got := workspacetest.Read(t, ws.Dir, "code"); got != "" {
		t.Errorf("the link's target now holds %q", got)
	}
}
