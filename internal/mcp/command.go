package mcp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
)

// A Submit gives a session an input.
type Submit func(ctx context.Context, session string, input journal.Input) (engine.Accepted, error)

// Command returns /mcp.
func (h *Hub) Command(submit Submit) command.Command {
	run := func(ctx context.Context, session, args string) (command.Outcome, error) {
		words := split(args)
		switch {
		case len(words) == 0:
			return command.Outcome{Text: h.overview()}, nil
		case len(words) == 1:
			inventory, err := h.Inventory(ctx, words[0])
			return command.Outcome{Text: inventory.String()}, err
		case len(words) == 2 && words[0] == "reconnect":
			status, err := h.Reconnect(ctx, words[1])
			return command.Outcome{Text: ReadyLine(status)}, err
		}
		text, err := h.invoke(ctx, words[0], words[1], words[2:])
		if err != nil {
			return command.Outcome{}, err
		}
		input := command.Input(ctx, "/mcp "+args)
		input.ForModel = text
		accepted, err := submit(ctx, session, input)
		return command.Outcome{RunID: accepted.Run.String()}, err
	}
	return command.Command{Name: "mcp", Args: "[SERVER [PROMPT ARGS]]", Help: lang.T("List the MCP servers or what one offers, or send one of its prompts"), Run: run}
}

func (h *Hub) overview() string {
	var lines []string
	for _, s := range h.List() {
		lines = append(lines, s.Name+"  "+s.State.Label()+"  "+s.Summary())
	}
	if len(lines) == 0 {
		return lang.T("There are no MCP servers; `keel mcp add` adds one.")
	}
	return strings.Join(lines, "\n")
}

// invoke returns the text of a server's prompt.
func (h *Hub) invoke(ctx context.Context, server, name string, words []string) (string, error) {
	s, err := h.reach(ctx, server)
	if err != nil {
		return "", err
	}
	prompts, err := s.prompts(ctx)
	if err != nil {
		return "", fault.Conflict.Mark(err)
	}
	i := slices.IndexFunc(prompts, func(p ServerPrompt) bool { return p.Name == name })
	if i < 0 {
		return "", fault.NotFound.Mark(lang.Errorf("%s has no prompt %.100q; /mcp %[1]s lists them.", server, name))
	}
	arguments, ok := prompts[i].fill(words)
	if !ok {
		return "", command.Misused("/mcp " + server + " " + prompts[i].usage())
	}
	p, err := s.readPrompt(ctx, libraryArgs{Name: name, Arguments: arguments})
	if len(p.images) > 0 {
		p.say("[The prompt's images were left out; %sprompts returns them]", s.prefix())
	}
	return snip.Ends(p.result().Text, engine.MaxText, "\n[…]\n"), fault.Conflict.Mark(err)
}

// fill gives a prompt's arguments their values: by name=value, or else in order,
// with the last taking all the words that are left.
func (p ServerPrompt) fill(words []string) (values map[string]string, ok bool) {
	values = map[string]string{}
	var unnamed []string
	for _, word := range words {
		if name, value, named := strings.Cut(word, "="); named && slices.ContainsFunc(p.Arguments, func(a PromptArgument) bool { return a.Name == name }) {
			values[name] = value
		} else {
			unnamed = append(unnamed, word)
		}
	}
	open := slices.DeleteFunc(slices.Clone(p.Arguments), func(a PromptArgument) bool { return values[a.Name] != "" })
	for i, a := range open {
		switch {
		case len(unnamed) == 0 && a.Required:
			return nil, false
		case len(unnamed) == 0:
		case i == len(open)-1:
			values[a.Name], unnamed = strings.Join(unnamed, " "), nil
		default:
			values[a.Name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return values, len(unnamed) == 0
}

// split parts a line at the spaces outside double quotes. An apostrophe is only
// a letter, as it would not be to a shell.
func split(line string) []string {
	words := regexp.MustCompile(`(?:"[^"]*"|\S)+`).FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return words
}
