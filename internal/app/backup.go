package app

import (
	"keel/internal/backup"
	"keel/internal/home"
	"keel/internal/store"
)

// Format returns what this Keel writes.
func Format() home.Format { return home.Format{Schema: store.Version(), Keel: Version()} }

func addBackups(p *parts) {
	source := backup.Source{Home: p.home, Format: Format(), DB: p.db, Config: p.Config, Vault: p.vault, Keep: p.purger.Hold, PauseApp: p.apps.Pause}
	p.routes = append(p.routes, source.Routes, p.purger.Routes)
	p.background = append(p.background, p.purger.CollectDaily)
}
