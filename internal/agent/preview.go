package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/tool"
)

// A Preview is all that a new session's first request holds before the message.
type Preview struct {
	Sections []SectionPreview `json:"sections" nullable:"false"`
	Examples []ExamplePreview `json:"examples" nullable:"false"`
	Tools    []ToolPreview    `json:"tools" nullable:"false"`
	Tokens   int              `json:"tokens" doc:"The sum of the estimates."`
	Warnings []string         `json:"warnings,omitempty" doc:"What was asked for, and is not there."`
}

// A SectionPreview is a part of the system prompt, and its size.
type SectionPreview struct {
	prompt.Section
	Tokens int `json:"tokens"`
}

// An ExamplePreview is an exchange of the primer, and its size.
type ExamplePreview struct {
	prompt.Example
	Tokens int `json:"tokens"`
}

// A ToolPreview is a tool's definition, and its size.
type ToolPreview struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	Tokens      int             `json:"tokens"`
}

// Preview assembles a session's prompt as its next request would.
func (r *Roster) Preview(ctx context.Context, session journal.Created) (Preview, error) {
	brief, d, err := r.brief(session)
	if err != nil {
		return Preview{}, err
	}
	p := Preview{Examples: []ExamplePreview{}, Tools: []ToolPreview{}, Warnings: r.unknownTools(session)}
	count := func(tokens int) int {
		p.Tokens += tokens
		return tokens
	}
	for _, section := range brief.Sections {
		if section.Text = strings.TrimSpace(section.Text); section.Text != "" {
			p.Sections = append(p.Sections, SectionPreview{section, count(model.Tokens(section.Text))})
		}
	}
	for _, example := range brief.Examples {
		p.Examples = append(p.Examples, ExamplePreview{example, count(model.Tokens(example.User) + model.Tokens(example.Assistant))})
	}
	for _, spec := range r.Kit(session).Offer(ctx, nil) {
		p.Tools = append(p.Tools, ToolPreview{spec.Name, spec.Description, spec.Schema, count(spec.Tokens())})
	}
	if d.unread != nil {
		p.Warnings = append(p.Warnings, r.Vault.Redact(d.unread.Error()))
	}
	return p, nil
}

// unknownTools finds the mistakes in an agent's tools. The config cannot, since
// groups come and go with the features' own settings.
func (r *Roster) unknownTools(session journal.Created) (warnings []string) {
	known := namesIn(r.offered(session))
	for _, name := range r.Config.Config().Agents[session.Agent].Tools {
		if !slices.Contains(known, name) {
			warnings = append(warnings, lang.T("The agent %s lists the tool %q, and there is none; there are: %s.", session.Agent, name, strings.Join(known, ", ")))
		}
	}
	return warnings
}

func namesIn(kit tool.Kit) (names []string) {
	for _, t := range kit.Core {
		names = append(names, t.Name)
	}
	for _, g := range kit.Groups {
		names = append(names, g.Name)
	}
	return names
}

// Examine tells the doctor what is wrong with each agent.
func (r *Roster) Examine(ctx context.Context) (checks []doctor.Check) {
	for _, name := range r.Names() {
		preview, err := r.Preview(ctx, journal.Created{Purpose: journal.Conversation, Agent: name, Dir: r.Home.DefaultWorkspace()})
		if err != nil {
			checks = append(checks, doctor.Check{Name: "agent", Detail: err.Error()})
		}
		for _, warning := range preview.Warnings {
			checks = append(checks, doctor.Check{Name: "agent", OK: true, Warning: true, Detail: warning})
		}
	}
	return slices.Compact(checks) // A file that all agents share fails for each.
}
