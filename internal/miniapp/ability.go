package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"keel/internal/agent"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/runner"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/reference"
	"keel/internal/tool"
)

// Ability gives agents the tools and the instructions of the apps that are on, and a tool to make more.
func (r *Registry) Ability() agent.Ability {
	making := sync.OnceValue(r.makingGroup)
	return agent.Ability{
		Kit: func(journal.Created) tool.Kit {
			c, _ := r.catalogue() // That has been logged.
			return tool.Kit{Groups: slices.Concat([]tool.Group{making()}, c.groups)}
		},
		Sections: func(journal.Created) []prompt.Section {
			c, _ := r.catalogue()
			return c.sections
		},
		Expand: r.expand,
	}
}

func groupOf(id string) string { return "app:" + id }

func (a *app) group(s *state) tool.Group {
	effects := map[manifest.Effect]tool.Effect{manifest.Reads: tool.ReadOnly, manifest.Idempotent: tool.Idempotent}
	tools := make([]tool.Tool, len(s.Manifest.Tools))
	for i, t := range s.Manifest.Tools {
		spec := model.ToolSpec{Name: "app__" + a.id + "__" + t.Name, Description: t.Description, Schema: t.Arguments()}
		check := func(arguments json.RawMessage) error { return s.check(t.Name, arguments) }
		tools[i] = tool.NewContained(spec, effects[t.Effect], check, func(ctx context.Context, env tool.Env, arguments json.RawMessage) (tool.Result, error) {
			e := toolErrand(t, arguments)
			e.payer = journal.RunID{Session: env.Session, Number: env.Run}
			got, err := a.call(ctx, e)
			return tool.Result{Text: textOf(got.Value), Untrusted: got.fetched, Card: a.card(s, got.Card), Notice: a.obituary(s)}, err
		})
	}
	return tool.Fixed(groupOf(a.id), plainly(s.Manifest.Description.En), tools...)
}

func (s *state) check(name string, arguments json.RawMessage) error {
	check, err := s.checks[name]()
	if err != nil {
		return err
	}
	return check(arguments)
}

func toolErrand(t manifest.Tool, arguments json.RawMessage) errand {
	return errand{handler: "tools." + t.Name, arguments: []any{arguments}, readOnly: t.Effect == manifest.Reads}
}

func textOf(value json.RawMessage) (text string) {
	if string(value) == "null" {
		return "Done."
	} else if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// card returns one that is bounded, and leads to this app and no other.
func (a *app) card(s *state, given *journal.AppCard) *journal.AppCard {
	if given == nil || s.Manifest.Page == "" {
		return nil
	}
	return &journal.AppCard{App: a.id, Title: tool.Shorten(given.Title, 300, "…"), Text: tool.Shorten(given.Text, 1000, "…"), At: tool.Shorten(given.At, 500, "")}
}

// obituary tells the user of an app that has been switched off since it was in some state.
func (a *app) obituary(was *state) string {
	if now := a.state.Load(); now.status == Broken && was.status == On {
		return now.usable(a.id).Error()
	}
	return ""
}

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

// failure returns a handler's error as a person is to hear of it.
func failure(id string, thrown *runner.Thrown) error {
	if thrown.Status != 0 {
		return thrown
	}
	return lang.Errorf("The app %s failed: %w", id, thrown)
}
