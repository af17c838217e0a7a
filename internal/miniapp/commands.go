package miniapp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/miniapp/runner"
	"keel/internal/snip"
	"keel/internal/tool"
	"keel/internal/transcript"
)

// Commands returns the slash commands of the apps that are on.
func (r *Registry) Commands(context.Context, command.Where) (commands []command.Command, _ error) {
	c, err := r.catalogue()
	for _, a := range c.on {
		for _, declared := range a.state.Load().Manifest.Commands {
			commands = append(commands, command.Command{
				Name: declared.Name, Args: plainly(declared.Args), Help: plainly(declared.Help.String()),
				Run: func(ctx context.Context, session, args string) (command.Outcome, error) {
					return a.command(ctx, session, declared.Name, args)
				},
			})
		}
	}
	return commands, err
}

func (a *app) command(ctx context.Context, session, name, args string) (command.Outcome, error) {
	got, err := a.call(ctx, errand{handler: "commands." + name, arguments: []any{a.Engine.Vault.Redact(args)}})
	if thrown, ok := errors.AsType[*runner.Thrown](err); ok {
		return command.Outcome{}, fault.Invalid.Mark(failure(a.id, thrown))
	} else if fault.KindOf(err) == fault.Unavailable { // It may have done part of its work, and a chat would hand the line in until it passed.
		return command.Outcome{}, fault.Conflict.Mark(err)
	} else if err != nil {
		return command.Outcome{}, err
	}
	var sent struct{ Prompt string }
	_ = json.Unmarshal(got.Value, &sent) // Anything else is text to show.
	if sent.Prompt == "" {
		return command.Outcome{Text: transcript.Visible(snip.Ends(textOf(got.Value), tool.MaxResult, "…"))}, nil
	}
	input := command.Input(ctx, strings.TrimSpace("/"+name+" "+args))
	input.ForModel = "That is the user's command for this request:\n" + snip.Ends(sent.Prompt, engine.MaxText, " … ")
	if input.Foreign = got.fetched; len(a.state.Load().Manifest.Tools) > 0 {
		input.Loads = []string{groupOf(a.id)}
	}
	accepted, err := a.Engine.Submit(ctx, session, input)
	return command.Outcome{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}
