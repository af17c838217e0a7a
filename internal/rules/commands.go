package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// A bound command is ready to go with one call.
type bound struct {
	Command
	line string
}

// bind returns those of some commands that go with a call. Each gets the files that it is about as its arguments.
func (r Rules) bind(commands []Command, ws workspace.Workspace, call tool.Pending) (chosen []bound) {
	for _, c := range commands {
		var files []string
		for _, change := range call.Plan {
			if len(c.Paths) == 0 || slices.ContainsFunc(c.Paths, func(pattern string) bool { return r.covers(pattern, change.Path) }) {
				files = append(files, quote(change.Path))
			}
		}
		if len(c.Tools) > 0 && !slices.Contains(c.Tools, call.Name) || len(files) == 0 && (call.Plans || len(c.Paths) > 0) || len(c.Tools) == 0 && !call.Plans && call.Command == "" {
			continue
		}
		var preamble string
		if len(files) > 0 && strings.Contains(c.Run, "$") {
			preamble = "set -- " + strings.Join(files, " ") + "\n"
		}
		if strings.Contains(c.Run, "KEEL_COMMAND") {
			preamble += "export KEEL_COMMAND=" + quote(call.Command) + "\n"
		}
		chosen = append(chosen, bound{c, r.from(ws, preamble+c.Run)})
	}
	return chosen
}

// from makes a line run where the rules are.
func (r Rules) from(ws workspace.Workspace, line string) string {
	if r.Root == ws.Dir {
		return line
	}
	return "cd " + quote(r.Root) + "\n" + line
}

func quote(text string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash) // Only a NUL cannot be quoted.
	return quoted
}

func (b bound) call() model.Call {
	arguments, _ := journal.Marshal(map[string]any{"command": b.line, "timeout": cmp.Or(b.Timeout, 120)}) // They are plain values.
	return model.Call{ID: "rule", Name: "bash", Arguments: string(arguments)}
}

// runAll runs commands until one fails, and returns what the model is to be told of that.
func runAll(ctx context.Context, env tool.Env, commands []bound) (failure, notice string) {
	for _, c := range commands {
		receipt, err := env.CallByRule(ctx, c.call())
		switch {
		case err != nil:
			receipt.Text = err.Error()
		case !receipt.Failed:
			continue
		}
		if receipt.Exit == nil {
			notice = lang.T("The project's command %.200q could not be run to its end.", c.Run)
		}
		return fmt.Sprintf("The project's command %q failed:\n%s", c.Run, receipt.Text), notice
	}
	return "", ""
}

// Closing returns the calls that must succeed at the end of a turn that may have changed something.
func Closing(ws workspace.Workspace) (calls []model.Call) {
	r := Of(ws)
	for _, c := range r.End {
		calls = append(calls, bound{c, r.from(ws, c.Run)}.call())
	}
	return calls
}
