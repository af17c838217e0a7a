package app

import (
	"keel/internal/config"
	"keel/internal/home"
	"keel/internal/sealed"
	"keel/internal/secret"
)

// NewVault returns the vault of a data directory's secrets.
func NewVault(dir home.Dir, settings *config.Store) *secret.Vault {
	vault := secret.New(settings.Version, secret.Sources{
		Stored: settings.Secrets,
		Settings: func(yield func(name, value string) bool) {
			saved, err := sealed.ReadFile(dir.TokenFile())
			token := string(saved)
			if err != nil { // One that `keel token` made later would be unknown here.
				token, _ = dir.Token()
			}
			if yield(secret.TokenName, token) {
				settings.Sensitive(yield)
			}
		},
	})
	settings.BeforeChange(vault.Remember)
	return vault
}
