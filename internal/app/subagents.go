package app

import (
	"context"
	"errors"
	"sync"

	"keel/internal/agent"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/tool"
	"keel/internal/tool/subagent"
)

func addSubagents(p *parts) {
	choose := func(ctx context.Context, session journal.Created, name string) (string, error) {
		if session.Guest && name != "" && name != "cheap" {
			return "", errors.New("only the owner can choose a model; leave model out")
		}
		if name != "cheap" {
			return name, p.engine.CheckModel(name)
		}
		route, err := p.models.Route(ctx, model.Choice{}, model.Choice{}, session.Project, session.Agent)
		return route.Helper, err
	}
	kit := sync.OnceValue(func() tool.Kit { return tool.Kit{Groups: []tool.Group{subagent.Group(choose)}} })
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: func(journal.Created) tool.Kit { return kit() }})
}
