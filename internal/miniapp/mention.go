package miniapp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/reference"
	"keel/internal/tool"
)

// expand directs a turn to each app that it names with an @, by its id or its name in either language.
func (r *Registry) expand(session journal.Created, input journal.Input) (journal.Input, error) {
	const mostMentions = 200
	var named []*app
	count := 0
	for readings := range reference.Names(session, input) {
		apps, _ := r.all() // That has been logged.
		for _, a := range apps {
			if s := a.state.Load(); s.status != Removed && !slices.Contains(named, a) && slices.ContainsFunc(readings, s.answersTo) {
				named = append(named, a)
			}
		}
		if count++; count == mostMentions {
			break
		}
	}
	for _, a := range named {
		err := a.state.Load().usable(a.id)
		if err == nil && !slices.ContainsFunc(r.Engine.Agents.Kit(session).Groups, func(g tool.Group) bool { return g.Name == groupOf(a.id) }) {
			err = lang.Errorf("The app %s has no tools that this agent may use.", a.id)
		}
		if err != nil && session.Post != journal.Room { // A room has no tools, and each member is asked in turn.
			input.Notice = tool.Lines(input.Notice, err.Error())
			input.ForModel = tool.Lines(input.ForModel, fmt.Sprintf("[Keel: The user names the app %s, which you cannot use now.]", a.id))
		} else if err == nil {
			input.Loads = append(input.Loads, groupOf(a.id))
			input.ForModel = tool.Lines(input.ForModel, fmt.Sprintf("[Keel: The user directs this message to the app %[1]s. Do what it asks with the tools app__%[1]s__*.]", a.id))
		}
	}
	return input, nil
}

func (s *state) answersTo(name string) bool {
	m := s.Manifest
	return slices.ContainsFunc([]string{m.ID, m.Name.En, cmp.Or(m.Name.Zh, m.ID)}, func(own string) bool { return strings.EqualFold(own, name) })
}
