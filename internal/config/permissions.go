package config

import "keel/internal/permission"

// Permissions are the global mode and rules.
type Permissions struct {
	// Mode is that of new sessions.
	Mode permission.Mode `toml:"mode"`
	// AllowHosts is short for "net:" rules in Allow.
	AllowHosts []string            `toml:"allow_hosts"`
	Allow      []permission.Target `toml:"allow"`
	Deny       []permission.Target `toml:"deny"`
	// ExpireAfter is how long an approval or a question waits, such as "72h".
	ExpireAfter string `toml:"expire_after"`
}

func (p Permissions) validate() error { return nil }
