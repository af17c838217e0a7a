package command

import (
	"context"
	"strings"

	"keel/internal/engine"
	"keel/internal/journal"
)

type originKey struct{}

// From returns the context for running a line that came as the given input
// would have. A command that sends a message then sends it in that way, so its
// id still keeps it from running twice.
func From(ctx context.Context, origin journal.Input) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// Input returns the input with which a command sends a text.
func Input(ctx context.Context, text string) journal.Input {
	input, ok := ctx.Value(originKey{}).(journal.Input)
	if input.Text = text; !ok {
		input.Source = "command"
	}
	return input
}

// Sender returns a command that sends its own line as a message, so that what
// a name stands for is expanded in one way from every surface.
func Sender(e *engine.Engine, name, args, help string) Command {
	return Command{Name: name, Args: args, Help: help, Run: func(ctx context.Context, session, text string) (Outcome, error) {
		accepted, err := e.Submit(ctx, session, Input(ctx, strings.TrimSpace("/"+name+" "+text)))
		return Outcome{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
	}}
}
