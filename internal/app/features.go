package app

import (
	"slices"
	"sync"

	"keel/internal/agent"
	"keel/internal/automation"
	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/endpoint"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/live"
	"keel/internal/lsp"
	"keel/internal/mandate"
	"keel/internal/memory"
	"keel/internal/metrics"
	"keel/internal/miniapp"
	"keel/internal/model/router"
	"keel/internal/plan"
	"keel/internal/project"
	"keel/internal/purge"
	"keel/internal/search"
	"keel/internal/skill"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/tool/checklist"
	"keel/internal/tool/codemode"
	"keel/internal/tool/files"
	"keel/internal/tool/question"
	"keel/internal/tool/shell"
	"keel/internal/worktree"
)

// parts are what features are built on, and what they add themselves to.
type parts struct {
	*App
	home home.Dir
	// name is the node's, in a cluster.
	name     string
	safe     bool
	counts   metrics.Metrics
	db       *store.DB
	models   router.Router
	projects *project.Registry
	agents   *agent.Roster
	board    *live.Board
	purger   *purge.Purger
	// office is there once the channels are.
	office    *mandate.Office
	plans     *plan.Desk
	scheduler *automation.Scheduler
	shelf     *memory.Shelf
	library   *skill.Library
	index     *search.Index
	grove     *worktree.Grove
	languages *lsp.Pool
	shell     *shell.Shell
	apps      *miniapp.Registry

	routes   []func(*endpoint.API)
	commands *command.Registry
	checks   []doctor.Examiner
	// leavers end what runs for a session that is deleted.
	leavers []func(session string)
	// roots report whether something runs for a session that could not move to another node.
	roots []func(session string) bool
}

// features are added in this order, which is also that of their tools and their
// sections of the prompt. None may read a file or start anything to be added.
var features = []func(*parts){
	addCoreTools, addAgents, addRooms, addProjects, addSkills, addTools, addWorktrees, addSubagents, addRules, addCheckpoints, addLanguageServers, addWeb, addMCP, addInspector, addLogs, addFiles, addChannels, addLogin,
	addAutomations, addPlans, addMemory, addSearch, addReflection, addOverview, addNotifier, addImporter, addMovingIn,
	addTeams, addDocuments, addMedia, addDesktop, addApps, addBackups,
	addIdling, addCluster,
}

func addTools(p *parts) {
	p.addGroup(checklist.Group)
	p.addGroup(codemode.Group)
}

// addGroup offers a group to every session. It is made when the first asks.
func (p *parts) addGroup(group func() tool.Group) *agent.Ability {
	kit := sync.OnceValue(func() tool.Kit { return tool.Kit{Groups: []tool.Group{group()}} })
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: func(journal.Created) tool.Kit { return kit() }})
	return &p.agents.Abilities[len(p.agents.Abilities)-1]
}

func addCoreTools(p *parts) {
	commands := shell.New()
	p.closers = append(p.closers, func() error { commands.Close(); return nil })
	p.shell, p.projects.Releases = commands, append(p.projects.Releases, commands.Release)
	p.leavers, p.roots = append(p.leavers, commands.Forget), append(p.roots, commands.HasJobs)
	kit := tool.Kit{Core: slices.Concat(files.Tools(), commands.Tools(), []tool.Tool{question.Tool()})}
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: func(journal.Created) tool.Kit { return kit }})
}
