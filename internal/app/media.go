package app

import (
	"keel/internal/agent"
	"keel/internal/media"
)

func addMedia(p *parts) {
	studio := media.Studio{Config: p.Config, Models: p.models, Engine: p.engine}
	p.engine.Transcribe = studio.Transcribe
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: studio.Kit()})
	p.routes = append(p.routes, studio.Routes)
	p.checks = append(p.checks, studio.Examine)
}
