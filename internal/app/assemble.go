package app

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"time"

	"keel/internal/agent"
	"keel/internal/api"
	"keel/internal/api/openai"
	"keel/internal/auth"
	"keel/internal/blob"
	"keel/internal/cluster"
	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/live"
	"keel/internal/logs"
	"keel/internal/lsp"
	"keel/internal/metrics"
	"keel/internal/model/router"
	"keel/internal/permission"
	"keel/internal/project"
	"keel/internal/purge"
	"keel/internal/setup"
	"keel/internal/tool"
	"keel/internal/workspace"
	"keel/web"
)

// assemble builds the core, adds the features to it, and joins the other nodes if there are any.
func (a *App) assemble(ctx context.Context, o Options) error {
	db, err := a.openStore(ctx, o)
	if err != nil {
		return err
	}
	blobs, err := blob.Open(o.Home.Blobs())
	if err != nil {
		return err
	}
	p := &parts{App: a, home: o.Home, name: o.Node, safe: o.Safe, db: db, counts: metrics.New(), board: live.NewBoard()}
	p.purger = &purge.Purger{DB: db, Blobs: blobs, Home: o.Home, Log: o.Home.Node(o.Node).Log(), Turn: cluster.Mutex{Node: a.node, Name: "purging"}}
	events := p.newJournal(blobs)
	epoch, err := a.epoch(ctx, events)
	if err != nil {
		return err
	}
	p.projects = &project.Registry{DB: db, Fallback: o.Home.DefaultWorkspace(), CheckModel: func(name string) error { return a.engine.CheckModel(name) }}
	p.agents = &agent.Roster{Config: a.Config, Home: o.Home, Vault: a.vault, Root: p.projects.Root}
	p.models = router.New(a.Config, blobs, p.projects.Choice)
	p.languages = &lsp.Pool{Config: a.Config}
	a.engine = p.newEngine(events, blobs, epoch, o.Brief)
	p.counts.Gauge("keel_sessions_running", a.engine.Driving)
	p.commands = command.NewRegistry(a.engine, p.projects)
	for _, add := range features {
		add(p)
	}
	a.door = auth.New(db, a.Config, http.HandlerFunc(web.Serve), a.node)
	a.handler = p.office.Chats.Duty.Relay(p.newAPI(), a.vault, isLogin)
	return cmp.Or(a.node.Start(ctx), a.engine.StopRestored(ctx))
}

func (p *parts) newJournal(blobs *blob.Store) *journal.Journal {
	events := journal.New(p.db, func(session string, event journal.Event) {
		p.counts.Observe(event)
		blobs.Held(event.Blobs())
		p.board.Observe(event)
		logs.Observe(session, event)
		for _, observe := range p.observers {
			observe(session, event)
		}
	})
	events.Projections, events.Farewells = append(events.Projections, p.purger.Project), append(events.Farewells, p.purger.Farewell)
	return events
}

func (p *parts) newEngine(events *journal.Journal, blobs *blob.Store, epoch journal.Epoch, brief bool) *engine.Engine {
	return engine.New(engine.Options{
		Journal: events,
		Blobs:   blobs,
		Gate:    &tool.Gate{Blobs: blobs, Vault: p.vault},
		Epoch:   epoch,
		Node:    p.node,
		Places:  p.Config.Config().Database.MostRuns(),
		Waited:  p.counts.Waited,
		Rooted: func(session string) bool {
			return slices.ContainsFunc(p.roots, func(has func(string) bool) bool { return has(session) })
		},
		Models:    p.models,
		Budget:    func() engine.Budget { return engine.Budget(p.Config.Config().Budget) },
		Agents:    p.agents,
		Rules:     permission.Book{DB: p.db, Configured: p.agents.Rules},
		Leader:    p.projects.Leader,
		Vault:     p.vault,
		Titles:    func() bool { return !brief && *cmp.Or(p.Config.Config().Titles, new(true)) },
		Patience:  func() time.Duration { return p.Config.Config().Permissions.Patience() },
		Workspace: p.agents.Workspace,
		Purge:     p.purger.Purge,
		Quiet:     os.Getenv("KEEL_QUIET") == "1",
		Forget: func(session, family string, lastOfFamily bool) error {
			for _, leave := range p.leavers {
				leave(session)
			}
			if !lastOfFamily {
				return nil
			}
			return p.purger.Hold(func() error { return workspace.Wipe(p.home.Files(family)) })
		},
	})
}

// newAPI serves the features' routes and the core's.
func (p *parts) newAPI() http.Handler {
	return p.board.Around(endpoint.New(Version(), append(p.routes,
		p.door.Routes,
		api.HealthRoute(p.engine, Version()),
		api.Sessions{Engine: p.engine, Place: p.projects.Place}.Routes,
		api.Rules{Engine: p.engine, CheckProject: p.projects.Check}.Routes,
		openai.Endpoint{Engine: p.engine, Place: p.projects.Place}.Routes,
		p.commands.Routes,
		p.projects.Routes,
		setup.Setup{Config: p.Config, Vault: p.vault, Count: p.engine.CountTest}.Routes,
		doctor.Doctor{Home: p.home, DB: p.db, Models: p.models, Vault: p.vault, Count: p.engine.CountTest, Writable: p.engine.Check, Examiners: p.checks}.Routes,
		live.Endpoint{Board: p.board, Engine: p.engine, Config: p.Config}.Routes,
		p.counts.Routes,
	)...))
}
