package app

import (
	"log/slog"

	"keel/internal/browser"
	"keel/internal/cluster"
	"keel/internal/document"
	"keel/internal/tool"
	"keel/internal/tool/web"
	"keel/internal/websearch"
)

func addWeb(p *parts) {
	searcher, trail := websearch.Searcher{Config: p.Config, Vault: p.vault}, web.Trail{Journal: p.engine.Journal, Leader: p.projects.Leader}
	p.addGroup(func() tool.Group { return web.Group(searcher, trail, document.Reader{Home: string(p.home)}) })
	windows := &browser.Pool{Config: p.Config, Journal: p.engine.Journal, Vault: p.vault, Trail: trail, Dir: p.home.Node(p.name).Browser()}
	tell := cluster.Tell(p.node, "browser", func(struct{}) {
		go func() {
			if err := windows.Clear(); err != nil {
				slog.Error("cannot delete the browser's profile", "error", err)
			}
		}()
	})
	windows.Cleared = func() { tell(struct{}{}) }
	p.roots = append(p.roots, windows.Has)
	p.addGroup(windows.Group)
	p.closers, p.leavers = append(p.closers, windows.Close), append(p.leavers, windows.Forget)
	p.routes, p.checks = append(p.routes, searcher.Routes, windows.Routes), append(p.checks, searcher.Examine)
}
