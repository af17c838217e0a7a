package plan

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/tool"
)

const (
	groupName = "plans"
	toolName  = "draft_plan"
)

type draftArgs struct {
	Title  string              `json:"title"`
	Goal   string              `json:"goal" doc:"What all of it is for, and what every step must know"`
	Steps  []draftStep         `json:"steps" nullable:"false"`
	Grants []permission.Target `json:"grants,omitempty" nullable:"false" doc:"What steps and checks need beyond the sandbox: net:HOST, read:PATH, write:PATH, secret:NAME; for steps also host:COMMAND"`
}

// Targets is empty, since a draft does nothing.
func (draftArgs) Targets() []permission.Target { return nil }

// A draftStep has its schema in place, since a tool's can refer to no other.
type draftStep PlannedStep

func (draftStep) Schema(registry huma.Registry) *huma.Schema {
	schema := huma.SchemaFromType(registry, reflect.TypeFor[PlannedStep]())
	schema.AdditionalProperties = nil
	return schema
}

// Kit returns what offers a session the tool that drafts. Only the owner's conversations get it.
func (d *Desk) Kit() func(journal.Created) tool.Kit {
	tools := sync.OnceValue(func() []tool.Tool {
		return []tool.Tool{tool.New(toolName, "Draft a plan for the user to approve. Its steps then run in the background, in order, each by a fresh agent. "+
			"Calling it again replaces this conversation's draft.", tool.Other, d.draftPlan)}
	})
	kit := tool.Kit{Groups: []tool.Group{{
		Name: groupName, Description: "draft long background work as checked steps",
		Has:   func(name string) bool { return name == toolName },
		Tools: func(context.Context) ([]tool.Tool, error) { return tools(), nil },
	}}}
	return func(session journal.Created) tool.Kit {
		if session.Purpose != journal.Conversation || session.Guest || session.Post == journal.Room {
			return tool.Kit{}
		}
		return kit
	}
}

func (d *Desk) canDraft(ctx context.Context, session string) (bool, error) {
	for event, err := range d.Engine.Journal.Events(ctx, session, 0, 1) {
		created, _ := event.Body.(journal.Created)
		return slices.ContainsFunc(d.Engine.Agents.Kit(created).Groups, func(g tool.Group) bool { return g.Has(toolName) }), err
	}
	return false, journal.NoSession(session)
}

func (d *Desk) draftPlan(ctx context.Context, env tool.Env, args draftArgs) (tool.Result, error) {
	proposal := Proposal{Title: args.Title, Goal: args.Goal, Grants: args.Grants}
	for _, s := range args.Steps {
		proposal.Steps = append(proposal.Steps, PlannedStep(s))
	}
	r, err := d.draft(ctx, env.Session, env.Created.Dir, proposal)
	if err != nil {
		return tool.Result{}, err
	}
	p, err := d.show(ctx, r)
	return tool.Result{
		Text: fmt.Sprintf("Saved as version %d of plan %s. Keel has shown the user all of it, and how to approve it, which only they can. "+
			"Do not repeat it, and do not start the work.", r.latest.Number, r.ID),
		Notice: p.Describe(slash),
	}, err
}
