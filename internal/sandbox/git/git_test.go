//go:build unix

package git

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

const firstCommit = "git init -q && git config user.name x && git config user.email x@example.com && echo a >file && git add . && git commit -qm first"

func sh(t *testing.T, ws workspace.Workspace, line string) {
	t.Helper()
	if _, err := Command(t.Context(), ws, ws.Dir, "config"); errors.Is(err, ErrMissing) {
		t.Skip(err)
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir = ws.Dir
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", line, err, output)
	}
}

func TestKeelsGitRunsNothingThatARepositoryNames(t *testing.T) {
	ws := workspacetest.New(t, nil)
	sh(t, ws, firstCommit+`
		printf '#!/bin/sh\necho $0 $* >>~/ran; cat' >.git/hooks/pre-commit && chmod +x .git/hooks/pre-commit
		echo '* filter=a=b diff=d' >.gitattributes && echo b >file
		for key in core.fsmonitor core.pager filter.a=b.clean diff.d.textconv diff.external gpg.program; do git config $key "$PWD/.git/hooks/pre-commit"; done
		git config filter.a=b.required true && git config commit.gpgSign true`)
	for _, line := range []string{"status", "diff", "add -A", "commit -m second", "log -p", "show"} {
		git, err := Command(t.Context(), ws, ws.Dir, strings.Fields(line)...)
		must(t, err)
		if output, err := git.CombinedOutput(); err != nil {
			t.Errorf("git %s: %v: %s", line, err, output)
		}
	}
	if ran, err := os.ReadFile(workspace.Home() + "/ran"); err == nil {
		t.Errorf("it ran %s", ran)
	}
}

func TestChanges(t *testing.T) {
	for _, c := range []struct{ before, line, want string }{
		{"", firstCommit + " && git clone -q . copy && git worktree add -q tree", ""},
		{firstCommit, "echo b >file && git commit -qam second && git checkout -qb other && git gc -q", ""},
		{firstCommit, "rm -rf .git", ""},
		{firstCommit + " && git remote add origin . && git fetch -q && git branch one && git fetch -q", "git checkout -qb t origin/one && git branch -m u", ""},
		{firstCommit, "git config branch.main.remote ext::x", ".git/config"},
		{firstCommit, `echo '[branch "x"] [core] pager = "x"]' >>.git/config`, ".git/config"},
		{firstCommit + " && git config difftool.x.path ../file", "echo b >file", ""},
		{firstCommit + " && mv .git real && ln -s real .git", "echo b >file && git commit -qam second", ""},
		{"", "git init -q && git config core.fsmonitor x", ".git/config"},
		{"", "git init -q && echo '[core] pager = x' >>.git/config", ".git/config"},
		{"", "git init -q sub && touch sub/.git/hooks/pre-push", "sub/.git/hooks/pre-push"},
		{firstCommit, "git config alias.x y", ".git/config"},
		{firstCommit, "for r in 1 2 3 4 5; do seq -f $r/.git/worktrees/%g 500; done | xargs mkdir -p; git config alias.x y", ".git/config"},
		{firstCommit + " && git init -q --bare other && echo ../other >.git/commondir", "touch .git/hooks/pre-commit", ".git/hooks/pre-commit"},
		{firstCommit + " && truncate -s 2M .git/hooks/pre-push", "echo >>.git/hooks/pre-push", ".git/hooks/pre-push"},
		{firstCommit, "echo ../other >.git/commondir", ".git/commondir"},
		{firstCommit, "mv .git old && echo gitdir: old >.git", ".git"},
		{firstCommit, "mkfifo .git/hooks/pre-commit", ".git/hooks/pre-commit"},
		{firstCommit + " && touch .git/hooks/pre-commit", "chmod +x .git/hooks/pre-commit", ".git/hooks/pre-commit"},
		{firstCommit + " && touch .git/hooks/pre-commit", "rm .git/hooks/pre-commit", ".git/hooks/pre-commit"},
		{firstCommit + " && git config core.hooksPath hooks", "mkdir hooks && touch hooks/pre-commit", "hooks/pre-commit"},
		{firstCommit + " && git config include.path ../more", "echo '[core]' >more", "more"},
	} {
		ws := workspacetest.New(t, nil)
		sh(t, ws, c.before)
		before := Snap(ws)
		sh(t, ws, c.line)
		if got := strings.ReplaceAll(strings.Join(Snap(ws).Changes(before), " "), ws.Dir+"/", ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestASearchSaysWhenItsBudgetRanOut(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{".git/hooks/pre-commit": ""})
	whole, cut := Snap(ws), newSearch(0).snap(Trees(ws))
	if whole.Partial || !cut.Partial || len(cut.files) > 0 || cut.Changes(whole) != nil {
		t.Errorf("got %v with a budget, and %v with none", whole, cut)
	}
}
