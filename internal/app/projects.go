package app

import (
	"context"
	"math"

	"keel/internal/agent"
	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/lang"
	"keel/internal/shortcut"
)

// addProjects comes before the skills, so that the user's shortcut outranks a skill of the same name.
func addProjects(p *parts) {
	shortcuts := shortcut.Board{DB: p.db, Projects: p.projects, Vault: p.vault, Reserved: p.commands.Has}
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Expand: shortcuts.Expand})
	p.routes = append(p.routes, shortcuts.Routes)
	p.commands.AddListedSource(func(ctx context.Context, where command.Where) ([]command.Command, error) {
		session, err := p.locate(ctx, where)
		if err != nil {
			return nil, err
		}
		return shortcuts.Commands(ctx, p.engine, session)
	})
	p.checks = append(p.checks, p.examineProjects)
}

func (p *parts) examineProjects(ctx context.Context) (checks []doctor.Check) {
	projects, _ := p.projects.List(ctx, "", math.MaxInt16) // The check of the store reports a failure.
	for _, each := range projects.Items {
		if each.Problem != "" {
			detail := lang.T("No work can be done in the project %s. %s To forget it, run `keel project remove %s`.", each.Name, each.Problem, each.ID)
			checks = append(checks, doctor.Check{Name: "projects", OK: true, Warning: true, Detail: detail})
		}
	}
	return checks
}
