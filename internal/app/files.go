package app

import (
	"context"

	"keel/internal/browse"
	"keel/internal/command"
	"keel/internal/workspace"
)

func addFiles(p *parts) {
	planned := func(ctx context.Context, whose browse.Whose) (workspace.Workspace, error) {
		place, err := p.locate(ctx, command.Where{Project: whose.Project, Agent: whose.Agent, Dir: whose.Dir})
		if err != nil {
			return workspace.Workspace{}, err
		}
		return p.narrowWorkspace(place)
	}
	p.routes = append(p.routes, browse.Browser{Session: p.engine.Files, Planned: planned, Vault: p.engine.Vault}.Routes)
}
