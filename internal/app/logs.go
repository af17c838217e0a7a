package app

import "keel/internal/logs"

func addLogs(p *parts) {
	p.routes = append(p.routes, logs.Reader{Path: p.home.Node(p.name).Log(), Vault: p.vault}.Routes)
}
