// Package agent decides what each agent is: what its model is told, and what it
// can call. It reads the settings and the files as they are at each request.
package agent

import (
	"context"
	"fmt"
	"runtime"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/tool"
)

// An Ability is something that a feature gives to agents. Any part may be nil.
// Each is asked at every step, so it must be quick when nothing has changed.
type Ability struct {
	// Kit returns the tools that it offers a session.
	Kit func(journal.Created) tool.Kit
	// Sections returns what it adds to a session's system prompt.
	Sections func(journal.Created) []prompt.Section
	// Expand adds to an input what its text invokes.
	Expand func(journal.Created, journal.Input) (journal.Input, error)
}

// A Roster holds the agents.
type Roster struct {
	Config    *config.Store
	Home      home.Dir
	Abilities []Ability
}

// Check reports why there is no agent with a name.
func (r *Roster) Check(agent string) error {
	if _, ok := r.Config.Config().Agents[agent]; !ok && agent != permission.DefaultAgent {
		return fault.NotFound.Mark(lang.Errorf("There is no agent %q; the default one is %q.", agent, permission.DefaultAgent))
	}
	return nil
}

// Mode returns that of an agent's new sessions.
func (r *Roster) Mode(string) permission.Mode { return r.Config.Config().Permissions.NewMode() }

// Rules returns those that config.toml holds for an agent's sessions.
func (r *Roster) Rules(string) (allow, deny []permission.Target) {
	return r.Config.Config().Permissions.Rules()
}

// Brief returns what a session's model is told before the history.
func (r *Roster) Brief(_ context.Context, session journal.Created) (prompt.Brief, error) {
	brief := prompt.Brief{Sections: []prompt.Section{{Name: "base", Text: prompt.Base}}}
	for _, ability := range r.Abilities {
		if ability.Sections != nil {
			brief.Sections = append(brief.Sections, ability.Sections(session)...)
		}
	}
	brief.Sections = append(brief.Sections,
		prompt.Section{Name: "place", Text: fmt.Sprintf("Working directory: %s (%s)", session.Dir, runtime.GOOS)},
		prompt.Section{Name: "instructions", Text: session.Instructions})
	return brief, nil
}

// Kit returns all that a session can call.
func (r *Roster) Kit(session journal.Created) (kit tool.Kit) {
	for _, ability := range r.Abilities {
		if ability.Kit != nil {
			part := ability.Kit(session)
			kit.Core, kit.Groups = append(kit.Core, part.Core...), append(kit.Groups, part.Groups...)
		}
	}
	return kit
}

// Expand adds to an input what its text invokes.
func (r *Roster) Expand(session journal.Created, input journal.Input) (_ journal.Input, err error) {
	for _, ability := range r.Abilities {
		if ability.Expand != nil && err == nil {
			input, err = ability.Expand(session, input)
		}
	}
	return input, err
}
