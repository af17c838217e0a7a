// Package agent decides what each agent is: what its model is told, and what it
// can call. It reads the settings and the files as they are at each request.
package agent

import (
	"maps"
	"slices"
	"strings"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/secret"
	"keel/internal/tool"
)

// An Ability is something that a feature gives to agents. Any part may be nil.
// Each is asked at every step, so it must be quick when nothing has changed.
type Ability struct {
	// Kit returns the tools that it offers a session.
	Kit func(journal.Created) tool.Kit
	// Servers returns the groups of MCP servers, whose names the owner chooses.
	Servers func() []tool.Group
	// Sections returns what it adds to a session's system prompt.
	Sections func(journal.Created) []prompt.Section
	// Expand adds to an input what its text invokes.
	Expand func(journal.Created, journal.Input) (journal.Input, error)
	// Inherent tools come with what a session is, so an agent's list of tools need not name them.
	Inherent bool
	// ForGuestsWith is the tool that guests must be granted to get those two. With none, they never do.
	ForGuestsWith string
}

// A Roster holds the agents.
type Roster struct {
	Config    *config.Store
	Home      home.Dir
	Vault     *secret.Vault
	Abilities []Ability
	// Root returns the directory of a project, or "" if it has been forgotten.
	Root func(project string) string

	dossiers dossiers
}

// Names returns the names of the agents, in order.
func (r *Roster) Names() []string {
	r.Config.Refresh()
	names := append(slices.Collect(maps.Keys(r.Config.Config().Agents)), permission.DefaultAgent)
	slices.Sort(names)
	return slices.Compact(names)
}

func exists(settings config.Config, agent string) bool {
	_, declared := settings.Agents[agent]
	return declared || agent == permission.DefaultAgent
}

func mustExist(settings config.Config, agent string) error {
	if !exists(settings, agent) {
		return fault.NotFound.Mark(lang.Errorf("There is no agent %q; the default one is %q.", agent, permission.DefaultAgent))
	}
	return nil
}

// Check reports why there is no agent with a name.
func (r *Roster) Check(agent string) error {
	r.Config.Refresh()
	return mustExist(r.Config.Config(), agent)
}

// checkSession refuses a session whose agent is gone. To go on as the default
// one would give it tools that it never had, and drop its deny rules.
func (r *Roster) checkSession(session journal.Created) error {
	if r.Check(session.Agent) != nil {
		return fault.Conflict.Mark(lang.Errorf("This session's agent %[1]q has been removed. Bring it back with `keel agent add %[1]s`, or start a new session with `/agent keel`.", session.Agent))
	}
	return nil
}

// Mode returns that of an agent's new sessions.
func (r *Roster) Mode(agent string) permission.Mode {
	if settings := r.Config.Config(); exists(settings, agent) {
		return settings.PermissionsOf(agent).NewMode()
	}
	return permission.ReadOnly
}

// Rules returns those that config.toml holds for an agent's sessions, or with no agent for all.
func (r *Roster) Rules(agent string) (allow, deny []permission.Target) {
	r.Config.Refresh()
	settings := r.Config.Config()
	allow, deny = settings.PermissionsOf(agent).Rules()
	if agent != "" && !exists(settings, agent) { // A job may outlive its agent, and what was denied to it is no longer known.
		return nil, append(deny, permission.Net.Of("*"), permission.Host.Of("*"), permission.Read.Of("/"))
	}
	return allow, deny
}

// Kit returns all that a session can call.
func (r *Roster) Kit(session journal.Created) tool.Kit {
	settings := r.Config.Config()
	if !exists(settings, session.Agent) {
		return tool.Kit{}
	}
	if err := hanging(session); err != nil {
		return failing(err)
	}
	kit := r.offered(session)
	if session.Guest {
		kit = kit.Only(r.guestTools(session))
	}
	if names := settings.Agents[session.Agent].Tools; names != nil {
		return kit.Only(append(r.inherent(session), names...))
	}
	return kit
}

func (r *Roster) inherent(session journal.Created) (names []string) {
	for _, ability := range r.Abilities {
		if ability.Inherent {
			names = append(names, namesIn(ability.Kit(session))...)
		}
	}
	return names
}

// offered returns all that the features have for a session.
func (r *Roster) offered(session journal.Created) (kit tool.Kit) {
	for _, ability := range r.Abilities {
		if ability.Kit != nil {
			part := ability.Kit(session)
			kit.Core, kit.Groups = append(kit.Core, part.Core...), append(kit.Groups, part.Groups...)
		}
	}
	for _, ability := range r.Abilities {
		if ability.Servers != nil {
			kit.Groups = append(kit.Groups, apartFrom(kit, ability.Servers())...)
		}
	}
	return kit
}

// apartFrom renames the servers that are named like something in a kit. Otherwise
// an agent that is given the tool grep would get a server called grep with it.
func apartFrom(kit tool.Kit, servers []tool.Group) []tool.Group {
	if len(servers) == 0 {
		return nil
	}
	servers, taken := slices.Clone(servers), namesIn(kit)
	for i, server := range servers {
		if slices.Contains(taken, server.Name) {
			servers[i].Name = "mcp:" + server.Name
		}
	}
	return servers
}

// Expand adds to an input what its text invokes.
func (r *Roster) Expand(session journal.Created, input journal.Input) (journal.Input, error) {
	err := r.checkSession(session)
	if err == nil && strings.HasPrefix(input.Text, "/") { // It may name a skill in the directory.
		err = hanging(session)
	}
	for _, ability := range r.Abilities {
		if ability.Expand != nil && err == nil && r.informs(session, ability) {
			input, err = ability.Expand(session, input)
		}
	}
	return input, err
}
