package config

import (
	"cmp"
	"slices"
	"time"

	"keel/internal/lang"
	"keel/internal/permission"
)

// defaultPatience is how long an approval or a question waits.
const defaultPatience = 30 * 24 * time.Hour

// Permissions are the global mode and rules.
type Permissions struct {
	// Mode is that of new sessions.
	Mode permission.Mode `toml:"mode" oneof:"read-only ask auto full"`
	// AllowHosts is short for "net:" rules in Allow.
	AllowHosts []string            `toml:"allow_hosts"`
	Allow      []permission.Target `toml:"allow"`
	Deny       []permission.Target `toml:"deny"`
	// ExpireAfter is how long an approval or a question waits, such as "72h".
	ExpireAfter string `toml:"expire_after"`
}

// NewMode returns the mode of a new session.
func (p Permissions) NewMode() permission.Mode { return cmp.Or(p.Mode, permission.Auto) }

// Patience returns how long a wait stays open.
func (p Permissions) Patience() time.Duration {
	patience, _ := time.ParseDuration(p.ExpireAfter) // It is valid, or absent.
	return cmp.Or(patience, defaultPatience)
}

// Rules returns the global rules.
func (p Permissions) Rules() (allow, deny []permission.Target) {
	return slices.Concat(p.Allow, p.hosts()), p.Deny
}

func (p Permissions) hosts() (rules []permission.Target) {
	for _, host := range p.AllowHosts {
		rules = append(rules, permission.Net.Of(host))
	}
	return rules
}

func (p Permissions) validate(table key) error {
	if err := p.NewMode().Check(); err != nil {
		return table.child("mode").blame(err)
	}
	if patience, err := time.ParseDuration(p.ExpireAfter); p.ExpireAfter != "" && (err != nil || patience <= 0) {
		return table.child("expire_after").blame(lang.Errorf("expire_after takes a time in hours or minutes, such as \"72h\", not %q", p.ExpireAfter))
	}
	return cmp.Or(
		checkRules(table.child("allow_hosts"), p.hosts(), permission.Allow),
		checkRules(table.child("allow"), p.Allow, permission.Allow),
		checkRules(table.child("deny"), p.Deny, permission.Deny),
	)
}

func checkRules(k key, rules []permission.Target, effect permission.Effect) error {
	for _, rule := range rules {
		if err := rule.Check(effect); err != nil {
			return k.blame(err)
		}
	}
	return nil
}
