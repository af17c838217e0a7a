package app

import (
	"context"
	"errors"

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
	p.addGroup(func() tool.Group { return subagent.Group(choose, p.grove.Make) })
}
