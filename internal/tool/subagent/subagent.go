// Package subagent lets a model hand tasks to fresh copies of its agent. It only
// words the tasks: the engine runs them, bounds them and charges for them.
package subagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/tool"
)

// common is what every subagent is told.
const common = "You are a subagent. Another agent gave you one task, and gets only your final reply, so put all that it needs there: " +
	"what you found or did, with paths and evidence, and what is left. Do not go beyond the task."

type role struct {
	instructions string
	readOnly     bool
}

var roles = map[string]role{
	"scout":    {"You find things out, and change nothing. Search widely, read what matters, and report facts with file and line.", true},
	"planner":  {"You plan, and change nothing. Read enough to be concrete, then give ordered steps, the files that each touches, and how to check it.", true},
	"worker":   {"You do the work. Make the change, check it, and say which files you changed.", false},
	"reviewer": {"You review, and change nothing. List real defects, worst first, each with file, line and why it is wrong. Say so if you find none.", true},
}

// Options are those of one task, or of every task that has none of its own.
type Options struct {
	Role    string  `json:"role,omitempty" enum:"scout,planner,worker,reviewer" doc:"Only worker, the default, can write"`
	Context string  `json:"context,omitempty" enum:"fresh,fork" doc:"fork has read this conversation; fresh, the default, knows only its task"`
	Model   string  `json:"model,omitempty" doc:"provider/model, or cheap; default yours"`
	Timeout float64 `json:"timeout,omitempty" minimum:"1" maximum:"86400" doc:"Seconds"`
}

type step struct {
	Task string `json:"task" minLength:"1"`
	Options
}

type args struct {
	Task string `json:"task,omitempty" doc:"Complete in itself"`
	Options
	Tasks    []step `json:"tasks,omitempty" nullable:"false" doc:"Instead of task: several, in parallel"`
	Chain    []step `json:"chain,omitempty" nullable:"false" doc:"Instead of task: in order, each given the answer before"`
	Worktree bool   `json:"worktree,omitempty" doc:"Each task, or the whole chain, edits a git worktree of its own, which you then merge"`
}

func (args) Targets() []permission.Target { return nil }

func (a args) steps() ([]step, error) {
	var given [][]step
	if strings.TrimSpace(a.Task) != "" {
		given = append(given, []step{{Task: a.Task}})
	}
	for _, steps := range [][]step{a.Tasks, a.Chain} {
		if len(steps) > 0 {
			given = append(given, steps)
		}
	}
	if len(given) != 1 {
		return nil, errors.New("give exactly one of task, tasks and chain; nothing was started")
	}
	return given[0], nil
}

// A Chooser returns the model that a name stands for in a session, or why there is none.
type Chooser func(ctx context.Context, session journal.Created, name string) (string, error)

// A Planter makes a worktree for each of some names.
type Planter func(ctx context.Context, env tool.Env, names ...string) ([]journal.Worktree, error)

type delegator struct {
	choose Chooser
	plant  Planter
}

// Group returns the group that holds the tool.
func Group(choose Chooser, plant Planter) tool.Group {
	const description = "Hand work to subagents, which have your tools and a context of their own, and wait for their answers. " +
		"Use it for wide searches and for separable work."
	return tool.Fixed("subagents", "delegate tasks, also in parallel", tool.New("subagent", description, tool.ReadOnly, delegator{choose, plant}.delegate))
}

func (by delegator) delegate(ctx context.Context, env tool.Env, a args) (tool.Result, error) {
	steps, err := a.steps()
	if err != nil {
		return tool.Result{}, err
	}
	d := journal.Delegated{Chain: len(a.Chain) > 0}
	for i, s := range steps {
		name := cmp.Or(s.Role, a.Role, "worker")
		chosen, err := by.choose(ctx, env.Created, cmp.Or(s.Model, a.Model))
		if err != nil {
			return tool.Result{}, fmt.Errorf("nothing was started: %w", err)
		}
		task := journal.Task{Name: name, Instructions: common + "\n" + roles[name].instructions, Fork: cmp.Or(s.Context, a.Context) == "fork"}
		task.Input = journal.Input{
			Text: s.Task, ByAgent: true, ReadOnly: roles[name].readOnly, Choice: model.Choice{Model: chosen},
			Timeout: time.Duration(cmp.Or(s.Timeout, a.Timeout) * float64(time.Second)),
		}
		if len(steps) > 1 {
			task.Name = fmt.Sprintf("%s %d", name, i+1)
		}
		d.Tasks = append(d.Tasks, task)
	}
	if a.Worktree {
		if err := by.isolate(ctx, env, d); err != nil {
			return tool.Result{}, fmt.Errorf("nothing was started: %w", err)
		}
	}
	return tool.Result{Delegated: &d}, nil
}

// isolate gives each task a worktree, and all of a chain the same one.
func (by delegator) isolate(ctx context.Context, env tool.Env, d journal.Delegated) error {
	names := []string{"chain"}
	if !d.Chain {
		names = nil
		for _, task := range d.Tasks {
			names = append(names, task.Name)
		}
	}
	made, err := by.plant(ctx, env, names...)
	for i := 0; i < len(d.Tasks) && err == nil; i++ {
		d.Tasks[i].Worktree = made[min(i, len(made)-1)]
	}
	return err
}
