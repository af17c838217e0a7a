package home

import "strings"

// The names in a data directory that more than one package must know.
const (
	DatabaseFile = "keel.db"
	ConfigFile   = "config.toml"
	SecretsFile  = "secrets.toml"
	TokenFile    = "token"
	ServiceFile  = "service.json"
	AppDataDir   = "app-data"

	formatFile = "format"
	movingDir  = "moving-in"
)

// A Worth says what a backup makes of something in the data directory.
type Worth int

// The kinds of worth.
const (
	// Lasting is all that is not known to be otherwise.
	Lasting Worth = iota
	// Secret may hold a credential.
	Secret
	// Passing belongs to one process, or is made again when it is missing.
	Passing
)

// WorthOf judges a name at the top of the directory.
func WorthOf(name string) Worth {
	switch name {
	case SecretsFile, TokenFile, ServiceFile, ".env", "browser", "mcp":
		return Secret
	case DatabaseFile + "-wal", DatabaseFile + "-shm", formatFile, "lock", "owner", "run", "backups", "cache", "checkpoints", "scratch", "app-trials", "skill-inspections", movingDir:
		return Passing
	}
	// An editor, a person or a crash leaves copies, such as config.toml.bak and .secrets.toml.swp.
	if name != ConfigFile && strings.Contains(name, ".toml") || strings.HasPrefix(name, TokenFile+".") || strings.HasPrefix(name, ServiceFile) {
		return Secret
	}
	return Lasting
}
