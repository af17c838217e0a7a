package worktree

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/workspace"
)

const mergeTool = "merge_worktree"

type mergeArgs struct {
	Name    string `json:"name"`
	Markers bool   `json:"markers,omitempty" doc:"Write conflicts into your files, for you to resolve"`
}

// Targets are none, since the gate judges each file of the plan.
func (mergeArgs) Targets() []permission.Target { return nil }

type showArgs struct {
	Name string `json:"name,omitempty"`
}

func (showArgs) Targets() []permission.Target { return nil }

// Kit gives leaders the tools. Any other session has them in a group that is listed nowhere, and that its first worktree loads.
func (g *Grove) Kit() func(journal.Created) tool.Kit {
	tools := sync.OnceValue(g.tools)
	group := sync.OnceValue(func() []tool.Group { return []tool.Group{tool.Fixed(tool.WorktreeGroup, "", tools()...)} })
	return func(session journal.Created) tool.Kit {
		if session.Post == journal.Leader {
			return tool.Kit{Core: tools()}
		}
		return tool.Kit{Groups: group()}
	}
}

func (g *Grove) tools() []tool.Tool {
	return []tool.Tool{
		tool.NewPlanner(mergeTool, "Bring a worktree's work into your files: all of it, or on a conflict none.", tool.Idempotent, g.mergeNamed),
		tool.New("show_worktree", "Show the diff of a worktree's unmerged work. With no name, list the worktrees.", tool.ReadOnly, g.show),
	}
}

func (g *Grove) named(ctx context.Context, origin, name string) (record, error) {
	all, err := store.All(ctx, g.DB, g.scan, selectRecords+`WHERE origin = $1 ORDER BY name`, origin)
	names := make([]string, len(all))
	for i, r := range all {
		if names[i] = r.Name; strings.EqualFold(r.Name, name) {
			return r, nil
		}
	}
	return record{}, cmp.Or(err, fault.NotFound.Mark(lang.Errorf("There is no worktree %.60q; one that holds no work is cleared away. There are: %q", name, names)))
}

func (g *Grove) mergeNamed(ctx context.Context, env tool.Env, a mergeArgs) (tool.Result, error) {
	r, err := g.named(ctx, env.Workspace.Dir, a.Name)
	if err != nil {
		return tool.Result{}, err
	}
	return g.plan(ctx, env.Workspace, r, a.Markers)
}

// summary has a line for each worktree of a checkout.
func (g *Grove) summary(ctx context.Context, origin string) (text string, err error) {
	page, err := g.list(ctx, &listInput{Origin: origin, Paging: endpoint.Paging{Limit: most}})
	for _, w := range page.Items {
		text = tool.Lines(text, w.Name+": "+w.Line())
	}
	return text, err
}

func (g *Grove) show(ctx context.Context, env tool.Env, a showArgs) (tool.Result, error) {
	if a.Name == "" {
		text, err := g.summary(ctx, env.Workspace.Dir)
		return tool.Result{Text: cmp.Or(text, "There are no worktrees.")}, err
	}
	r, err := g.named(ctx, env.Workspace.Dir, a.Name)
	if err != nil {
		return tool.Result{}, err
	}
	w, err := g.describe(ctx, r, true)
	for _, name := range w.all {
		if _, closed := env.Workspace.Resolve(name, workspace.Read); closed != nil {
			w.Diff = "No diff is shown: " + closed.Error()
		}
	}
	return tool.Result{Text: tool.Lines(w.Line(), w.Diff)}, err
}
