package app

// addLanguageServers comes after the other watchers, so that it sees a change as the tool made it.
func addLanguageServers(p *parts) {
	p.addGroup(p.languages.Group)
	p.engine.Gate.Watchers = append(p.engine.Gate.Watchers, p.languages.Watcher())
	p.projects.Releases = append(p.projects.Releases, p.languages.Release)
	p.checks = append(p.checks, p.languages.Examine)
	p.closers = append(p.closers, p.languages.Close)
}
