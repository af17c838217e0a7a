package worktree

import (
	"cmp"
	"context"
	"strings"

	"keel/internal/command"
	"keel/internal/lang"
)

const commandArgs = "[merge NAME]"

// Command returns /worktrees.
func (g *Grove) Command() command.Command {
	return command.Command{Name: "worktrees", Args: commandArgs, Help: lang.T("List this folder's worktrees, or merge one"), Run: g.command}
}

func (g *Grove) command(ctx context.Context, id, args string) (command.Outcome, error) {
	session, err := g.Engine.Journal.Session(ctx, id)
	if err != nil {
		return command.Outcome{}, err
	}
	if args == "" {
		text, err := g.summary(ctx, session.Dir)
		return command.Outcome{Text: cmp.Or(text, lang.T("There are no worktrees."))}, err
	}
	name, merging := strings.CutPrefix(args, "merge ")
	if !merging {
		return command.Outcome{}, command.Misused("/worktrees " + commandArgs)
	}
	r, err := g.named(ctx, session.Dir, strings.TrimSpace(name))
	if err != nil {
		return command.Outcome{}, err
	}
	accepted, err := g.Merge(ctx, r.id, Merging{SessionID: id})
	return command.Outcome{RunID: accepted.RunID, Seq: accepted.Seq}, err
}
