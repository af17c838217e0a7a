package command

import (
	"context"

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
