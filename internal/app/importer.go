package app

import "keel/internal/importer"

func addImporter(p *parts) {
	p.routes = append(p.routes, importer.Importer{Engine: p.engine, Place: p.projects.Place, Dir: string(p.home)}.Routes)
}
