package miniapp

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"keel/internal/agent"
	"keel/internal/journal"
	"keel/internal/miniapp/manifest"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/snip"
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
	return &journal.AppCard{App: a.id, Title: snip.Ends(given.Title, 300, "…"), Text: snip.Ends(given.Text, 1000, "…"), At: snip.Ends(given.At, 500, "")}
}

// obituary tells the user of an app that has been switched off since it was in some state.
func (a *app) obituary(was *state) string {
	if now := a.state.Load(); now.status == Broken && was.status == On {
		return now.usable(a.id).Error()
	}
	return ""
}
