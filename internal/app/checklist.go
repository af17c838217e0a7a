package app

import (
	"sync"

	"keel/internal/agent"
	"keel/internal/journal"
	"keel/internal/tool"
	"keel/internal/tool/checklist"
)

func addChecklist(p *parts) {
	kit := sync.OnceValue(func() tool.Kit { return tool.Kit{Groups: []tool.Group{checklist.Group()}} })
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: func(journal.Created) tool.Kit { return kit() }})
}
