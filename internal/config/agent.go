package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
)

// An Agent is one [agents.NAME] table. What it leaves out is as for all agents.
type Agent struct {
	// Name is for display. The table's own name is what commands and sessions use.
	Name        string         `toml:"name" json:"name,omitempty" doc:"For display."`
	Avatar      string         `toml:"avatar" json:"avatar,omitempty" doc:"An emoji, or the name of an image in the agent's folder."`
	Description string         `toml:"description" json:"description,omitempty"`
	Model       string         `toml:"model" json:"model,omitempty"`
	Thinking    model.Thinking `toml:"thinking" oneof:"off low medium high" json:"thinking,omitempty"`
	// Tools names core tools and groups, and Skills names skills. For both, nil
	// means all, and empty means none.
	Tools       []string         `toml:"tools" empty:"kept" json:"tools,omitzero" doc:"Absent means all, and empty none."`
	Skills      []string         `toml:"skills" empty:"kept" json:"skills,omitzero" doc:"Absent means all, and empty none."`
	Permissions AgentPermissions `toml:"permissions" json:"permissions,omitzero"`
	Primer      Primer           `toml:"primer" json:"primer,omitzero"`
}

// AgentPermissions are an agent's own mode, and the rules that it adds to the global ones.
type AgentPermissions struct {
	Mode       permission.Mode     `toml:"mode" oneof:"read-only ask auto full" json:"mode,omitempty"`
	AllowHosts []string            `toml:"allow_hosts" json:"allow_hosts,omitempty"`
	Allow      []permission.Target `toml:"allow" json:"allow,omitempty"`
	Deny       []permission.Target `toml:"deny" json:"deny,omitempty"`
}

func (a AgentPermissions) over(global Permissions) Permissions {
	global.Mode = cmp.Or(a.Mode, global.Mode)
	global.AllowHosts = slices.Concat(global.AllowHosts, a.AllowHosts)
	global.Allow, global.Deny = slices.Concat(global.Allow, a.Allow), slices.Concat(global.Deny, a.Deny)
	return global
}

// PermissionsOf returns all that the file says of an agent's sessions.
func (c Config) PermissionsOf(agent string) Permissions {
	return c.Agents[agent].Permissions.over(c.Permissions)
}

// Choice returns the agent's own model and thinking level.
func (a Agent) Choice() model.Choice { return model.Choice{Model: a.Model, Thinking: a.Thinking} }

// HasImage reports whether the avatar is the name of a file.
func (a Agent) HasImage() bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(a.Avatar)))
}

// CheckAgentName accepts what names one folder, and the same one, on every system.
func CheckAgentName(name string) error {
	const plain, longest = "abcdefghijklmnopqrstuvwxyz0123456789", 64
	if strings.IndexAny(name, plain) != 0 || strings.Trim(name, plain+"-_.") != "" || strings.HasSuffix(name, ".") || len(name) > longest || !filepath.IsLocal(name) {
		return lang.Errorf("an agent cannot be named %.100q, since that names its folder too; use up to %d lower-case letters, digits and dashes, and put any other name in its key \"name\"", name, longest)
	}
	return nil
}

func (c Config) validateAgents() (err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		a, table := c.Agents[name], key{"agents", name}
		if err := CheckAgentName(name); err != nil {
			return table.blame(err)
		}
		err = cmp.Or(err,
			a.validateAvatar(table.child("avatar")),
			c.validateModel(table.child("model"), a.Model),
			oneOf(table.child("thinking"), a.Thinking, model.ThinkingLevels...),
			a.Permissions.over(Permissions{}).validate(table.child("permissions")),
			a.Primer.validate(table.child("primer")),
		)
	}
	return err
}

func (a Agent) validateAvatar(k key) error {
	const longestEmoji = 16 // A flag or a family is many code points.
	if strings.ContainsAny(a.Avatar, `/\:`) || !a.HasImage() && (strings.Contains(a.Avatar, ".") || utf8.RuneCountInString(a.Avatar) > longestEmoji) {
		return k.blame(lang.Errorf("%s takes an emoji, or the name of a PNG, JPEG, GIF or WebP file in the agent's folder", k))
	}
	return nil
}
