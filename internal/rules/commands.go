package rules

import (
	"bytes"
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

// bindAfter is [Rules.bind] for those that follow a call. One that takes files is given none that is gone by then.
func (r Rules) bindAfter(ws workspace.Workspace, call tool.Pending) (chosen []bound) {
	left := call
	left.Plan = slices.DeleteFunc(slices.Clone(call.Plan), func(c tool.Change) bool { return c.After == nil })
	for _, c := range r.After {
		if c.takesFiles() {
			chosen = append(chosen, r.bind([]Command{c}, ws, left)...)
		} else {
			chosen = append(chosen, r.bind([]Command{c}, ws, call)...)
		}
	}
	return chosen
}

// takesFiles reports whether its line uses its arguments.
func (c Command) takesFiles() bool {
	return slices.ContainsFunc([]string{"$@", "$*", "$1", "${@", "${*", "${1"}, func(use string) bool { return strings.Contains(c.Run, use) })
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

// An outcome is what came of some commands.
type outcome struct {
	// failure is what the model is to be told, if one failed, and notice what the user is.
	failure, notice string
	// recorded says that a checkpoint found what they changed.
	recorded bool
}

// runAll runs commands until one fails.
func runAll(ctx context.Context, env tool.Env, commands []bound) (o outcome) {
	for _, c := range commands {
		receipt, err := env.CallByRule(ctx, c.call())
		switch o.recorded = o.recorded || len(receipt.Changes) > 0; {
		case err != nil:
			receipt.Text = err.Error()
		case !receipt.Failed:
			continue
		}
		if receipt.Exit == nil {
			o.notice = lang.T("The project's command %.200q could not be run to its end.", c.Run)
		}
		o.failure = fmt.Sprintf("The project's command %q failed:\n%s", c.Run, receipt.Text)
		break
	}
	return o
}

// reworked returns what has become of some files since they were changed. Without
// that, a formatter's work would stand in the way of the next edit, and of an undo.
func reworked(ws workspace.Workspace, made []tool.Change) (changes []tool.Change) {
	for _, c := range made {
		if now, _ := ws.Load(c.Path); now != nil && !bytes.Equal(now, c.After) { // One that cannot be read is left as a conflict.
			changes = append(changes, tool.Change{Path: c.Path, Before: c.After, After: now})
		}
	}
	return changes
}

// Closing returns the calls that must succeed at the end of a turn that may have changed something.
func Closing(ws workspace.Workspace) (calls []model.Call) {
	r := Of(ws)
	for _, c := range r.End {
		calls = append(calls, bound{c, r.from(ws, c.Run)}.call())
	}
	return calls
}
