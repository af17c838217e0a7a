package shortcut

import (
	"context"
	"math"

	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/store"
)

// Expand gives the model the prompt that "/name" stands for. The transcript keeps what was typed.
func (b Board) Expand(session journal.Created, input journal.Input) (journal.Input, error) {
	name, args, ok := command.Parse(input.Text)
	if !ok || session.Project == "" || input.ForModel != "" || input.ByAgent || b.Reserved(name) {
		return input, nil
	}
	s, found, err := store.One(context.Background(), b.DB, scan, selectShortcuts+`AND name = $2`, session.Project, name)
	if !found {
		return input, err
	}
	prompt, err := s.fill(args)
	input.ForModel = "That is the user's shortcut for this request:\n" + prompt
	return input, err
}

// Commands returns a slash command for each of a session's shortcuts.
func (b Board) Commands(ctx context.Context, e *engine.Engine, session journal.Created) (commands []command.Command, err error) {
	all, err := b.List(ctx, session.Project, "", math.MaxInt16)
	for _, s := range all.Items {
		commands = append(commands, command.Sender(e, s.Name, s.Args, s.Summary()))
	}
	return commands, err
}
