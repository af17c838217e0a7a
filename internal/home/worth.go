package home

// The names in a data directory that more than one package must know.
const (
	DatabaseFile = "keel.db"
	ConfigFile   = "config.toml"
	SecretsFile  = "secrets.toml"
	TokenFile    = "token"
	ServiceFile  = "service.json"
	AppDataDir   = "app-data"

	formatFile = "format"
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
	case SecretsFile, TokenFile, ServiceFile, "browser", "mcp":
		return Secret
	case DatabaseFile + "-wal", DatabaseFile + "-shm", formatFile, "lock", "owner", "run", "backups", "cache", "checkpoints", "scratch", "app-trials", "skill-inspections":
		return Passing
	}
	return Lasting
}
